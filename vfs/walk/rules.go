package walk

// Rules are patterns in the syntax of .gitignore, for a caller that walks by
// itself. The zero value matches nothing.
type Rules struct{ ignores *ignores }

// With adds the lines of a file whose folder is depth levels down. They come before those so far.
func (r Rules) With(depth int, source string) Rules { return Rules{r.ignores.with(depth, source)} }

// Match reports whether the rules match a path, given that they match none of its parents.
func (r Rules) Match(parts []string, folder bool) bool { return r.ignores.match(parts, folder) }
