// Package workspace is what a person does with workspaces by their own hand:
// files, uploads, review, space, and the list of them all. None of it passes the gate.
package workspace

import (
	"errors"
	"io/fs"
	"strings"

	"tabkeel/tools"
	"tabkeel/vfs"
	"tabkeel/vfs/staging"
)

// Workspace says which files an agent works on.
type Workspace struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Kind string `json:"kind" jsonschema:"enum=folder,enum=opfs"`
}

func invalid(message, hint string) error { return tools.Fail(tools.InvalidArguments, message, hint) }

func workspaceRoot(name string) vfs.Path { return vfs.Path{Store: vfs.Workspace, Name: name} }

func workspacePath(s string) (vfs.Path, error) {
	p, err := vfs.ParsePath(s)
	if err == nil && p.Store != vfs.Workspace {
		err = invalid(p.String()+" is not in the workspace.", "Give a path such as src/a.ts.")
	}
	return p, err
}

// atPath runs fn on a path of the workspace.
func atPath(s string, fn func(name string) error) error {
	p, err := workspacePath(s)
	if err == nil {
		err = fn(p.Name)
	}
	return forPerson(err)
}

// forPerson replaces the hints that speak to a model of its tools.
func forPerson(err error) error {
	var hint string
	switch {
	case errors.Is(err, staging.ErrOnlyStaged):
		return tools.Fail(tools.Conflict, asSentence(err), "Reject the change to drop it.")
	case errors.Is(err, vfs.ErrNotWhole):
		hint = "Use your file manager or a terminal for this folder."
	case errors.Is(err, vfs.ErrTooLarge):
		hint = "Use another program for this."
	case errors.Is(err, vfs.ErrBadPath):
		hint = "Choose another name."
	case errors.Is(err, vfs.ErrStorage):
		hint = "Renew the folder's permission, or free some space."
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, vfs.ErrIsDir), errors.Is(err, vfs.ErrNotDir):
		hint = "Check the path."
	default:
		return err
	}
	return tools.Fail(tools.AsError(err).Code, asSentence(err), hint)
}

// forReviewer replaces the hint of a write that failed, which speaks to a model.
func forReviewer(err error) error {
	if _, write := errors.AsType[*fs.PathError](err); write || errors.Is(err, vfs.ErrStorage) {
		return tools.Fail(tools.AsError(err).Code, asSentence(err), "Nothing more is written until you try again.")
	}
	return err
}

// orNoUndo gives its own code to the one refusal that a person may overrule.
func orNoUndo(err error) error {
	if errors.Is(err, staging.ErrNoUndo) {
		return tools.Fail(tools.NoUndo, err.Error(), "Free some space or clear the history, or repeat the call with withoutUndo.")
	}
	return err
}

// asSentence ends an error with a full stop, since a person reads the hint straight after it.
func asSentence(err error) string {
	message := err.Error()
	if strings.HasSuffix(message, ".") || strings.HasSuffix(message, "?") {
		return message
	}
	return message + "."
}
