package main

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
)

// Parts of the WebAssembly binary format.
const (
	wasmHeader  = 8
	dataSection = 11
	opI32Const  = 0x41
	opEnd       = 0x0b
)

// joinData rewrites a module's data as one segment. Go's linker cuts it into as many
// as 100,000 to leave out runs of zeros, but their headers compress far worse than
// the zeros do: joining saves 5% of the compressed core.
// Memory starts as zeros, so it ends up the same.
func joinData(module []byte) ([]byte, error) {
	for at := wasmHeader; at < len(module); {
		size, n := binary.Uvarint(module[at+1:])
		body, end := at+1+n, at+1+n+int(size)
		if module[at] == dataSection {
			start, memory, err := readData(module[body:end])
			if err != nil {
				return nil, err
			}
			// The offset is signed: five bytes hold any address, with the sign clear.
			data := []byte{1, 0, opI32Const, byte(start) | 0x80, byte(start>>7) | 0x80, byte(start>>14) | 0x80, byte(start>>21) | 0x80, byte(start >> 28), opEnd}
			data = append(binary.AppendUvarint(data, uint64(len(memory))), memory...)
			return slices.Concat(module[:at+1], binary.AppendUvarint(nil, uint64(len(data))), data, module[end:]), nil
		}
		at = end
	}
	return nil, errors.New("the module has no data section")
}

// readData gives the memory that a data section fills, and the address of its first byte.
func readData(section []byte) (start int, memory []byte, err error) {
	next := func() int {
		value, n := binary.Uvarint(section)
		section = section[n:]
		return int(value)
	}
	start = math.MaxInt32
	for range next() {
		kind, open, offset, end, size := next(), next(), next(), next(), next()
		if kind != 0 || open != opI32Const || end != opEnd {
			return 0, nil, errors.New("the module's data is not at fixed addresses")
		}
		memory = append(memory, make([]byte, max(0, offset+size-len(memory)))...)
		copy(memory[offset:], section[:size])
		start, section = min(start, offset), section[size:]
	}
	return start, memory[start:], nil
}
