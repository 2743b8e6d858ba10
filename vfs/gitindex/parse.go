package gitindex

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"sort"
)

// ErrDamaged reports bytes that are no index of a known version.
var ErrDamaged = errors.New("git's index is damaged, or of an unknown kind")

const (
	headerSize = 12
	// maxName keeps a few compressed bytes from standing for gigabytes of names.
	maxName = 1 << 15
)

// Parse reads an index whose objects have names of hashSize bytes. The entries
// point into data. For a split index it asks beside for a file in the same folder.
func Parse(data []byte, hashSize int, beside func(name string) ([]byte, error)) (*Index, error) {
	x, link, err := parseFile(data, hashSize)
	if err != nil || len(link) < hashSize || bytes.Count(link[:hashSize], []byte{0}) == hashSize {
		return x, err
	}
	if data, err = beside("sharedindex." + hex.EncodeToString(link[:hashSize])); err != nil {
		return nil, err
	}
	shared, _, err := parseFile(data, hashSize)
	if err != nil {
		return nil, err
	}
	x.Entries, err = join(shared.Entries, x.Entries, link[hashSize:])
	return x, err
}

// parseFile leaves out the optional extensions, which are caches that git makes anew.
func parseFile(data []byte, hashSize int) (x *Index, link []byte, err error) {
	if len(data) < headerSize+hashSize || string(data[:7]) != "DIRC\x00\x00\x00" || data[7] < 2 || data[7] > 4 {
		return nil, nil, ErrDamaged
	}
	count, rest, last := int(binary.BigEndian.Uint32(data[8:])), data[headerSize:len(data)-hashSize], ""
	x = &Index{Entries: make([]Entry, 0, min(count, len(rest)/hashAt))}
	for range count {
		at := hashAt + hashSize
		if len(rest) < at+4 {
			return nil, nil, ErrDamaged
		}
		e := Entry{fields: rest[:at:at], flags: binary.BigEndian.Uint16(rest[at:])}
		if at += 2; e.flags&extendedBit != 0 {
			e.extended = binary.BigEndian.Uint16(rest[at:])
			at += 2
		}
		var ok bool
		if e.Name, rest, ok = nextName(rest, at, last, data[7] == 4); !ok || len(e.Name) > maxName {
			return nil, nil, ErrDamaged
		}
		x.Entries, last = append(x.Entries, e), e.Name
	}
	for len(rest) >= 8 {
		end := min(8+int(binary.BigEndian.Uint32(rest[4:])), len(rest))
		switch name := string(rest[:4]); {
		case name == "link":
			link = rest[8:end]
		case name == "sdir":
			x.Sparse = true
		case name[0] < 'A' || name[0] > 'Z':
			return nil, nil, ErrDamaged
		}
		rest = rest[end:]
	}
	return x, link, nil
}

// nextName reads the name that starts at entry[at]. A compressed name borrows its start from the last one.
func nextName(entry []byte, at int, last string, compressed bool) (name string, rest []byte, ok bool) {
	if !compressed {
		text, _, found := bytes.Cut(entry[at:], []byte{0})
		end := (at + len(text) + 8) &^ 7
		return string(text), entry[min(end, len(entry)):], found
	}
	drop := -1
	for more := true; more; at++ {
		if at == len(entry) {
			return "", nil, false
		}
		if drop, more = (drop+1)<<7|int(entry[at]&0x7f), entry[at]&0x80 != 0; drop > len(last) {
			return "", nil, false
		}
	}
	text, rest, found := bytes.Cut(entry[at:], []byte{0})
	return last[:len(last)-drop] + string(text), rest, found
}

// join applies a split index's own entries to the shared ones. Its two bitmaps
// say which of those are deleted, and which are replaced by its first entries.
func join(shared, own []Entry, bitmaps []byte) ([]Entry, error) {
	deleted, bitmaps, err := readBitmap(bitmaps, len(shared))
	if err != nil {
		return nil, err
	}
	replaced, _, err := readBitmap(bitmaps, len(shared))
	if err != nil {
		return nil, err
	}
	var all []Entry
	for i, e := range shared {
		if replaced[i] {
			if len(own) == 0 {
				return nil, ErrDamaged
			}
			own[0].Name = e.Name
			e, own = own[0], own[1:]
		}
		if !deleted[i] {
			all = append(all, e)
		}
	}
	all = append(all, own...)
	sort.SliceStable(all, func(i, j int) bool { return all[i].Name < all[j].Name })
	return all, nil
}

// readBitmap reads the first count bits of an EWAH bitmap. Each marker word gives
// a run of words of one bit, and the number of plain words that follow it.
func readBitmap(data []byte, count int) (bits []bool, rest []byte, err error) {
	if len(data) < 12 || int(binary.BigEndian.Uint32(data[4:])) > (len(data)-12)/8 {
		return nil, nil, ErrDamaged
	}
	end := 8 + 8*int(binary.BigEndian.Uint32(data[4:]))
	bits = make([]bool, 0, count)
	plain := uint64(0)
	for words := data[8:end]; len(words) > 0 && len(bits) < count; words = words[8:] {
		word := binary.BigEndian.Uint64(words)
		if plain > 0 {
			for i := range 64 {
				bits = append(bits, word>>i&1 == 1)
			}
			plain--
			continue
		}
		for range min(64*(word>>1&(1<<32-1)), uint64(count)) {
			bits = append(bits, word&1 == 1)
		}
		plain = word >> 33
	}
	return append(bits, make([]bool, count)...), data[end+4:], nil
}
