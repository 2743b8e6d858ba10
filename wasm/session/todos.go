package session

import (
	"context"

	agenttools "tabkeel/tools/agent"
	"tabkeel/wasm/agent"
	"tabkeel/wasm/conversation"
)

const todosNote = "todos"

// TodosEvent says that the agent's to-do list changed.
type TodosEvent struct {
	Todos []agenttools.Todo `json:"todos"`
}

// EventName implements agent.Event.
func (TodosEvent) EventName() string { return "todos" }

// Todos is the agent's to-do list, kept with its conversation.
type Todos struct {
	conversation *conversation.Conversation
	emit         func(agent.Event)
}

// List checks the note, since an imported one may hold anything.
func (t *Todos) List() []agenttools.Todo {
	var todos []agenttools.Todo
	if !t.conversation.Note(todosNote, &todos) || todos == nil || agenttools.CheckTodos(todos) != nil {
		return []agenttools.Todo{}
	}
	return todos
}

func (t *Todos) set(ctx context.Context, todos []agenttools.Todo) error {
	if err := t.conversation.SetNote(ctx, todosNote, todos); err != nil {
		return err
	}
	t.emit(TodosEvent{t.List()})
	return nil
}
