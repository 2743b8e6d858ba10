package vfs

import (
	"bytes"
	"errors"
	"io"
)

// Stream reads a file from its start, for a caller that needs only a piece at
// a time. A file in a browser's folder may then be of any size.
func (v *View) Stream(p Path) (io.Reader, error) {
	if err := v.Check(p, Read); err != nil {
		return nil, err
	}
	// Remembered listings hold no files to read from.
	s := &stream{view: v.stores.View(v.ctx, v.layer, nil), path: p}
	if size, ok := s.open(); ok {
		return io.NewSectionReader(s, 0, size), nil
	}
	data, err := v.ReadFile(p)
	return bytes.NewReader(data), err
}

// stream reads a file whose description is an io.ReaderAt.
type stream struct {
	view *View
	path Path
	file io.ReaderAt
}

func (s *stream) open() (size int64, ok bool) {
	info, err := s.view.Stat(s.path)
	if s.file, ok = info.(io.ReaderAt); !ok || err != nil {
		return 0, false
	}
	return info.Size(), true
}

// ReadAt goes on in a file that has grown, as a log does: a browser refuses to
// read from a description that is out of date.
func (s *stream) ReadAt(into []byte, offset int64) (n int, err error) {
	const tries = 4
	for range tries {
		if n, err = s.file.ReadAt(into, offset); err == nil || errors.Is(err, io.EOF) {
			break
		}
		if size, ok := s.open(); !ok || size < offset+int64(len(into)) {
			break
		}
	}
	return n, err
}
