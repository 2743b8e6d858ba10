package diff

import "slices"

const (
	// gone marks a line that has no certain place in the other text.
	gone = -1
	// maxEdits bounds the memory of an alignment (8 MB) and maxSteps its time.
	// Lines that only one text has count towards neither.
	maxEdits = 2000
	maxSteps = 50_000_000
)

// kept says where each line of a is in b. Repeated lines allow several shortest
// diffs, and a merge that trusts one of them can put an edit in the wrong
// place, so a line counts as kept only if all of them agree on it. That is
// why the diff shown to the reviewer, which picks one, is of no use here.
func kept(a, b []string, yield func()) []int {
	ids := make(map[string]int, len(a))
	var counts [][2]int // by id, how often each text has the line
	var texts, origins [2][]int
	for side, lines := range [2][]string{a, b} {
		for _, line := range lines {
			yield()
			id, known := ids[line]
			if !known {
				id = len(counts)
				ids[line], counts = id, append(counts, [2]int{})
			}
			counts[id][side]++
			texts[side] = append(texts[side], id)
		}
	}
	for side, all := range texts {
		texts[side] = nil
		for i, id := range all {
			if counts[id][1-side] > 0 {
				texts[side], origins[side] = append(texts[side], id), append(origins[side], i)
			}
		}
	}
	var left, right []int
	if reach := search(texts[0], texts[1], yield); reach != nil {
		// Every shortest diff lies between these two.
		left, right = trace(texts[0], texts[1], reach, -1), trace(texts[0], texts[1], reach, 1)
	} else {
		left = ends(texts[0], texts[1], counts)
		right = left
	}
	places := slices.Repeat([]int{gone}, len(a))
	for x, y := range left {
		if y != gone && y == right[x] {
			places[origins[0][x]] = origins[1][y]
		}
	}
	return places
}

// search is Myers's: reach[d][(k+d)/2] is the furthest x on the diagonal
// k = x-y that d edits get to. It returns nil if the texts differ too much.
func search(a, b []int, yield func()) (reach [][]int32) {
	var last []int32
	for d, steps := 0, 0; d <= maxEdits && steps <= maxSteps; d++ {
		row := make([]int32, d+1)
		reach = append(reach, row)
		for i := 0; i <= d && steps <= maxSteps; i++ {
			x := 0
			if i < d {
				x = int(last[i])
			}
			if i > 0 {
				x = max(x, int(last[i-1])+1)
			}
			y := x - (2*i - d)
			for x < len(a) && y < len(b) && a[x] == b[y] {
				x, y, steps = x+1, y+1, steps+1
			}
			row[i] = int32(x)
			if x >= len(a) && y >= len(b) {
				return reach
			}
		}
		yield()
		last = row
	}
	return nil
}

// trace walks a shortest diff backwards, keeping to the lowest diagonals
// (lean -1) or the highest (1), and returns the place in b of each line of a.
func trace(a, b []int, reach [][]int32, lean int) []int {
	places := slices.Repeat([]int{gone}, len(a))
	for x, y, d := len(a), len(b), len(reach)-1; x > 0 && y > 0; {
		toX, toY, otherX, otherY := x-1, y, x, y-1
		if lean > 0 {
			toX, toY, otherX, otherY = otherX, otherY, toX, toY
		}
		switch k := toX - toY; {
		case -d < k && k < d && int(reach[d-1][(k+d-1)/2]) >= toX:
			x, y, d = toX, toY, d-1
		case a[x-1] == b[y-1]:
			x, y = x-1, y-1
			places[x] = y
		default:
			x, y, d = otherX, otherY, d-1
		}
	}
	return places
}

// ends aligns a rewrite: only the common start and end are kept, each as far
// as its innermost line that is not repeated.
func ends(a, b []int, counts [][2]int) []int {
	var head, tail int
	for n := 0; n < min(len(a), len(b)) && a[n] == b[n]; n++ {
		if counts[a[n]] == [2]int{1, 1} {
			head = n + 1
		}
	}
	for n := 1; n <= min(len(a), len(b))-head && a[len(a)-n] == b[len(b)-n]; n++ {
		if counts[a[len(a)-n]] == [2]int{1, 1} {
			tail = n
		}
	}
	places := slices.Repeat([]int{gone}, len(a))
	for n := range head {
		places[n] = n
	}
	for n := 1; n <= tail; n++ {
		places[len(a)-n] = len(b) - n
	}
	return places
}
