package agent

import (
	"encoding/json"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/wasm/llm"
)

// Event is something that a host can listen to. Its name becomes its type field.
type Event interface{ EventName() string }

// Events returns one event of each kind that an agent emits.
func Events() []Event {
	return []Event{
		StartEvent{}, TurnStartEvent{}, MessageStartEvent{}, MessageUpdateEvent{}, MessageEndEvent{},
		ToolStartEvent{}, ToolUpdateEvent{}, ToolEndEvent{}, TurnEndEvent{}, EndEvent{}, RetryEvent{},
	}
}

// StartEvent opens a run.
type StartEvent struct{}

// EndEvent closes a run, however it ended.
type EndEvent struct{ Result }

// TurnStartEvent opens a turn: one reply and its tool calls.
type TurnStartEvent struct {
	// Turn counts from 1 in each run.
	Turn int `json:"turn"`
}

// TurnEndEvent closes a turn.
type TurnEndEvent struct {
	Turn int `json:"turn"`
}

// MessageStartEvent announces a message. A reply is still empty then.
type MessageStartEvent struct {
	Message llm.Message `json:"message"`
}

// MessageUpdateEvent carries the pieces of a reply that came since the last one.
type MessageUpdateEvent struct {
	ID     string      `json:"id"`
	Deltas []llm.Delta `json:"deltas"`
}

// MessageEndEvent carries a message as it was recorded.
type MessageEndEvent struct {
	Message llm.Message `json:"message"`
}

// RetryEvent says that the reply starts over: its deltas so far are void.
type RetryEvent struct{ llm.Retry }

// ToolStartEvent says that a call has reached the gate.
type ToolStartEvent struct {
	ID   string `json:"id"`
	Tool string `json:"tool"`
	// Args is a string when the model wrote invalid JSON.
	Args json.RawMessage `json:"args"`
	// Effect is absent when there is no such tool.
	Effect policy.Effect `json:"effect,omitempty" jsonschema:"enum=read,enum=write,enum=net,enum=act"`
	Caller tools.Caller  `json:"caller"`
}

// ToolUpdateEvent reports a running call's progress.
type ToolUpdateEvent struct {
	ID     string `json:"id"`
	Tool   string `json:"tool"`
	Update any    `json:"update"`
}

// ToolEndEvent carries a call's outcome.
type ToolEndEvent struct {
	ID     string         `json:"id"`
	Tool   string         `json:"tool"`
	Result tools.Envelope `json:"result"`
}

// EventName implements Event.
func (StartEvent) EventName() string { return "agent_start" }

// EventName implements Event.
func (EndEvent) EventName() string { return "agent_end" }

// EventName implements Event.
func (TurnStartEvent) EventName() string { return "turn_start" }

// EventName implements Event.
func (TurnEndEvent) EventName() string { return "turn_end" }

// EventName implements Event.
func (MessageStartEvent) EventName() string { return "message_start" }

// EventName implements Event.
func (MessageUpdateEvent) EventName() string { return "message_update" }

// EventName implements Event.
func (MessageEndEvent) EventName() string { return "message_end" }

// EventName implements Event.
func (RetryEvent) EventName() string { return "retry" }

// EventName implements Event.
func (ToolStartEvent) EventName() string { return "tool_execution_start" }

// EventName implements Event.
func (ToolUpdateEvent) EventName() string { return "tool_execution_update" }

// EventName implements Event.
func (ToolEndEvent) EventName() string { return "tool_execution_end" }
