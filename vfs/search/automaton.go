package search

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// maxStates keeps an automaton near 2 MiB. A pattern that needs more is left to regexp.
const maxStates = 2048

// maxBuilt is the most work on new states in one line, during which nothing can stop it.
const maxBuilt = 16 * maxBlindSteps

// automaton tells whether a line matches with one table look-up for each byte,
// which is some thirty times faster than regexp. It is the subset construction
// on regexp's own program, done only for the states that the text reaches.
type automaton struct {
	program *syntax.Prog
	states  []state
	ids     map[string]int32
	// table has a row for each state: where each ASCII byte leads, and then the end of the line.
	table  []int32
	others map[[2]int32]int32 // by row and character
	// built counts the work of making states, which the scanner collects.
	built int
}

// state is the instructions that wait for a character.
type state struct {
	waiting []uint32
	// previous stands for the last character, as far as ^ and \b can tell: -1, ' ' or 'a'.
	previous rune
}

const (
	rowLength = utf8.RuneSelf + 1
	endOfLine = -1

	// A cell of the table holds the offset of a row, or one of these.
	unknown, matches, fails, exhausted int32 = 0, -1, -2, -3
)

func newAutomaton(program *syntax.Prog) *automaton {
	a := &automaton{program: program, ids: map[string]int32{}, others: map[[2]int32]int32{}}
	a.row(state{previous: -1}) // Nothing leads back to the start, so its offset is free to mean unknown.
	return a
}

// match gives matches, fails or exhausted.
func (a *automaton) match(line string) int32 {
	row, table := int32(0), a.table
	for i := 0; i < len(line); {
		c := line[i]
		if c < utf8.RuneSelf {
			if next := table[row+int32(c)]; next > 0 {
				row, i = next, i+1
				continue
			}
		}
		r, size := utf8.DecodeRuneInString(line[i:])
		if row = a.follow(row, r); row < 0 {
			return row
		}
		i, table = i+size, a.table
	}
	return a.follow(row, endOfLine)
}

func (a *automaton) follow(row int32, r rune) int32 {
	if r >= utf8.RuneSelf {
		next := a.others[[2]int32{row, r}]
		if next == unknown {
			if next = a.step(row, r); len(a.others) < 32*maxStates {
				a.others[[2]int32{row, r}] = next
			}
		}
		return next
	}
	cell := row + r
	if r == endOfLine {
		cell = row + utf8.RuneSelf
	}
	if a.table[cell] == unknown {
		next := a.step(row, r) // It may move the table.
		a.table[cell] = next
	}
	return a.table[cell]
}

// step works out where r leads. A match may also start at r.
func (a *automaton) step(row int32, r rune) int32 {
	if a.built > maxBuilt {
		return exhausted
	}
	from, next := a.states[row/rowLength], state{previous: ' '}
	if syntax.IsWordChar(r) {
		next.previous = 'a'
	}
	holds := syntax.EmptyOpContext(from.previous, r)
	seen := make([]bool, len(a.program.Inst))
	a.built += 16 * len(seen)
	for todo := append(slices.Clone(from.waiting), uint32(a.program.Start)); len(todo) > 0; { //nolint:gosec // An index.
		at := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; seen[at] {
			continue
		}
		seen[at] = true
		switch inst := &a.program.Inst[at]; inst.Op {
		case syntax.InstMatch:
			return matches
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			todo = append(todo, inst.Out)
		case syntax.InstEmptyWidth:
			if inst.Arg&^uint32(holds) == 0 {
				todo = append(todo, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if inst.MatchRune(r) {
				next.waiting = append(next.waiting, inst.Out)
			}
		case syntax.InstFail:
		}
	}
	if r == endOfLine {
		return fails
	}
	slices.Sort(next.waiting)
	next.waiting = slices.Compact(next.waiting)
	return a.row(next)
}

// row returns the offset of a state's row, adding it if it is new.
func (a *automaton) row(s state) int32 {
	key := utf8.AppendRune(nil, s.previous)
	for _, at := range s.waiting {
		key = binary.LittleEndian.AppendUint32(key, at)
	}
	row, ok := a.ids[string(key)]
	if ok {
		return row
	}
	if len(a.states) == maxStates || len(s.waiting) > 256 {
		return exhausted
	}
	row = int32(len(a.table)) //nolint:gosec // maxStates bounds it.
	a.ids[string(key)], a.states = row, append(a.states, s)
	a.table = append(a.table, make([]int32, rowLength)...)
	return row
}
