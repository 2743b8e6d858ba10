package vfs_test

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabkeel/vfs"
	"tabkeel/vfs/vfstest"
)

func TestSpellings(t *testing.T) {
	for in, want := range map[string]string{
		"": ".", "/": ".", "./a": "a", "//a//b/": "a/b", `a\b`: "a/b", "a/../b": "b", "workspace://a": "a",
		"AGENT://x": "agent://x", "agent://": "agent://", "assets:///a: b.csv": "assets://a: b.csv",
		"żółć/🙂.md": "żółć/🙂.md", "console.ts": "console.ts", "com10": "com10", "release~1.json": "release~1.json",
	} {
		if p, err := vfs.ParsePath(in); err != nil || p.String() != want {
			t.Errorf("ParsePath(%q) = %q, %v; want %q", in, p, err, want)
		}
	}
	for _, in := range []string{
		"..", "/../a", `a\..\..\b`, "agent://../a", "file:///a", `C:\a`, "~/a", "a\x00", "\xff", ".env.", ".env ", " a",
		".env::$DATA", "GIT~1/config", "ID_RSA~1.PEM", ".g\u200cit", "\ufeff.env", "NUL", "con.txt", "a/COM1.x", "a?",
		"a.lnk", "Desktop.ini", "a.crswap", strings.Repeat("a", 300), strings.Repeat("a/", 3000),
	} {
		if p, err := vfs.ParsePath(in); !errors.Is(err, vfs.ErrBadPath) {
			t.Errorf("ParsePath(%.40q) = %q, %v; want ErrBadPath", in, p, err)
		}
	}
}

func TestAParsedPathStaysInItsStore(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "b", "/", "/", `\`, ".", "..", " ", ":", "agent://", "~1", "é", "\u200d"})
	rapid.Check(t, func(t *rapid.T) {
		p, err := vfs.ParsePath(strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "pieces"), ""))
		if errors.Is(err, vfs.ErrBadPath) {
			return
		}
		if again, err := vfs.ParsePath(p.String()); err != nil || again != p || !fs.ValidPath(p.Name) {
			t.Fatalf("%#v reads back as %#v, %v", p, again, err)
		}
	})
}

func FuzzParsePath(f *testing.F) {
	for _, seed := range []string{"a/b.ts", `agent://a\..\b`, "workspace://../x", "assets:///a: b", "é/GIT~1", "/./.env ", "a/.../b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		p, err := vfs.ParsePath(s)
		if errors.Is(err, vfs.ErrBadPath) {
			return
		}
		if again, err := vfs.ParsePath(p.String()); err != nil || again != p || !fs.ValidPath(p.Name) || strings.ContainsAny(p.Name, "\\\x00") {
			t.Fatalf("%#v reads back as %#v, %v", p, again, err)
		}
	})
}

func TestAViewRefusesWhatParsingRefuses(t *testing.T) {
	view := vfstest.New(t, nil).FS.View(t.Context(), nil)
	pieces := rapid.SampledFrom([]string{
		"a", "Z", "1", "/", "/", ".", ".", "-", " ", "@", "[", "~1", "NUL", "com1", "Lnk", "url", "scf", "crswap",
		"Desktop.ini", "thumbs.DB", strings.Repeat("a", 247),
	})
	names := rapid.SliceOfN(pieces, 0, 4)
	for seed := range 20_000 {
		name := strings.Join(names.Example(seed), "")
		p, err := vfs.ParsePath(name)
		if got := view.Check(vfs.Path{Store: vfs.Workspace, Name: name}, vfs.Read); (got == nil) != (err == nil && p.Name == name) {
			t.Fatalf("%q: the view says %v, and parsing %q, %v", name, got, p, err)
		}
	}
}
