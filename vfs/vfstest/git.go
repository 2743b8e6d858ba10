package vfstest

import (
	"os"
	"os/exec"
	"testing"
)

// Git runs the installed git in the workspace, without the machine's settings, and gives its output.
func (w *Workspace) Git(t testing.TB, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "git", append([]string{"-c", "core.quotepath=false", "-c", "gc.auto=0"}, args...)...)
	command.Dir, command.Env = w.Dir, []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}
