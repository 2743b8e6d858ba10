package api_test

import (
	"fmt"
	"testing"
)

func TestASaveMergesWithTheDiskOrWritesNothing(t *testing.T) {
	p := newPage(t, map[string]string{"f": "a\r\nb\r\nc\r\n"})
	p.do("create", `{"mode":"plan"}`)
	version := p.do("files.read", `{"path":"f"}`).Get("version").Str
	save := func(text, more string) string {
		return fmt.Sprintf(`{"path":"f","text":%q,"version":%q%s}`, text, version, more)
	}
	holds := func(want string) {
		t.Helper()
		if got, err := p.Config.Workspace.ReadFile("f"); err != nil || string(got) != want {
			t.Fatalf("the disk holds %q (%v), want %q", got, err, want)
		}
	}
	const base = `,"base":"a\nb\nc\n"`
	p.do("files.save", save("a\nb\nC\n", ""))
	p.refuses("files.save", save("A\nb\nc\n", ""), "changed on disk since")
	p.refuses("files.save", save("a\nb\nmine\n", base), "in the same lines")
	holds("a\r\nb\r\nC\r\n")
	if saved := p.do("files.save", save("A\nb\nc\n", base)); !saved.Get("merged").Bool() || saved.Get("text").Str != "A\nb\nC\n" {
		t.Error(saved)
	}
	holds("A\r\nb\r\nC\r\n")
	p.do("files.save", save("mine\n", `,"overwrite":true`))
	holds("mine\r\n")
	p.do("files.delete", `{"path":"f"}`)
	p.refuses("files.save", save("back\n", base), "deleted or moved")
	p.do("files.save", save("back\n", `,"overwrite":true,"encoding":"utf-8 with BOM"`))
	holds("\ufeffback\n")
	if entries := p.do("audit", `{}`).Array(); len(entries) > 0 {
		t.Error(entries)
	}
}

func TestListingsAndReadsOfEveryKindOfFile(t *testing.T) {
	p := newPage(t, map[string]string{
		".gitignore": "out/\n", ".git/HEAD": "", "a.bin": "\x00", "old.txt": "caf\xe9", "out/deep/x": "", "out/a.png": "\x89PNG", "z/y": "",
	})
	p.do("create", `{}`)
	p.call("write", `{"path":"z/new","content":"needle"}`)
	for _, c := range [][4]string{
		{"files.list", `{"path":"."}`, "#.name", `["out","z",".gitignore","a.bin","old.txt"]`},
		{"files.list", `{"path":"."}`, "#(ignored==true)#.name", `["out"]`},
		{"files.list", `{"path":"out/deep"}`, "#.ignored", `[true]`},
		{"files.paths", `{}`, "@this", `[".gitignore","a.bin","old.txt","z/new","z/y"]`},
		{"files.read", `{"path":"a.bin"}`, "[binary,size]", `[true,1]`},
		{"files.read", `{"path":"out/a.png"}`, "[binary,picture]", `[true,true]`},
		{"files.search", `{"query":"NEEDLE","ignoreCase":true}`, "matches.#.path", `["z/new"]`},
	} {
		if got := p.do(c[0], c[1]).Get(c[2]).Raw; got != c[3] {
			t.Errorf("%s(%s) gave %s, want %s", c[0], c[1], got, c[3])
		}
	}
	p.refuses("files.read", `{"path":"old.txt"}`, "encoding must be named")
	p.refuses("files.save", `{"path":"old.txt","text":"x"}`, "encoding must be named")
	p.refuses("files.save", `{"path":"a.bin","text":"x"}`, "binary")
	p.refuses("files.read", `{"path":"z/y","side":"left"}`, "no such side")
	p.refuses("files.write", `{"path":"agent://x"}`, "not in the workspace")
	p.refuses("files.delete", `{"path":"../x"}`, "leaves")
	p.refuses("files.search", `{"query":"(","regex":true}`, "(")
}
