package files

import (
	"regexp"
	"strings"
)

var regexSigns = regexp.MustCompile(`\||\\[bdswBDSW.(\[]|[.)\]][*+?{]|\[.+\]|\(\?|^\^|\$$`)

// regexHint says why a query that matched nothing may have been misread, or is "".
func regexHint(query string, regex bool) string {
	switch {
	case !regex && regexSigns.MatchString(query):
		return "The query was taken as literal text. If it is a pattern, set regex to true."
	case regex && strings.Contains(query, `\|`):
		return `In a regex, \| is a literal bar. Write a|b for either.`
	}
	return ""
}
