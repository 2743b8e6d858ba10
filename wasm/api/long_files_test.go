package api_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLinesHaveOneNumbering(t *testing.T) {
	for content, line := range map[string]int{
		"one\nprog 1\rprog 2\nneedle\n": 3, "one\r\nprog 1\rprog 2\r\nneedle\r\n": 3, "one\r\r\ntwo\r\r\nneedle.\r\r\n": 3, "one\rtwo\rthree\rneedle\r": 4,
	} {
		t.Run(fmt.Sprintf("%q", content), func(t *testing.T) {
			p := newPage(t, map[string]string{"f": content})
			p.do("create", `{}`)
			wantText(t, p.call("search", `{"query":"needle"}`), fmt.Sprintf(`"line":%d,`, line))
			wantText(t, p.call("read", fmt.Sprintf(`{"path":"f","offset":%d}`, line)), `"text":"needle`)
			shown := p.do("files.read", `{"path":"f"}`).Get("text")
			if got := strings.Split(shown.Str, "\n")[line-1]; !strings.HasPrefix(got, "needle") {
				t.Errorf("the editor has %q there", got)
			}
			p.do("files.save", `{"path":"f","text":`+strings.Replace(shown.Raw, "one", "One", 1)+`}`)
			wantText(t, p.call("edit", `{"path":"f","old_text":"needle","new_text":"pin"}`), fmt.Sprintf(`"line":%d`, line))
			hunk := p.do("changes.list", "").Get("0.hunks.0")
			if got := hunk.Get(fmt.Sprint("lines.", line-int(hunk.Get("oldStart").Int()))).Str; !strings.HasPrefix(got, "-needle") {
				t.Errorf("the hunk has %q there: %s", got, hunk)
			}
			p.wantOnDisk(map[string]string{"f": strings.NewReplacer("one", "One", "needle", "pin").Replace(content)})
		})
	}
}

func TestAnEditToALargeFileIsReviewedByHunkAndMerged(t *testing.T) {
	for end, rows := range map[string]int{"\n": 500_000, "\r\n": 240_000, "\r": 30} {
		var table strings.Builder
		for i := range rows {
			fmt.Fprintf(&table, "#%d,a name of some length,%d.00%s", i, i%97, end)
		}
		first, middle, last := "#1,", fmt.Sprintf("#%d,", rows/2), fmt.Sprintf("#%d,", rows-1)
		p := newPage(t, map[string]string{"a.csv": table.String()})
		p.do("create", `{}`)
		for _, row := range []string{first, last} {
			wantText(t, p.call("edit", `{"path":"a.csv","old_text":"`+row+`","new_text":"agent,"}`), `"ok":true`)
		}
		onDisk := strings.Replace(table.String(), middle, "person,", 1)
		if err := os.WriteFile(filepath.Join(p.Dir, "a.csv"), []byte(onDisk), 0o600); err != nil {
			t.Fatal(err)
		}
		wantText(t, p.do("changes.list", "").Get("0.{conflict,hunks.#,hunks.1.lines.3}"), `"conflict":false`, `:2,`, `"-`+last)
		p.do("changes.accept", `{"selection":[{"path":"a.csv","hunks":[1]}]}`)
		if got, err := os.ReadFile(filepath.Join(p.Dir, "a.csv")); err != nil || string(got) != strings.Replace(onDisk, last, "agent,", 1) {
			t.Errorf("with %q, the disk does not hold the person's edit and one hunk: %v", end, err)
		}
	}
}
