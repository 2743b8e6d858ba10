package vfs

import (
	"context"
	"io/fs"
)

// Snapshot is what one accept or undo did to the disk.
type Snapshot struct {
	ID string `json:"id"`
	// Time is in Unix milliseconds.
	Time  int64    `json:"time"`
	Paths []string `json:"paths"`
	// Undone says that all of it has been taken back.
	Undone bool `json:"undone,omitempty"`
	// Undoes is the id of the snapshot that this one took back.
	Undoes string `json:"undoes,omitempty"`
}

// Notice tells of an accept or undo that was cut short.
type Notice struct{ Code, Message string }

// History lists the snapshots, newest first.
func (f *FS) History(context.Context) ([]Snapshot, error) { return []Snapshot{}, nil }

// Undo takes a snapshot back on disk.
func (f *FS) Undo(context.Context, string) (Accepted, error) { return Accepted{}, fs.ErrNotExist }

// Notices says what became of accepts and undos that were cut short.
func (f *FS) Notices(context.Context) []Notice { return nil }
