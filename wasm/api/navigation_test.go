package api_test

import (
	"testing"

	"github.com/tidwall/gjson"
)

func TestOnlyAnUnfinishedRunOfThisConversationArrives(t *testing.T) {
	p := newPage(t, nil)
	p.do("create", `{"conversation":"trip",`+withModel+`}`)
	for _, id := range []string{"trip", "other"} {
		if p.do("navigation.arrive", `{"conversation":"`+id+`","from":0,"calls":[],"answers":{},"url":"https://app.example/b"}`).Type != gjson.False {
			t.Errorf("a run arrived in %s, where none was under way", id)
		}
	}
	if p.do("state", `{}`).Get("resumable").Bool() {
		t.Error("an arrival with no run left something to resume")
	}
}

func TestARunInPlanArrivesInPlan(t *testing.T) {
	p := newPage(t, nil)
	// With no model the run fails, and leaves the user's message unanswered.
	p.do("create", `{"conversation":"trip","mode":"plan"}`)
	p.do("prompt", `{"text":"Look around"}`)
	next := newTab(t, p.Workspace)
	next.do("create", `{"conversation":"trip","mode":"act"}`)
	if !next.do("navigation.arrive", `{"conversation":"trip","from":0,"calls":[],"answers":{},"url":"https://app.example/b"}`).Bool() {
		t.Fatal("the run did not arrive")
	}
	if mode := next.do("state", `{}`).Get("mode").Str; mode != "plan" {
		t.Errorf("the run arrived in %s", mode)
	}
}
