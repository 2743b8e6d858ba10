package search

import (
	"bytes"
	"strings"
)

// maxSkipping is the longest needle that is sought by skipping, which at worst compares all of it at each byte.
const maxSkipping = 32

// seeker finds one needle by Horspool's method. In wasm strings.Index has no
// vector instructions, and looks at every byte.
type seeker struct {
	needle string
	// skips says how far to move on, by the byte under the needle's end.
	skips [256]uint8
}

func newSeeker(needle string) seeker {
	s := seeker{needle: needle}
	if len(needle) > maxSkipping {
		return s
	}
	for c := range s.skips {
		s.skips[c] = uint8(len(needle)) //nolint:gosec // maxSkipping bounds it.
	}
	for i := range len(needle) - 1 {
		s.skips[needle[i]] = uint8(len(needle) - 1 - i) //nolint:gosec // As above.
	}
	return s
}

// seek returns the offset of the first needle in text, or -1.
func seek[Text string | []byte](s *seeker, text Text) int {
	n := len(s.needle)
	if n < 3 || n > maxSkipping {
		if data, ok := any(text).([]byte); ok {
			return bytes.Index(data, []byte(s.needle))
		}
		return strings.Index(string(text), s.needle)
	}
	first, last := s.needle[0], s.needle[n-1]
	for end := n - 1; end < len(text); {
		c := text[end]
		if start := end + 1 - n; c == last && text[start] == first && string(text[start:end+1]) == s.needle {
			return start
		}
		end += int(s.skips[c])
	}
	return -1
}
