package recipe

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
)

// PageElement is what tells an element from the others on any load of its page.
type PageElement struct {
	Role string `json:"role"`
	Name string `json:"name"`
	// Context is the text of its row, or else its heading.
	Context string `json:"context,omitempty"`
}

// ElementOf reads the page's description of an element.
func ElementOf(described gjson.Result) PageElement {
	return PageElement{described.Get("role").Str, described.Get("name").Str, described.Get("context").Str}
}

// indexOfWord finds word where it is not a part of a longer one.
func indexOfWord(text, word string) int {
	joins := func(r rune) bool { return r < 0x2e80 && (unicode.IsLetter(r) || unicode.IsDigit(r)) } // CJK has no spaces.
	for from := 0; word != ""; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(word):])
		if !joins(before) && !joins(after) {
			return from
		}
	}
	return -1
}

// named returns the recorded values that text holds. A short one, such as a
// quantity, is there by chance as often as not, and must not pick another row.
func (v Values) named(text string) (recorded []string) {
	for value := range v {
		telling := len(value) >= 5 || len(value) >= 3 && strings.ContainsFunc(value, unicode.IsLetter)
		if telling && indexOfWord(text, value) >= 0 {
			recorded = append(recorded, value)
		}
	}
	return recorded
}

// in replaces the recorded values in text: the first one first, and of two there the longer.
func (v Values) in(text string) string {
	first, start := "", len(text)
	for _, value := range v.named(text) {
		if at := indexOfWord(text, value); at < start || at == start && len(value) > len(first) {
			first, start = value, at
		}
	}
	if first == "" {
		return text
	}
	return text[:start] + v[first] + v.in(text[start+len(first):])
}

// Wanted is the element that a step means with these values.
func (v Values) Wanted(recorded PageElement) PageElement {
	return PageElement{recorded.Role, v.in(recorded.Name), v.in(recorded.Context)}
}

// Pick returns the ref of the only one of its namesakes that is the recorded element.
func (v Values) Pick(recorded PageElement, namesakes []gjson.Result) (ref string, err error) {
	wanted, named := v.Wanted(recorded), v.named(recorded.Context)
	var same, alike []string
	for _, namesake := range namesakes {
		context := ElementOf(namesake).Context
		if context == wanted.Context {
			same = append(same, namesake.Get("ref").Str)
		} else if named != nil && !slices.ContainsFunc(named, func(value string) bool { return indexOfWord(context, v[value]) < 0 }) {
			// Another person's row has another address and total too.
			alike = append(alike, namesake.Get("ref").Str)
		}
	}
	if same == nil {
		same = alike
	}
	words := fmt.Sprintf("%s %.80q", wanted.Role, wanted.Name)
	if named != nil {
		slices.Sort(named)
		words += fmt.Sprintf(" beside %.80q", v.in(strings.Join(named, ", ")))
	} else if wanted.Context != "" {
		words += fmt.Sprintf(" in %.80q", wanted.Context)
	}
	switch len(same) {
	case 1:
		return same[0], nil
	case 0:
		return "", tools.Fail(tools.NotFound, "The page has no "+words+".", Mend)
	default:
		return "", tools.Fail(tools.Conflict, fmt.Sprintf("The page has %d of %s, and any could be meant.", len(same), words), Mend)
	}
}

// Mend is the hint for a step that no longer fits.
const Mend = "Check the page and the values. If the page has changed, let the agent do the job once more and save that."
