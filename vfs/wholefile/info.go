package wholefile

import (
	"io/fs"
	"time"
)

// Info describes a file or folder in storage that keeps no permissions.
func Info(name string, size int64, modified time.Time, dir bool) fs.FileInfo {
	return info{name, size, modified, dir}
}

type info struct {
	name     string
	size     int64
	modified time.Time
	dir      bool
}

func (i info) Name() string       { return i.name }
func (i info) Size() int64        { return i.size }
func (i info) ModTime() time.Time { return i.modified }
func (i info) IsDir() bool        { return i.dir }
func (i info) Sys() any           { return nil }

func (i info) Mode() fs.FileMode {
	if i.dir {
		return fs.ModeDir | 0o777
	}
	return 0o666
}
