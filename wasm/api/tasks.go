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
	// Loan names the call whose files the module may use until it answers.
	Loan int `json:"loan"`
}

// TaskProgress is a module's report on long work.
type TaskProgress struct {
	Loan   int             `json:"loan"`
	Update json.RawMessage `json:"update"`
}

// loans are the calls that have a task running.
type loans struct {
	mu    sync.Mutex
	last  int
	calls map[int]*tools.Call
}

// runTask is a task.Run.
func (r *runtime) runTask(ctx context.Context, call *tools.Call, module string, params any) (json.RawMessage, error) {
	loan := r.loans.open(call)
	defer r.loans.close(loan)
	result, err := hostTask.ask(ctx, r.platform.Host, Task{module, params, loan})
	if err == nil && result.Error != nil {
		err = tools.Fail(result.Error.Code, result.Error.Message, result.Error.Hint)
	}
	return result.Data, err
}

func (r *runtime) taskFile(_ context.Context, request task.FileRequest) (task.FileAnswer, error) {
	call, err := r.loans.get(request.Loan)
	if err != nil {
		return task.FileAnswer{}, err
	}
	return task.Serve(call.Files, request)
}

func (r *runtime) taskProgress(_ context.Context, progress TaskProgress) (Nothing, error) {
	call, err := r.loans.get(progress.Loan)
	if err == nil {
		call.Progress(progress.Update)
	}
	return Nothing{}, err
}

func (l *loans) open(call *tools.Call) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.calls == nil {
		l.calls = map[int]*tools.Call{}
	}
	l.last++
	l.calls[l.last] = call
	return l.last
}

func (l *loans) close(loan int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.calls, loan)
}

func (l *loans) get(loan int) (*tools.Call, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if call := l.calls[loan]; call != nil {
		return call, nil
	}
	return nil, tools.Fail(tools.Interrupted, "The call has ended, and its files with it.", "Wait for file operations before you return.")
}
