package gitindex

import (
	"crypto/sha1" //nolint:gosec // The index's checksum is SHA-1.
	"encoding/binary"
)

// Encode writes sorted entries as the index of a SHA-1 repository.
func Encode(entries []Entry) []byte {
	data := binary.BigEndian.AppendUint32([]byte("DIRC\x00\x00\x00\x02"), uint32(len(entries)))
	for _, e := range entries {
		start := len(data)
		data = binary.BigEndian.AppendUint16(append(data, e.fields...), e.flags&^lengthBits|uint16(min(len(e.Name), lengthBits)))
		if e.flags&extendedBit != 0 {
			data[7] = 3 // The version that has extended flags.
			data = binary.BigEndian.AppendUint16(data, e.extended)
		}
		data = append(data, e.Name...)
		data = append(data, make([]byte, 8-(len(data)-start)%8)...)
	}
	sum := sha1.Sum(data) //nolint:gosec // See the import.
	return append(data, sum[:]...)
}

// Intact reports whether the index of a SHA-1 repository fits its checksum.
func Intact(data []byte) bool {
	end := len(data) - sha1.Size
	if end < 0 {
		return false
	}
	// index.skipHash leaves zeros in the place of the checksum.
	sum := [sha1.Size]byte(data[end:])
	return sum == [sha1.Size]byte{} || sum == sha1.Sum(data[:end]) //nolint:gosec // See the import.
}
