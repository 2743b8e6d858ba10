package catalog

import (
	"slices"
	"strings"
)

// synonyms are the verbs that tools of any trade are named with, a group a line.
// The nouns of a trade are left to the model, which can search again.
const synonyms = `create add new make insert generate register open raise
get show view read fetch retrieve check
list show browse history
search find lookup query
update change edit modify set adjust
delete remove erase clear purge
cancel stop end terminate
send post publish submit
reply respond answer
book reserve schedule arrange
complete finish done resolve
merge combine join dedupe deduplicate
restore recover undo revert`

// sense ties a term to the word of the query that it stands for.
type sense struct {
	word   int
	weight float64
}

// parseQuery returns the terms to look for, and how many words they stand for.
func parseQuery(query string) (wanted map[string][]sense, count int) {
	var words []string
	eachTerm(query, func(term string) {
		if !slices.Contains(words, term) {
			words = append(words, term)
		}
	})
	wanted = map[string][]sense{}
	for word, term := range words {
		wanted[term] = append(wanted[term], sense{word, 1})
	}
	for line := range strings.Lines(synonyms) {
		var group []string
		eachTerm(line, func(term string) { group = append(group, term) })
		for _, term := range group {
			word := slices.Index(words, term)
			for _, other := range group {
				if word >= 0 && other != term {
					wanted[other] = append(wanted[other], sense{word, synonymWeight})
				}
			}
		}
	}
	return wanted, len(words)
}
