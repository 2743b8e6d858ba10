//go:build js && wasm

package browser

import (
	"io"
	"syscall/js"
)

// OpenRanges returns a snapshot of a file of any size, which is read piece by
// piece. Reads fail once the file changes.
func (f *Folder) OpenRanges(name string) (*io.SectionReader, error) {
	file, err := f.find(name)
	if err == nil {
		file, err = wait(file, "getFile")
	}
	if err != nil {
		return nil, pathError("open", name, err)
	}
	return io.NewSectionReader(ranges{name, file}, 0, int64(file.Get("size").Float())), nil
}

type ranges struct {
	name string
	file js.Value
}

func (r ranges) ReadAt(p []byte, offset int64) (int, error) {
	buffer, err := wait(r.file.Call("slice", offset, offset+int64(len(p))), "arrayBuffer")
	if err != nil {
		return 0, pathError("read", r.name, err)
	}
	if n := copy(p, Bytes(buffer)); n < len(p) {
		return n, io.EOF
	}
	return len(p), nil
}
