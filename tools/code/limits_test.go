package code

import (
	"strings"
	"testing"

	"tabkeel/tools"
)

func TestOnlyTheErrorThatEndedAProgramChoosesTheHint(t *testing.T) {
	const exited, traceback = "The code exited with code 1.\n\nOutput until then:\n", "Traceback (most recent call last):\n"
	for _, c := range []struct {
		limits        []limit
		message, want string
	}{
		{scriptLimits, "Uncaught ReferenceError: document is not defined", "no DOM"},
		{scriptLimits, "Uncaught ReferenceError: total is not defined\n\nOutput until then:\nFailed to fetch", "Mend"},
		{scriptLimits, exited + "TypeError: Failed to fetch", "no network"},
		{scriptLimits, `a.js:1:8: No loader is configured for ".vue" files`, "no plugins"},
		{scriptLimits, "Uncaught Error: Cannot find module './a'", "Mend"},
		{scriptLimits, "Uncaught Error: Cannot find module 'left-pad'", "Call install"},
		{scriptLimits, "Uncaught Error: EACCES: permission denied, open '.env'", "may be right"},
		{scriptLimits, "Uncaught Error: The sandbox cannot load the native addon /a.node.", "may be right"},
		{pythonLimits, exited + traceback + "MemoryError", "memory"},
		{pythonLimits, exited + traceback + "ModuleNotFoundError\n" + traceback + "KeyError", "Mend"},
	} {
		if hint := tools.AsError(namingLimit(tools.Fail(tools.Failed, c.message, "Mend it."), c.limits, false)).Hint; !strings.Contains(hint, c.want) {
			t.Errorf("%q: %s", c.message, hint)
		}
	}
	if hint := tools.AsError(namingLimit(tools.Fail(tools.Timeout, "Stopped.", "Raise timeout."), nil, true)).Hint; !strings.Contains(hint, "longest") {
		t.Error(hint)
	}
}
