package api_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func arrivalOf(conversation string) string {
	ticket := fmt.Sprintf(`{"format":1,"time":%d,"type":"push","conversation":%q,"from":0,"calls":[],"answers":{}}`, time.Now().UnixMilli(), conversation)
	return fmt.Sprintf(`{"ticket":%q,"reached":"navigate","url":"https://app.example/b"}`, ticket)
}

func TestOnlyAnUnfinishedRunOfThisConversationArrives(t *testing.T) {
	p := newPage(t, nil)
	p.do("create", `{"conversation":"trip",`+withModel+`}`)
	for _, id := range []string{"trip", "other"} {
		if p.do("navigation.arrive", arrivalOf(id)).Type != gjson.False {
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
	next.do("create", `{"arrival":`+arrivalOf("trip")+`,"mode":"act"}`)
	if !next.do("navigation.arrive", arrivalOf("trip")).Bool() {
		t.Fatal("the run did not arrive")
	}
	if mode := next.do("state", `{}`).Get("mode").Str; mode != "plan" {
		t.Errorf("the run arrived in %s", mode)
	}
}

func TestAnAbortTakesThePlaceOfARunThatHasArrived(t *testing.T) {
	p := newPage(t, nil)
	p.do("create", `{"conversation":"trip"}`)
	p.do("prompt", `{"text":"Look around"}`)
	next := newTab(t, p.Workspace)
	next.do("create", `{"arrival":`+arrivalOf("trip")+`,`+withModel+`}`)
	if !next.do("navigation.arrive", arrivalOf("trip")).Bool() {
		t.Fatal("the run did not arrive")
	}
	before := next.do("messages", `{}`).Raw
	next.do("abort", `{}`)
	next.do("navigation.goOn", `{}`)
	if after := next.do("messages", `{}`).Raw; after != before {
		t.Errorf("the run went on: %s", after)
	}
}
