package repo

import (
	"bytes"
	"io"
	"io/fs"
	"time"

	"github.com/go-git/go-billy/v5"

	"tabkeel/vfs"
	"tabkeel/vfs/wholefile"
)

const (
	// A read costs the browser about as much for a piece as for a byte.
	pieceSize  = 256 << 10
	mostPieces = 64
)

// rangedDisk reads files of any size in part, as browser.Folder does.
type rangedDisk interface {
	OpenRanges(name string) (*io.SectionReader, error)
}

// packFile is the part of billy.File that go-git needs to read a pack.
type packFile struct {
	billy.File
	name   string
	reader *io.SectionReader
}

func (f packFile) Read(p []byte) (int, error)                   { return f.reader.Read(p) }
func (f packFile) ReadAt(p []byte, offset int64) (int, error)   { return f.reader.ReadAt(p, offset) }
func (f packFile) Seek(offset int64, whence int) (int64, error) { return f.reader.Seek(offset, whence) }
func (f packFile) Name() string                                 { return f.name }
func (f packFile) Close() error                                 { return nil }

func (f packFile) Stat() (fs.FileInfo, error) {
	return wholefile.Info(f.name, f.reader.Size(), time.Time{}, false), nil
}

func openPieces(disk vfs.Backend, name string) (packFile, error) {
	ranged, ok := disk.(rangedDisk)
	if !ok {
		data, err := disk.ReadFile(name)
		return packFile{name: name, reader: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))}, err
	}
	file, err := ranged.OpenRanges(name)
	if err != nil {
		return packFile{}, err
	}
	return packFile{name: name, reader: io.NewSectionReader(pieces{file, map[int64][]byte{}}, 0, file.Size())}, nil
}

// pieces serves many small reads from a few large ones.
type pieces struct {
	file *io.SectionReader
	kept map[int64][]byte
}

// ReadAt is only asked for bytes inside the file.
func (p pieces) ReadAt(into []byte, offset int64) (n int, err error) {
	for n < len(into) {
		at := offset + int64(n)
		start := at - at%pieceSize
		piece, ok := p.kept[start]
		if !ok {
			piece = make([]byte, min(pieceSize, p.file.Size()-start))
			if got, err := p.file.ReadAt(piece, start); got < len(piece) {
				return n, err
			}
			if len(p.kept) == mostPieces {
				clear(p.kept)
			}
			p.kept[start] = piece
		}
		n += copy(into[n:], piece[at-start:])
	}
	return n, nil
}
