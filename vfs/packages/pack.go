package packages

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"time"

	"tabkeel/vfs"
	"tabkeel/vfs/wholefile"
)

var errLost = errors.New("the browser no longer has the files of this package; install it again")

// pack is the files of one tarball, stored as one: their contents end to end, then a line of
// "size name" for each, then the length of those lines in four bytes, little-endian.
type pack struct {
	index
	content io.ReaderAt
	time    time.Time
}

// index has a pack's files and folders by name.
type index map[string]*member

type member struct {
	offset, size int64
	// names is nil for a file.
	names []string
}

func (s *Store) open(name string) (*pack, error) {
	info, err := s.Files.Stat(name)
	if vfs.Missing(err) {
		err = errLost
	}
	if err != nil {
		return nil, err
	}
	content, ranged := info.(io.ReaderAt)
	if !ranged {
		whole, err := s.Files.ReadFile(name)
		if content = bytes.NewReader(whole); err != nil {
			return nil, err
		}
	}
	// A pack is named by the hash of its tarball, so its index never changes.
	value, err := s.recall("pack "+name, "", func() (any, error) { return readIndex(content, info.Size()) })
	members, _ := value.(index)
	return &pack{members, content, info.ModTime()}, err
}

func readIndex(content io.ReaderAt, size int64) (index, error) {
	trailer, err := readRange(content, size-4, 4)
	if err != nil {
		return nil, err
	}
	length := int64(binary.LittleEndian.Uint32(trailer))
	lines, err := readRange(content, size-4-length, length)
	members, offset := index{".": {names: []string{}}}, int64(0)
	for line := range strings.Lines(string(lines)) {
		digits, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		bytes, _ := strconv.ParseInt(digits, 10, 64) // What is no number is 0.
		if bytes < 0 || offset+bytes > size || !fs.ValidPath(name) {
			return nil, errLost
		}
		members.add(name, &member{offset: offset, size: bytes})
		offset += bytes
	}
	return members, err
}

// add lets the last of two files of one name stand, as tar does.
func (x index) add(name string, m *member) {
	if x[name] == nil {
		folder := path.Dir(name)
		if x[folder] == nil {
			x.add(folder, &member{})
		}
		x[folder].names = append(x[folder].names, path.Base(name))
	}
	x[name] = m
}

func readRange(content io.ReaderAt, offset, size int64) ([]byte, error) {
	if offset < 0 {
		return nil, errLost
	}
	if err := vfs.CheckSize(size); err != nil || size == 0 {
		return nil, err
	}
	data := make([]byte, size)
	if n, err := content.ReadAt(data, offset); n < len(data) {
		return nil, fmt.Errorf("%w (%s)", errLost, err.Error())
	}
	return data, nil
}

func (p *pack) Stat(name string) (fs.FileInfo, error) {
	m := p.index[name]
	if m == nil {
		return nil, fs.ErrNotExist
	}
	return wholefile.Info(path.Base(name), m.size, p.time, m.names != nil), nil
}

func (p *pack) ReadFile(name string) ([]byte, error) {
	switch m := p.index[name]; {
	case m == nil:
		return nil, fs.ErrNotExist
	case m.names != nil:
		return nil, vfs.ErrIsDir
	default:
		return readRange(p.content, m.offset, m.size)
	}
}

func (p *pack) ReadDir(name string) (entries []fs.DirEntry, err error) {
	switch m := p.index[name]; {
	case m == nil:
		return nil, fs.ErrNotExist
	case m.names == nil:
		return nil, vfs.ErrNotDir
	default:
		for _, base := range m.names {
			info, _ := p.Stat(path.Join(name, base)) // The index has every name that it lists.
			entries = append(entries, fs.FileInfoToDirEntry(info))
		}
		return entries, nil
	}
}
