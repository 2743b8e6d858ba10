//go:build !js

package listing_test

import (
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabkeel/vfs/listing"
	"tabkeel/vfs/vfstest"
)

// project draws a small tree with .gitignore files at several levels.
func project() *rapid.Generator[map[string]string] {
	folders := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "ab"}), 0, 3)
	base := rapid.SampledFrom([]string{"x", "a.c", "b.c", "A.c", "1", "-", "]", "#n", "!n", "s p", "{a,b}", "[a]"})
	segment := rapid.SampledFrom([]string{
		"a", "b", "ab", "x", "*", "*", "**", "**", "***", "?", "a*", "*b", "*.c", "?.c", "*a**", "[ab]", "[!a]*", "[^x]", "[a-b].c",
		"[]]", "[a-]", "[--1]", "[[:digit:]]", "[[:upper:]x]*", "[[:nope:]]", "[a", `\#n`, "#n", `\!n`, "s p", `s\ p`, "{a,b}", `\[a\]`, `x\`,
	})
	rule := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "", "!", "!", "/", "!/"}).Draw(t, "start") +
			strings.Join(rapid.SliceOfN(segment, 1, 3).Draw(t, "segments"), "/") +
			rapid.SampledFrom([]string{"\n", "\n", "\r\n", "/\n", "  \n", "\n\n"}).Draw(t, "end")
	})
	return rapid.Custom(func(t *rapid.T) map[string]string {
		files := map[string]string{}
		for range 15 {
			files[path.Join(append(folders.Draw(t, "folders"), base.Draw(t, "base"))...)] = ""
		}
		for _, dir := range []string{".", "a", path.Join(folders.Draw(t, "folders")...)} {
			files[path.Join(dir, ".gitignore")] = strings.Join(rapid.SliceOfN(rule, 1, 5).Draw(t, "rules"), "")
		}
		return files
	})
}

// Each seed is a folder of one repository, so that git runs only once.
func TestAgreesWithGit(t *testing.T) {
	files := map[string]string{}
	for seed := range 150 {
		for name, content := range project().Example(seed) {
			files[path.Join(strconv.Itoa(seed), name)] = content
		}
	}
	w := vfstest.New(t, files)
	git := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "git", args...)
		cmd.Dir, cmd.Env = w.Dir, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %v: %v", args, err)
		}
		return string(out)
	}
	git("init", "-q")
	want := strings.Split(strings.TrimSuffix(git("-c", "core.ignorecase=false", "ls-files", "-z", "--others", "--exclude-per-directory=.gitignore"), "\x00"), "\x00")
	listed, err := listing.Files(w.FS.View(t.Context(), nil), at("."), listing.Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := names(listed)
	for name := range files {
		if ours, gits := slices.Contains(got, name), slices.Contains(want, name); ours != gits {
			t.Errorf("%s: listed %v, by git %v", name, ours, gits)
			for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
				t.Logf("%s/.gitignore: %q", dir, files[dir+"/.gitignore"])
			}
		}
	}
	if kept := 100 * len(want) / len(files); kept < 20 || kept > 95 {
		t.Errorf("git keeps %d%% of the files, which tests too little", kept)
	}
}
