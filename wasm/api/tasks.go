package api

import (
	"context"
	"encoding/json"
	"sync"

	"tabkeel/tools"
	"tabkeel/tools/task"
)

const hostTask hostMethod[Task, tools.Envelope] = "task"

// Task asks the page to run one of the modules that load on first use.
type Task struct {
	Module string `json:"module"`
	Params any    `json:"params"`
	// TaskID stands for the call whose files the module may use until it answers.
	TaskID int `json:"taskId"`
}

// TaskProgress is a module's report on long work.
type TaskProgress struct {
	TaskID int             `json:"taskId"`
	Update json.RawMessage `json:"update"`
}

// tasks are the calls that have a task running.
type tasks struct {
	mu    sync.Mutex
	last  int
	calls map[int]lent
}

type lent struct {
	*tools.Call
	files *task.Drafts
}

// runTask is a task.Run.
func (r *runtime) runTask(ctx context.Context, call *tools.Call, module string, params any) (json.RawMessage, error) {
	files := task.NewDrafts(call.Files, r.files.View(ctx, nil))
	taskID := r.tasks.open(lent{call, files})
	defer r.tasks.close(taskID)
	result, err := hostTask.ask(ctx, r.platform.Host, Task{module, params, taskID})
	if err == nil && result.Error != nil {
		err = tools.Fail(result.Error.Code, result.Error.Message, result.Error.Hint)
	}
	if err != nil {
		return nil, tools.Leaving(err, files.Drop())
	}
	return result.Data, nil
}

func (r *runtime) taskFile(_ context.Context, request task.FileRequest) (task.FileAnswer, error) {
	call, err := r.tasks.get(request.TaskID)
	if err != nil {
		return task.FileAnswer{}, err
	}
	return call.files.Serve(request)
}

func (r *runtime) taskProgress(_ context.Context, progress TaskProgress) (Nothing, error) {
	call, err := r.tasks.get(progress.TaskID)
	if err == nil {
		call.Progress(progress.Update)
	}
	return Nothing{}, err
}

func (l *tasks) open(call lent) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.calls == nil {
		l.calls = map[int]lent{}
	}
	l.last++
	l.calls[l.last] = call
	return l.last
}

func (l *tasks) close(taskID int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.calls, taskID)
}

func (l *tasks) get(taskID int) (lent, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if call, open := l.calls[taskID]; open {
		return call, nil
	}
	return lent{}, tools.Fail(tools.Interrupted, "The call has ended, and its files with it.", "Wait for file operations before you return.")
}
