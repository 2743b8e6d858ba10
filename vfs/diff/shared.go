package diff

import "strings"

// Comparing lines costs a map entry for each, and comparing bytes next to
// nothing. So in long texts the stretches that both have are set aside first.

// scale is how finely shared stretches are sought.
type scale struct {
	// least is the size of two texts from which it pays.
	least int
	// probe is how many equal bytes show that two texts are in step again.
	probe int
	// margin is how many equal lines stay on each side of a difference.
	margin int
}

func usualScale() scale { return scale{least: 512 << 10, probe: 512, margin: 16} }

// stretch is whole lines that two texts share, by their offset in each.
type stretch struct{ a, b, size int }

// Piece is a part of two texts that holds differences, between equal lines.
type Piece struct {
	A, B string
	// LinesA and LinesB count the lines before it.
	LinesA, LinesB int
}

// Pieces returns the parts in which a and b may differ. All between them is equal.
func Pieces(a, b string, yield func()) []Piece { return usualScale().pieces(a, b, yield) }

func (s scale) pieces(a, b string, yield func()) (pieces []Piece) {
	var i, j, linesA, linesB int
	for _, next := range append(s.shared(a, b, yield), stretch{a: len(a), b: len(b)}) {
		p := Piece{a[i:next.a], b[j:next.b], linesA, linesB}
		if p.A != p.B {
			pieces = append(pieces, p)
		}
		if i, j = next.a+next.size, next.b+next.size; i < len(a) || j < len(b) {
			yield()
			equal := strings.Count(a[next.a:i], "\n")
			linesA, linesB = linesA+strings.Count(p.A, "\n")+equal, linesB+strings.Count(p.B, "\n")+equal
		}
	}
	return pieces
}

// shared returns stretches in order, less their margins.
func (s scale) shared(a, b string, yield func()) (found []stretch) {
	if len(a)+len(b) < s.least {
		return nil
	}
	keep := func(i, j, size int) {
		from, to := 0, size
		for range s.margin {
			if i+j > 0 {
				from += strings.IndexByte(a[i+from:i+size], '\n') + 1
			}
			if to > 0 && (i+size < len(a) || j+size < len(b)) {
				to = strings.LastIndexByte(a[i:i+to-1], '\n') + 1
			}
		}
		if from < to {
			found = append(found, stretch{i + from, j + from, to - from})
		}
	}
	i := sharedStart(a, b, yield)
	keep(0, 0, i)
	tail := sharedEnd(a[i:], b[i:], yield)
	j, endA, endB := i, len(a)-tail, len(b)-tail
	for {
		skipA, skipB, ok := s.inStep(a[i:endA], b[j:endB], yield)
		if !ok {
			break
		}
		back := sharedEnd(a[i:i+skipA], b[j:j+skipB], yield)
		i, j = i+skipA-back, j+skipB-back
		size := sharedStart(a[i:endA], b[j:endB], yield)
		keep(i, j, size)
		i, j = i+size, j+size
	}
	keep(endA, endB, tail)
	return found
}

// inStep finds a line of a and one of b from which both go on alike. It looks
// twice as far each time, so its cost follows the size of the difference.
func (s scale) inStep(a, b string, yield func()) (inA, inB int, ok bool) {
	for reach := s.probe; reach+s.probe < len(a); reach *= 2 {
		yield()
		start := strings.IndexByte(a[reach:], '\n')
		if start += reach; start < reach || start+s.probe >= len(a) {
			break
		}
		length := strings.IndexByte(a[start+s.probe:], '\n')
		if length < 0 {
			break
		}
		probe := a[start : start+s.probe+length+1]
		// Where rows repeat, the nearest place is the likeliest.
		at := strings.LastIndex(b[:min(len(b), start+len(probe))], probe)
		if start < len(b) {
			later := strings.Index(b[start:min(len(b), 2*start+len(probe))], probe)
			if later >= 0 && (at < 0 || later < start-at) {
				at = start + later
			}
		}
		if at >= 0 {
			return start + 1, at + 1, true
		}
	}
	return 0, 0, false
}

// block is how many bytes are compared at once.
const block = 4096

// sharedStart measures the whole lines with which both texts start.
func sharedStart(a, b string, yield func()) int {
	n, most := 0, min(len(a), len(b))
	for ; n+block <= most && a[n:n+block] == b[n:n+block]; n += block {
		yield()
	}
	for n < most && a[n] == b[n] {
		n++
	}
	return strings.LastIndexByte(a[:n], '\n') + 1
}

// sharedEnd measures the whole lines with which both texts end.
func sharedEnd(a, b string, yield func()) int {
	n, most := 0, min(len(a), len(b))
	for ; n+block <= most && a[len(a)-n-block:len(a)-n] == b[len(b)-n-block:len(b)-n]; n += block {
		yield()
	}
	for n < most && a[len(a)-n-1] == b[len(b)-n-1] {
		n++
	}
	if partial := strings.IndexByte(a[len(a)-n:], '\n'); partial >= 0 {
		return n - partial - 1
	}
	return 0
}
