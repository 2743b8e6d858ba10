package window_test

import (
	"context"
	"strings"
	"testing"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/wasm/llm"
	"tabkeel/wasm/window"
)

func TestAServerRestartedWithALargerWindowIsAskedAgain(t *testing.T) {
	for _, states := range []bool{false, true} {
		v := newVendor(32_000)
		v.holds, v.statesWindow = 100, states
		if v.say("TASK"); v.step() == nil {
			t.Fatal("the first request fitted")
		}
		if lowered := v.Fill().Window < 32_000; lowered != states {
			t.Error(states, v.Fill())
		}
		v.holds = 32_000
		v.say(strings.Repeat("Once more. ", 100))
		if err := v.step(); err != nil || v.Fill().Window != 32_000 {
			t.Error(states, err, v.Fill())
		}
	}
}

func TestAnImpossibleCountSetsOffNoCompaction(t *testing.T) {
	v := newVendor(32_000)
	v.say("TASK")
	v.add(llm.Message{Role: llm.Assistant, Model: "m", Usage: &llm.Usage{Input: 900_000}, Content: []llm.Block{{Type: llm.Text, Text: "Done."}}})
	v.say("Next.")
	if err := v.step(); err != nil || len(v.events) > 0 {
		t.Error(err, v.events)
	}
}

func TestAResultFitsBesideLongInstructions(t *testing.T) {
	v := newVendor(16_000)
	v.Window = window.New(window.Config{
		Record: v.record, Mode: func() policy.Mode { return policy.ActMode }, Tools: func(policy.Mode) []*tools.Tool { return nil },
		Instructions: strings.Repeat("word ", 9000),
		Model:        func() (*window.Model, error) { return &window.Model{Model: v, Config: v.config}, nil },
		Facts:        func(context.Context) []window.Fact { return nil },
		OnCompaction: func(window.CompactionEvent) {},
	})
	v.say("TASK")
	v.add(llm.Message{Role: llm.Assistant, Content: []llm.Block{{Type: llm.ToolCall, ID: "1", Name: "read", Arguments: "{}"}}})
	result := strings.Repeat("文", v.ResultRoom(1)/len("文"))
	v.add(llm.Message{Role: llm.Tool, CallID: "1", Content: []llm.Block{{Type: llm.Text, Text: result}}})
	if err := v.step(); err != nil || !strings.Contains(textOf(v.requests[0]), result) {
		t.Error("the model never saw the result", err)
	}
}

func TestAnAbortDuringASummaryChangesNothing(t *testing.T) {
	v := newVendor(100_000)
	v.say("TASK")
	v.steps(t, 10, 4000)
	v.config.ContextWindow, v.summaryFails = 8000, true
	before := v.record.Baseline()
	ctx, abort := context.WithCancel(context.Background())
	abort()
	if _, _, err := v.Reply(ctx, llm.Listener{}); err == nil || v.record.Baseline() != before || v.events[1].Method != "none" {
		t.Fatal(err, v.record.Baseline(), v.events)
	}
	v.summaryFails = false
	if err := v.step(); err != nil || v.events[3].Method != "summary" {
		t.Error(err, v.events)
	}
}

func TestOldPicturesMakeRoomForNewOnes(t *testing.T) {
	v := newVendor(8000)
	for range 12 {
		v.add(llm.Message{Role: llm.User, Content: []llm.Block{{Type: llm.Text, Text: "这是什么？"}, {Type: llm.Image}}})
		if err := v.step(); err != nil {
			t.Fatal(err)
		}
		pictures := 0
		for _, message := range v.requests[len(v.requests)-1].Messages {
			for _, block := range message.Content {
				if block.Type == llm.Image {
					pictures++
				}
			}
		}
		if pictures == 0 || pictures > 4 {
			t.Fatal(pictures, "pictures in a request")
		}
	}
}
