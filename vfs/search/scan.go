package search

import (
	"context"
	"io"
	"strings"
	"unicode/utf8"
)

const (
	// chunkSize is how much text is folded and scanned at once.
	chunkSize = 64 << 10
	// pauseEvery is how many steps of work pass between two chances to yield.
	pauseEvery = 64 << 10
	// maxBlindSteps is the most work that regexp gets with no way to stop it.
	maxBlindSteps = 256 << 10
)

// scanner finds the matching lines of texts, one text at a time.
type scanner struct {
	*Pattern
	ctx    context.Context
	yield  func()
	work   int
	folded []byte // reused from chunk to chunk
	// automaton is nil until it is needed, and exhausted says that it grew too large.
	automaton *automaton
	exhausted bool
}

// spend counts work, yields when enough is done, and reports cancellation.
func (s *scanner) spend(steps int) error {
	if s.work += steps; s.work < pauseEvery {
		return nil
	}
	s.work = 0
	s.yield()
	return s.ctx.Err()
}

// scan calls found with the bounds of each matching line of text, whose lines
// end in "\n". at is where the match starts, or -1 if that was not worked out.
func (s *scanner) scan(text string, sig signature, found func(start, end, at int)) error {
	for offset := 0; offset < len(text); {
		chunk := text[offset:min(lineEnd(text, min(offset+chunkSize, len(text)))+1, len(text))]
		next, exact, err := s.candidates(chunk, sig)
		if err != nil {
			return err
		}
		for from := 0; from < len(chunk); {
			at := next(from)
			if at < 0 {
				break
			}
			start, end := from+strings.LastIndexByte(chunk[from:at], '\n')+1, lineEnd(chunk, at)
			from = end + 1
			if exact {
				found(offset+start, offset+end, offset+at)
				continue
			}
			matched, at, err := s.match(chunk[start:end])
			if err != nil {
				return err
			}
			if at >= 0 {
				at += offset + start
			}
			if matched {
				found(offset+start, offset+end, at)
			}
		}
		offset += len(chunk)
		if err := s.spend(len(chunk) * (1 + len(s.needles))); err != nil {
			return err
		}
	}
	return nil
}

// candidates returns a function that gives the first place, at or after an
// offset, whose line may match, or -1. If exact is set, a match starts there.
func (s *scanner) candidates(chunk string, sig signature) (next func(from int) int, exact bool, err error) {
	everyLine := func(from int) int { return from }
	if len(s.needles) == 0 {
		return everyLine, false, nil
	}
	index := func(from, needle int) int { return seek(chunk[from:], s.needles[needle]) }
	if s.Pattern.folded {
		s.folded = s.folded[:0]
		for rest := chunk; rest != ""; {
			n := runeStart(rest, chunkSize)
			s.folded, rest = fold(s.folded, rest[:n]), rest[n:]
			if err := s.spend(n); err != nil {
				return nil, false, err
			}
		}
		if len(s.folded) != len(chunk) {
			return everyLine, false, nil // A rare letter, such as the Kelvin sign, shifted the offsets.
		}
		index = func(from, needle int) int { return seek(s.folded[from:], s.needles[needle]) }
	}
	// Remembering where each needle is next seen keeps this to one pass each.
	places := make([]int, len(s.needles))
	for i := range places {
		if places[i] = -1; !sig.mayHold(s.needleTrigrams[i]) {
			continue
		}
		places[i] = index(0, i)
		if err := s.spend(len(chunk)); err != nil {
			return nil, false, err
		}
	}
	return func(from int) int {
		first := -1
		for i := range places {
			if places[i] >= 0 && places[i] < from {
				if places[i] = index(from, i); places[i] >= 0 {
					places[i] += from
				}
			}
			if places[i] >= 0 && (first < 0 || places[i] < first) {
				first = places[i]
			}
		}
		return first
	}, s.plain, nil
}

// match runs the regular expression on one line. It works out where the match
// starts only in a line so long that it will be cut.
func (s *scanner) match(line string) (matched bool, at int, err error) {
	steps := (len(line) + 1) * s.cost
	if !s.exhausted && len(line) <= maxBlindSteps {
		if s.automaton == nil {
			s.automaton = newAutomaton(s.program)
		}
		verdict, built := s.automaton.match(line), s.automaton.built
		s.automaton.built, s.exhausted = 0, verdict == exhausted
		if err := s.spend(len(line) + 1 + built); err != nil || verdict == fails || verdict == matches && len(line) <= maxLineLength {
			return verdict == matches, -1, err
		}
	}
	var span []int
	switch {
	case steps > maxBlindSteps:
		reader := &pausingReader{scanner: s, rest: line}
		span = s.re.FindReaderIndex(reader)
		if reader.err != nil {
			return false, -1, reader.err
		}
	case len(line) > maxLineLength:
		span = s.re.FindStringIndex(line)
	default:
		return s.re.MatchString(line), -1, s.spend(steps)
	}
	if span == nil {
		return false, -1, s.spend(steps)
	}
	return true, span[0], s.spend(steps)
}

// pausingReader is the only way to yield or stop in the middle of a match.
type pausingReader struct {
	scanner *scanner
	rest    string
	err     error
}

func (p *pausingReader) ReadRune() (r rune, size int, err error) {
	if p.err == nil {
		p.err = p.scanner.spend(p.scanner.cost)
	}
	if p.rest == "" || p.err != nil {
		return 0, 0, io.EOF
	}
	r, size = utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return r, size, nil
}

// lineEnd returns the offset of the end of the line that at is in.
func lineEnd(text string, at int) int {
	if n := strings.IndexByte(text[at:], '\n'); n >= 0 {
		return at + n
	}
	return len(text)
}

// runeStart moves an offset back to where text can be cut.
func runeStart(text string, at int) int {
	if at >= len(text) {
		return len(text)
	}
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
