package api_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAChangeToADatabaseInUseIsFlagged(t *testing.T) {
	const database = "SQLite format 3\x00rows"
	for _, suffix := range []string{"-wal", "-shm", "-journal"} {
		for tool, args := range map[string]string{"delete": `{"path":"data/History"}`, "move": `{"from":"data","to":"old"}`} {
			p := newPage(t, map[string]string{"data/History": database, "idle.db": database})
			p.do("create", `{}`)
			wantText(t, p.call(tool, args), `"ok":true`)
			wantText(t, p.call("delete", `{"path":"idle.db"}`), `"ok":true`)
			if list := p.do("changes.list", `{}`).Raw; strings.Contains(list, "in use") {
				t.Errorf("flagged with no side file: %s", list)
			}
			if err := os.WriteFile(filepath.Join(p.Dir, "data/History"+suffix), nil, 0o600); err != nil {
				t.Fatal(err)
			}
			flags := p.do("changes.list", `{}`).Get("#.flags|@flatten")
			if len(flags.Array()) != 1 || !strings.Contains(flags.Raw, "History is in use: History"+suffix) {
				t.Errorf("%s beside %s: %s", tool, suffix, flags)
			}
		}
	}
}
