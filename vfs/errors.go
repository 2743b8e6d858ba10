package vfs

import (
	"errors"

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
	// ErrOnlyStaged reports a file or folder that is not on disk yet.
	ErrOnlyStaged = errors.New("it is only staged, and not on disk")
	// ErrStale reports a staged change that is no longer the revision that was reviewed.
	ErrStale = errors.New("the change is no longer the one that was reviewed")
	// ErrBadSelection reports a selection that does not fit its change.
	ErrBadSelection = errors.New("invalid selection")
	// ErrNoSnapshot reports an id that history never had, or has pruned.
	ErrNoSnapshot = errors.New("history has no such snapshot")
	// ErrNoUndo refuses a write for which history cannot store what an undo needs. It comes with ErrStorage.
	ErrNoUndo = errors.New("history cannot keep a copy, so this could not be undone and was not done")
	// ErrStorage reports storage that cannot be used now: a lapsed permission or a full quota.
	ErrStorage = errors.New("storage is unavailable")
	// ErrIsDir reports a folder where a file is needed.
	ErrIsDir error = hackpadfs.ErrIsDir
	// ErrNotDir reports a file where a folder is needed.
	ErrNotDir error = hackpadfs.ErrNotDir
)
