// Package module is what the Go programs that load on first use share: their end
// of web/sdk/go-module.ts.
package module

import (
	"context"
	"encoding/json"
	"fmt"

	"tabkeel/tools"
	"tabkeel/tools/task"
)

// Files asks the guarded view of the tool call that a job belongs to. A refusal
// is a *tools.Error. It is safe for concurrent use.
type Files func(request task.FileRequest) (task.FileAnswer, error)

// Work does one job, and returns the envelope's data.
type Work func(ctx context.Context, params json.RawMessage, files Files) (any, error)

// Page is the page's side of the port.
type Page interface {
	Call(ctx context.Context, method string, params []byte) ([]byte, error)
}

// Handler makes a browser.Handler of work.
func Handler(page Page, work Work) func(context.Context, string, []byte, []byte) (result, failure json.RawMessage) {
	return func(ctx context.Context, _ string, body, _ []byte) (result, failure json.RawMessage) {
		result, err := do(ctx, page, work, body)
		if err != nil {
			failure, _ = tools.Encode(tools.AsError(err)) // Plain fields always encode.
		}
		return result, failure
	}
}

func do(ctx context.Context, page Page, work Work, body []byte) (result json.RawMessage, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the module crashed: %v", cause)
		}
	}()
	var job struct {
		TaskID int
		Params json.RawMessage
	}
	if err := json.Unmarshal(body, &job); err != nil {
		return nil, err
	}
	data, err := work(context.WithValue(ctx, askerKey{}, asker{page, job.TaskID}), job.Params, func(request task.FileRequest) (task.FileAnswer, error) {
		request.TaskID = job.TaskID
		return ask(ctx, page, request)
	})
	if err != nil {
		return nil, err
	}
	return tools.Encode(data)
}

type askerKey struct{}

type asker struct {
	page   Page
	taskID int
}

// Ask puts a question to the script that gave the job whose context ctx is.
func Ask(ctx context.Context, question, answer any) error {
	job, _ := ctx.Value(askerKey{}).(asker)
	encoded, err := json.Marshal(map[string]any{"taskId": job.taskID, "question": question})
	if err == nil {
		encoded, err = job.page.Call(ctx, "ask", encoded)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, answer)
}

func ask(ctx context.Context, page Page, request task.FileRequest) (task.FileAnswer, error) {
	var answer struct {
		task.FileAnswer
		Error *tools.Error
	}
	encoded, err := json.Marshal(request)
	if err == nil {
		encoded, err = page.Call(ctx, "file", encoded)
	}
	if err == nil {
		err = json.Unmarshal(encoded, &answer)
	}
	if err == nil && answer.Error != nil {
		err = answer.Error
	}
	return answer.FileAnswer, err
}
