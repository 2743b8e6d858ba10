package search

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"
)

const (
	// maxSought is the longest needle that seek takes on itself, since at worst it compares all of it at each byte.
	maxSought = 32
	ones      = 0x0101010101010101
)

// seek returns the offset of the first needle in text, or -1. In wasm
// strings.Index has no vector instructions and looks at one byte at a time. This
// tries sixteen places at a time for the needle's first and last byte.
func seek[Text string | []byte](text Text, needle string) int {
	at, span := 0, len(needle)-1
	if span < maxSought {
		first, last := uint64(needle[0])*ones, uint64(needle[span])*ones
		for ; at+span+16 <= len(text); at += 16 {
			heads, tails := []byte(text[at:at+16]), []byte(text[at+span:at+span+16])
			low := zeros((binary.LittleEndian.Uint64(heads) ^ first) | (binary.LittleEndian.Uint64(tails) ^ last))
			high := zeros((binary.LittleEndian.Uint64(heads[8:]) ^ first) | (binary.LittleEndian.Uint64(tails[8:]) ^ last))
			if low|high == 0 {
				continue
			}
			for half, hits := range [2]uint64{low, high} {
				for ; hits != 0; hits &= hits - 1 {
					if start := at + 8*half + bits.TrailingZeros64(hits)/8; string(text[start:start+span+1]) == needle {
						return start
					}
				}
			}
		}
	}
	var found int
	if data, ok := any(text).([]byte); ok {
		found = bytes.Index(data[at:], []byte(needle))
	} else {
		found = strings.Index(string(text[at:]), needle)
	}
	if found < 0 {
		return -1
	}
	return at + found
}

// zeros sets the top bit of each byte of word that is zero, and perhaps of some after it.
func zeros(word uint64) uint64 { return (word - ones) &^ word & (0x80 * ones) }
