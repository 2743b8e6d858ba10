package api_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestSavesAreInTheHistoryAndHideNoAcceptFromTheModel(t *testing.T) {
	p := newPage(t, map[string]string{"mine": "0"})
	p.do("create", `{}`)
	p.call("write", `{"path":"theirs","content":"1"}`)
	p.do("changes.accept", `{}`)
	for i := range 12 {
		p.do("files.save", fmt.Sprintf(`{"path":"mine","text":"%d","overwrite":true}`, i+1))
	}
	all := p.call("history", `{}`).Get("data")
	if all.Get("snapshots.10.paths").Raw != `["theirs"]` || !strings.Contains(all.Get("hint").Str, "left out: 2") {
		t.Errorf("the workspace's history is %s", all.Raw)
	}
	if one := p.call("history", `{"path":"mine"}`); one.Get("data.snapshots.#").Int() != 12 {
		t.Errorf("the file's history is %s", one.Raw)
	}
	p.do("history.undo", `{"id":`+p.do("history.list", `{}`).Get(`#(action=="save").id`).Raw+`}`)
	if got := p.do("files.read", `{"path":"mine"}`).Get("text").Str; got != "11" {
		t.Errorf("after the undo the file holds %q", got)
	}
}
