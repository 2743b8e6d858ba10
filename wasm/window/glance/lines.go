package glance

import (
	"context"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

const (
	mostWords = 40
	// mostMatches is how many lines are weighed, and mostLines how many of them are shown.
	mostMatches = 300
	mostLines   = 8
)

// bestLines searches for the request's words, and gives the lines that have the rarest.
func (call Caller) bestLines(ctx context.Context, request string) (best []gjson.Result, words []string) {
	words = wordsOf(fileName.ReplaceAllString(request, " "))
	matches, whole := call.search(ctx, words)
	if !whole {
		// Ordinary words are all over a large workspace. Names from code are not.
		words = slices.DeleteFunc(words, func(word string) bool { return !isIdentifier(word) })
		matches, _ = call.search(ctx, words)
	}
	scores := make(map[string]float64, len(matches))
	for _, word := range words {
		lower := strings.ToLower(word)
		with := slices.DeleteFunc(slices.Clone(matches), func(match gjson.Result) bool { return !strings.Contains(strings.ToLower(match.Get("text").Str), lower) })
		for _, match := range with {
			if scores[match.Raw] += 1 / float64(len(with)); isIdentifier(word) {
				scores[match.Raw] += 2
			}
		}
	}
	sort.SliceStable(matches, func(i, j int) bool { return scores[matches[i].Raw] > scores[matches[j].Raw] })
	for _, match := range matches {
		if len(best) < mostLines && scores[match.Raw] >= scores[matches[0].Raw]/3 {
			best = append(best, match)
		}
	}
	return best, words
}

func filesOf(matches []gjson.Result) (paths []string) {
	for _, match := range matches {
		if path := match.Get("path").Str; !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (call Caller) search(ctx context.Context, words []string) (matches []gjson.Result, whole bool) {
	if len(words) == 0 {
		return nil, true
	}
	// A word has no character that means something in a pattern.
	found := call.with(ctx, "search", map[string]any{"query": strings.Join(words, "|"), "regex": true, "ignore_case": true, "limit": mostMatches})
	matches = found.Get("matches").Array()
	return matches, int(found.Get("total").Int()) <= len(matches)
}

// common are the English words of four letters or more that say nothing of a subject.
const common = " that this these those with from into have does what which where when then than them they there their must only also each every " +
	"file files line lines project please change nothing else make tell should would could about "

// wordsOf gives the words worth searching for. In Chinese and Japanese each two neighbouring characters are one.
func wordsOf(request string) (words []string) {
	add := func(word string) {
		if len(words) < mostWords && !slices.Contains(words, word) && !strings.Contains(common, " "+strings.ToLower(word)+" ") {
			words = append(words, word)
		}
	}
	unspaced := func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }
	for word := range strings.FieldsFuncSeq(request, func(r rune) bool { return unspaced(r) || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if len(word) >= 4 {
			add(word)
		}
	}
	for run := range strings.FieldsFuncSeq(request, func(r rune) bool { return !unspaced(r) }) {
		for letters, i := []rune(run), 0; i+2 <= len(letters); i++ {
			add(string(letters[i : i+2]))
		}
	}
	return words
}

// isIdentifier holds for a word with an underscore or a capital after its start.
func isIdentifier(word string) bool {
	return strings.ContainsFunc(word[1:], func(r rune) bool { return r == '_' || 'A' <= r && r <= 'Z' })
}

func isWordByte(b byte) bool {
	return b < unicode.MaxASCII && (b == '_' || b == '-' || unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)))
}
