// Package preview holds what esbuild.wasm makes of a web page, for the core to pass on.
package preview

// Problem is an error or a warning of a build. Line and Column count from 1, in characters.
type Problem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
}

// Page is an HTML file with all that it loads inside it.
type Page struct {
	// HTML is empty if there are errors.
	HTML string `json:"html"`
	// Map is the source map of bundle:///page.js, which holds the module scripts.
	Map      string    `json:"map"`
	Errors   []Problem `json:"errors"`
	Warnings []Problem `json:"warnings"`
}

// Served is a file that a page asked for.
type Served struct {
	Path string `json:"path"`
	// URL is a data URL.
	URL string `json:"url"`
}
