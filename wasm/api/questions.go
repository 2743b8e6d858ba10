package api

import (
	"context"

	"tabkeel/tools"
	agenttools "tabkeel/tools/agent"
	"tabkeel/tools/policy"
)

const todosNote = "todos"

// TodosEvent says that the agent's to-do list changed.
type TodosEvent struct {
	Todos []agenttools.Todo `json:"todos"`
}

// EventName implements agent.Event.
func (TodosEvent) EventName() string { return "todos" }

func (r *runtime) agentTools() []*tools.Tool {
	config := agenttools.Config{SetTodos: r.setTodos, Skills: r.findSkills, Act: func(ctx context.Context) error {
		_, err := r.setMode(ctx, ModeParams{policy.ActMode})
		return err
	}}
	if r.answers {
		config.Answer = func(ctx context.Context, question agenttools.Question) (string, error) {
			return hostAnswer.ask(ctx, r.platform.Host, UserQuestion{Question: question})
		}
	}
	return agenttools.Tools(config)
}

func (r *runtime) setTodos(ctx context.Context, todos []agenttools.Todo) error {
	if err := r.conversation.SetNote(ctx, todosNote, todos); err != nil {
		return err
	}
	r.emit(TodosEvent{r.storedTodos()})
	return nil
}

// storedTodos checks the note, since an imported one may hold anything.
func (r *runtime) storedTodos() []agenttools.Todo {
	var todos []agenttools.Todo
	if !r.conversation.Note(todosNote, &todos) || todos == nil || agenttools.CheckTodos(todos) != nil {
		return []agenttools.Todo{}
	}
	return todos
}

func (r *runtime) todos(context.Context, Nothing) ([]agenttools.Todo, error) {
	return r.storedTodos(), nil
}
