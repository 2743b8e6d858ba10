package vfs

import (
	"errors"
	"io/fs"

	"github.com/hack-pad/hackpadfs"
)

// The failures that callers tell apart, beside those of io/fs.
var (
	// ErrBadPath reports a path that leaves its store or that no folder can hold.
	ErrBadPath = errors.New("invalid path")
	// ErrTooLarge reports a file or folder past a stated limit.
	ErrTooLarge = errors.New("too large")
	// ErrChanged reports a file that changed between a read and the write built on it.
	ErrChanged = errors.New("changed since it was read")
	// ErrNotWhole reports a folder that a browser cannot move, copy or delete with all that it holds.
	ErrNotWhole = errors.New("the folder cannot be taken whole")
	// ErrStorage reports storage that cannot be used now: a lapsed permission or a full quota.
	ErrStorage = errors.New("storage is unavailable")
	// ErrIsDir reports a folder where a file is needed.
	ErrIsDir error = hackpadfs.ErrIsDir
	// ErrNotDir reports a file where a folder is needed.
	ErrNotDir error = hackpadfs.ErrNotDir
)

// Missing reports an error that says that nothing is at a path.
func Missing(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrNotDir) }

// PathError names the path as the caller knows it, in place of a backend's name for it.
func PathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: Cause(err)}
}

// Cause is err without the path that it names.
func Cause(err error) error {
	if inner, ok := err.(*fs.PathError); ok { //nolint:errorlint // Only an outermost PathError repeats the name.
		return inner.Err
	}
	return err
}
