package files_test

import "testing"

func TestAPatchSaysWhatItMayNotHaveDone(t *testing.T) {
	patch := func(hunks string) args { return args{"patch": "--- a/f\n+++ b/f\n" + hunks} }
	checkSteps(t, "patch", map[string]step{
		"cut off": {before: f("a\nb\n"), args: patch("@@ -1,2 +1,2 @@\n-a\n"), after: f("b\n"), says: "cut off"},
		"a BOM":   {before: f("\ufeffa\n"), args: patch("@@ -1 +1 @@\n-\ufeffa\n+b\n"), after: f("\ufeffb\n"), says: "BOM"},
		"lines like a header": {
			before: f("-- x\nb\nc\n"), args: patch("@@ -1 +1 @@\n--- x\n+++ y\n@@ -3 +3 @@\n-c\n+d\n"), after: f("++ y\nb\nd\n"), says: `"modify"}]}`,
		},
	})
}
