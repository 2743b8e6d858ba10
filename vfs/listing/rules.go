package listing

import (
	"strings"

	"tabkeel/vfs/checkout"
)

// Rules are patterns in the syntax of .gitignore. The zero value matches nothing.
type Rules struct {
	ignores  *ignores
	checkout *checkout.Checkout
}

// RulesOf gives the rules that hold in a checkout before any .gitignore. The
// file tools and the git tools both start from here.
func RulesOf(c *checkout.Checkout) Rules { return Rules{checkout: c}.With(0, c.Excludes) }

// With adds the lines of a file whose folder is depth levels down. They come before those so far.
func (r Rules) With(depth int, source string) Rules {
	if r.checkout.Key("A") != "A" { // Names come in lower case.
		source = strings.ReplaceAll(source, "[:upper:]", "[:lower:]")
	}
	r.ignores = r.ignores.with(depth, r.checkout.Key(source))
	return r
}

// Match reports whether the rules match a path, given that they match none of
// its parents. Each part is in the form of the checkout's Key.
func (r Rules) Match(parts []string, folder bool) bool { return r.ignores.match(parts, folder) }
