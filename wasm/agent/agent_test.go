package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/vfs/records/recordstest"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/conversation"
	"tabkeel/wasm/llm"
)

// world is a scripted model and a gate whose tools sleep. A call is written as
// its tool's name, which is an effect and a number of seconds: "read3".
type world struct {
	*agent.Agent
	transcript *conversation.Conversation
	// replies are texts, or calls after a "!". Each takes a second. The last one repeats.
	replies []string
	failure error
	// hear, if set, is told of each event before the run goes on.
	hear func(agent.Event)

	mu     sync.Mutex
	events []agent.Event
	log    []string
}

func newWorld(limits agent.Limits, replies ...string) *world {
	w := &world{transcript: newConversation(), replies: replies}
	w.Agent = agent.New(agent.Config{Conversation: w.transcript, Window: w, Gate: gate{w}, Limits: limits, Emit: func(event agent.Event) {
		if w.hear != nil {
			w.hear(event)
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.events = append(w.events, event)
	}})
	return w
}

func newConversation() *conversation.Conversation {
	memory := recordstest.NewMemory()
	c, err := (&conversation.Store{Records: memory, Locks: memory}).Open(context.Background(), "c")
	if err != nil {
		panic(err)
	}
	return c
}

func (w *world) send(text string, delivery conversation.Delivery) bool {
	taken, err := w.Send(context.Background(), text, delivery)
	return taken && err == nil
}

func sleep(ctx context.Context, seconds int) error {
	select {
	case <-time.After(time.Duration(seconds) * time.Second):
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (w *world) Reply(ctx context.Context, listener llm.Listener) (llm.Message, llm.Usage, error) {
	script := w.replies[0]
	if len(w.replies) > 1 {
		w.replies = w.replies[1:]
	}
	text, calls, _ := strings.Cut(script, "!")
	message := llm.Message{Stop: llm.StopEnd, Usage: &llm.Usage{Input: 10, Output: 1}, Content: []llm.Block{{Type: llm.Text, Text: text}}}
	for _, letter := range text {
		listener.Delta(llm.Delta{Type: llm.Text, Text: string(letter)})
	}
	for name := range strings.FieldsSeq(calls) {
		message.Content = append(message.Content, llm.Block{Type: llm.ToolCall, ID: tools.NewID(), Name: name, Arguments: "{}"})
	}
	return message, *message.Usage, errors.Join(sleep(ctx, 1), w.failure)
}

func (*world) Compact(context.Context, string) (llm.Usage, error) { return llm.Usage{}, nil }
func (*world) Context(context.Context, llm.Message) []llm.Block   { return nil }
func (*world) ResultRoom(int) int                                 { return 1000 }
func (*world) Keep(context.Context, string, []byte) string        { return "" }

type gate struct{ *world }

func (gate) Effect(call tools.Invocation) policy.Effect {
	return policy.Effect(call.Tool[:len(call.Tool)-1])
}

func (g gate) Call(ctx context.Context, call tools.Invocation) tools.Envelope {
	if ctx.Err() != nil {
		return tools.Failure(ctx.Err())
	}
	note := func(what string) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.log = append(g.log, fmt.Sprintf("%d:%s%s", time.Now().Second(), what, call.Tool))
	}
	note("+")
	if err := sleep(ctx, int(call.Tool[len(call.Tool)-1]-'0')); err != nil {
		return tools.Failure(err)
	}
	return tools.Envelope{OK: true, Data: json.RawMessage("1")}
}

func (w *world) prompt(t *testing.T, text string) agent.Result {
	t.Helper()
	result, err := w.Prompt(t.Context(), func(context.Context) ([]llm.Block, error) { return []llm.Block{{Type: llm.Text, Text: text}}, nil })
	if err != nil {
		t.Error(err)
	}
	return result
}

// expectTranscript compares texts, and for a result its tool's name, with ? if it failed.
func (w *world) expectTranscript(t *testing.T, want string) {
	t.Helper()
	var got []string
	for _, message := range w.transcript.Messages() {
		switch {
		case message.IsError:
			got = append(got, message.Tool+"?")
		case message.Role == llm.Tool:
			got = append(got, message.Tool)
		default:
			got = append(got, message.Text())
		}
	}
	if strings.Join(got, " ") != want {
		t.Errorf("transcript is %q, want %q", got, want)
	}
}

func TestEventsOfARun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(agent.Limits{}, "look!read1", "done")
		result := w.prompt(t, "go")
		var names []string
		for _, event := range w.events {
			names = append(names, event.EventName())
		}
		want := `agent_start message_start message_end
			turn_start message_start message_update message_end tool_execution_start tool_execution_end message_start message_end turn_end
			turn_start message_start message_update message_end turn_end agent_end`
		if !slices.Equal(names, strings.Fields(want)) || result.Text != "done" || result.Stop != agent.Done || result.Usage.Input != 20 {
			t.Errorf("%v\n%+v", names, result)
		}
	})
}

func TestReadsRunTogetherAndWritesAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(agent.Limits{}, "a!read3 read1 write2 write1 read2", "b")
		w.prompt(t, "go")
		slices.Sort(w.log)
		if got := strings.Join(w.log, " "); got != "1:+read1 1:+read3 4:+write2 6:+write1 7:+read2" {
			t.Error(got)
		}
		w.expectTranscript(t, "go a read3 read1 write2 write1 read2 b")
	})
}

func TestSteeringComesNextAndFollowUpsLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(agent.Limits{}, "a!read2", "b!read1", "c", "d", "e")
		time.AfterFunc(2*time.Second, func() {
			if !w.send("later", conversation.FollowUp) || !w.send("last", conversation.FollowUp) || !w.send("now", conversation.Steer) {
				t.Error("the run was said to be over")
			}
			if _, err := w.Resume(t.Context()); tools.AsError(err).Code != tools.Conflict {
				t.Errorf("a second run: %v", err)
			}
		})
		w.prompt(t, "go")
		w.expectTranscript(t, "go a read2 now b read1 c later d last e")
		if w.send("idle", conversation.Steer) {
			t.Error("the run was said to go on")
		}
	})
}

func TestSteeringIsTakenThoughItComesAfterTheResultIsStored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(agent.Limits{}, "a!read1", "b")
		w.hear = func(event agent.Event) {
			if event == (agent.TurnEndEvent{Turn: 1}) {
				w.send("now", conversation.Steer)
			}
		}
		w.prompt(t, "go")
		w.expectTranscript(t, "go a read1 now b")
	})
}

// streaming is a model that sends its deltas in frames.
type streaming struct {
	*world
	frames [][]llm.Delta
}

func (s streaming) Reply(_ context.Context, listener llm.Listener) (llm.Message, llm.Usage, error) {
	for _, frame := range s.frames {
		for _, delta := range frame {
			listener.Delta(delta)
		}
		time.Sleep(time.Second)
	}
	return llm.Message{Stop: llm.StopEnd, Content: []llm.Block{{Type: llm.Text, Text: "abcde"}}}, llm.Usage{}, nil
}

func TestAnUpdateJoinsTheNeighbouringPiecesOfABlock(t *testing.T) {
	text := func(index int, piece string) llm.Delta { return llm.Delta{Index: index, Type: llm.Text, Text: piece} }
	call := func(id, name, piece string) llm.Delta {
		return llm.Delta{Index: 2, Type: llm.ToolCall, ID: id, Name: name, Text: piece}
	}
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(agent.Limits{})
		var got [][]llm.Delta
		model := streaming{w, [][]llm.Delta{
			{text(0, ""), text(0, "a"), text(0, "b"), text(1, "c"), text(0, "d")},
			{text(0, "e"), call("1", "", ""), call("", "", "{"), call("1", "ls", ""), call("", "", "}"), call("", "", "\n")},
		}}
		w.Agent = agent.New(agent.Config{Conversation: w.transcript, Window: model, Gate: gate{w}, Emit: func(event agent.Event) {
			if update, ok := event.(agent.MessageUpdateEvent); ok {
				got = append(got, update.Deltas)
			}
		}})
		w.prompt(t, "go")
		want := [][]llm.Delta{
			{text(0, ""), text(0, "ab"), text(1, "c"), text(0, "d")},
			{text(0, "e"), call("1", "", ""), call("", "", "{"), call("1", "ls", ""), call("", "", "}\n")},
		}
		if !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("got %v\nwant %v", got, want)
		}
	})
}

func TestAbortAtAnyPointAnswersEveryCallAndResumes(t *testing.T) {
	for at, want := range []string{"go a", "go a read1? write1? write2?", "go a read1 write1? write2?", "go a read1 write1 write2?"} {
		synctest.Test(t, func(t *testing.T) {
			w := newWorld(agent.Limits{}, "a!read1 write1 write2", "b")
			w.send("queued", conversation.FollowUp)
			delay, start := time.Duration(at)*time.Second+time.Second/2, time.Now()
			time.AfterFunc(delay, w.Abort)
			result := w.prompt(t, "go")
			if result.Stop != agent.Aborted || time.Since(start) != delay || !slices.Equal(result.Unsent, []string{"queued"}) {
				t.Errorf("%+v after %s", result, time.Since(start))
			}
			w.expectTranscript(t, want)
			if result, _ := w.Resume(t.Context()); result.Stop != agent.Done {
				t.Errorf("resumed: %+v", result)
			}
			w.expectTranscript(t, want+" b")
		})
	}
}

func TestLimitOnTurnsCanBeResumed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(agent.Limits{Turns: 2}, "a!read1", "b!read2", "c!read1", "d")
		if result := w.prompt(t, "go"); result.Stop != agent.Limit || !strings.Contains(result.Error.Message, "2 turns") {
			t.Errorf("%+v", result)
		}
		if result, _ := w.Resume(t.Context()); result.Stop != agent.Done || result.Text != "d" {
			t.Errorf("%+v", result)
		}
	})
}

func TestARepeatingModelIsWarnedThenStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(agent.Limits{}, "a!read1")
		result := w.prompt(t, "go")
		third := w.transcript.Messages()[6]
		if result.Stop != agent.Limit || len(w.log) != 5 || !strings.Contains(third.Content[len(third.Content)-1].Text, "3 times") {
			t.Errorf("%+v after %v", result, w.log)
		}
	})
}

func TestCallsOfABrokenReplyDoNotRun(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(agent.Limits{}, "a!write1")
		w.failure = &llm.Error{Kind: llm.KindBroken, Message: "cut", Hint: "retry"}
		if result := w.prompt(t, "go"); result.Stop != agent.Error || result.Error.Code != string(llm.KindBroken) || len(w.log) > 0 {
			t.Errorf("%+v after %v", result, w.log)
		}
	})
}
