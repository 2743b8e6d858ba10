package commit

import "testing"

func TestOnlyObjectsBranchesLogsAndTheIndexAreWritable(t *testing.T) {
	if err := allow("index.lock", "HEAD", "refs/heads/a/b.lock", "logs/refs/heads/main", "objects/ab/0123456789abcdef0123456789abcdef012345"); err != nil {
		t.Error(err)
	}
	for _, name := range []string{
		"config", "config.lock", "hooks/pre-commit", "info/attributes", "objects/info/alternates", "packed-refs",
		"refs/replace/a", "refs/heads/../../config", `refs/heads/..\..\config`, "../a", "index\n",
	} {
		// The folder is nil, so a write that got through would panic.
		if dir := (gitDir{}); dir.write(name, nil) == nil || dir.rename("index.lock", name) == nil {
			t.Errorf("%q is writable", name)
		}
	}
}
