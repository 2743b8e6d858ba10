package main

import "testing"

func TestJoinDataFillsTheGapsAndKeepsOtherSections(t *testing.T) {
	const before, after = "\x00asm\x01\x00\x00\x00" + "\x05\x03\x01\x00\x01", "\x00\x02\x01n"
	// "ab" at 128 and "c" at 133.
	joined, err := joinData([]byte(before + "\x0b\x10\x02" + "\x00\x41\x80\x01\x0b\x02ab" + "\x00\x41\x85\x01\x0b\x01c" + after))
	if want := before + "\x0b\x10\x01" + "\x00\x41\x80\x81\x80\x80\x00\x0b\x06ab\x00\x00\x00c" + after; err != nil || string(joined) != want {
		t.Errorf("got %q, %v", joined, err)
	}
	if _, err := joinData([]byte(before + "\x0b\x07\x01" + "\x00\x23\x00\x0b\x01a")); err == nil {
		t.Error("a segment at a global's address was joined")
	}
}
