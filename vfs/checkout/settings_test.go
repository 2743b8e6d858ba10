//go:build !js

package checkout_test

import (
	"maps"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabkeel/vfs/checkout"
	"tabkeel/vfs/vfstest"
)

func TestSettingsAgreeWithGit(t *testing.T) {
	value := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "é", " ", `" b;#"`, `\"`, `\\`, `\t`, "\\\n", "=", "[x]", " # c", ";c"}), 0, 4)
	line := rapid.Custom(func(t *rapid.T) string {
		start := rapid.SampledFrom([]string{
			"[Core]", `[remote "O \"r"]`, "[a.B] k=", "\tignoreCase", "key = ", "Key=", "k-2 =", "key=", "# ", "[include]path=../more\n[c]", "[bad", `k="`, `k=\q`,
		}).Draw(t, "start")
		if strings.ContainsAny(start[len(start)-1:], "= ") {
			start += strings.Join(value.Draw(t, "value"), "")
		}
		return start + rapid.SampledFrom([]string{"\n", "\r\n", "\n\n"}).Draw(t, "end")
	})
	w := vfstest.New(t, map[string]string{".git/config": "", "more": "[core]\nkey = more\n"})
	for seed := range 200 {
		source := "[first]\n" + strings.Join(rapid.SliceOfN(line, 1, 6).Example(seed), "")
		if err := w.Config.Workspace.WriteFile(".git/config", []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		out, refused := exec.CommandContext(t.Context(), "git", "config", "-lz", "--includes", "-f", filepath.Join(w.Dir, ".git/config")).Output()
		want := checkout.Settings{}
		for setting := range strings.SplitSeq(string(out), "\x00") {
			if key, value, valued := strings.Cut(setting, "\n"); valued {
				want[key] = value
			} else if key != "" {
				want[key] = "true"
			}
		}
		got, err := w.Config.Checkouts().At(".")
		if err != nil || got.Misread != (refused != nil) || refused == nil && !maps.Equal(got.Settings, want) {
			t.Fatalf("%q gives %+v, %v; git gives %q, %v", source, got, err, want, refused)
		}
	}
}
