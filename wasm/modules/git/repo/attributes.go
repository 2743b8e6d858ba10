package repo

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // Git's names for objects are SHA-1.
	"fmt"
	"maps"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"

	"tabkeel/vfs/gitindex"
	"tabkeel/vfs/listing"
)

// The values of "name" and "-name". That of "!name" is "", as if it had never been set.
const attributeSet, attributeUnset = "\x00set", "\x00unset"

type attributeRule struct {
	pattern listing.Rules
	macro   string
	words   []string
}

// attributeFiles are the files that were read so far, by path.
type attributeFiles struct {
	mu    sync.Mutex
	rules map[string][]attributeRule
}

func (r *Repo) attributeRules(file string, depth int) ([]attributeRule, error) {
	r.attributes.mu.Lock()
	defer r.attributes.mu.Unlock()
	if rules, ok := r.attributes.rules[file]; ok {
		return rules, nil
	}
	source, err := r.optionalText(file)
	if err != nil {
		return nil, err
	}
	var rules []attributeRule
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		words := strings.Fields(line)
		if quoted, err := strconv.QuotedPrefix(line); err == nil && line[0] == '"' {
			pattern, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it.
			words = append([]string{pattern}, strings.Fields(line[len(quoted):])...)
		}
		if len(words) < 2 {
			continue
		}
		if macro, ok := strings.CutPrefix(words[0], "[attr]"); !ok {
			rules = append(rules, attributeRule{pattern: listing.Rules{}.With(depth, r.Key(words[0])), words: words[1:]})
		} else if depth == 0 {
			rules = append(rules, attributeRule{macro: macro, words: words[1:]})
		}
	}
	if r.attributes.rules == nil {
		r.attributes.rules = map[string][]attributeRule{}
	}
	r.attributes.rules[file] = rules
	return rules, nil
}

func (r *Repo) attributesOf(name string) (map[string]string, error) {
	parts := strings.Split(name, "/")
	var all []attributeRule
	for depth := range len(parts) + 1 {
		file, level := ".git/info/attributes", 0
		if depth < len(parts) {
			file, level = path.Join(path.Join(parts[:depth]...), ".gitattributes"), depth
		}
		rules, err := r.attributeRules(file, level)
		if err != nil {
			return nil, err
		}
		all = append(all, rules...)
	}
	macros := map[string][]string{"binary": {"-diff", "-text"}}
	for _, rule := range all {
		if rule.macro != "" {
			macros[rule.macro] = rule.words
		}
	}
	values, folded := map[string]string{}, strings.Split(r.Key(name), "/")
	for _, rule := range all {
		if rule.pattern.Match(folded, false) {
			assign(values, rule.words, maps.Clone(macros))
		}
	}
	return values, nil
}

// assign uses each macro up, so that one that names itself ends.
func assign(values map[string]string, words []string, macros map[string][]string) {
	for _, word := range words {
		switch key, value, valued := strings.Cut(word, "="); {
		case word[0] == '-':
			values[word[1:]] = attributeUnset
		case word[0] == '!':
			delete(values, word[1:])
		case valued:
			values[key] = value
		default:
			values[key] = attributeSet
			expansion := macros[key]
			delete(macros, key)
			assign(values, expansion, macros)
		}
	}
}

// FilterError reports a file that git converts in a way that is not supported here, such as LFS.
type FilterError struct{ Path, Attribute string }

func (e *FilterError) Error() string {
	return fmt.Sprintf("%s has the attribute %s, which the git tools do not support", e.Path, e.Attribute)
}

// Clean turns a file on disk into what git would store, or fails with a
// *FilterError. entry is the file's in the index, or nil.
func (r *Repo) Clean(name string, data []byte, entry *gitindex.Entry) ([]byte, error) {
	values, err := r.attributesOf(name)
	if err != nil {
		return nil, err
	}
	for _, key := range []string{"filter", "working-tree-encoding", "ident"} {
		if value := values[key]; value != "" && value != attributeUnset {
			return nil, &FilterError{name, strings.TrimSuffix(key+"="+value, "="+attributeSet)}
		}
	}
	mode := values["text"]
	if mode == "" {
		mode = values["crlf"]
	}
	if mode == attributeUnset || !bytes.Contains(data, []byte("\r\n")) {
		return data, nil
	}
	converted := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	if mode == attributeSet || mode == "input" || mode == "" && (values["eol"] == "lf" || values["eol"] == "crlf") {
		return converted, nil
	}
	auto := mode == "auto" || r.Settings.On("core.autocrlf")
	if looksBinary(data) || !auto && (entry == nil || r.core("autocrlf") != "") {
		return data, nil
	}
	if entry == nil || entry.IntentToAdd() {
		if auto {
			return converted, nil
		}
		return data, nil
	}
	stored, err := r.Blob(versionOf(entry).Hash)
	if err != nil || bytes.Contains(stored, []byte("\r\n")) && !looksBinary(stored) {
		return data, err
	}
	// Git for Windows sets autocrlf where no page can see it. The index gives it away: it has the size on disk.
	if lines := bytes.Count(stored, []byte("\n")); auto || lines > 0 && int(entry.Size()) == len(stored)+lines {
		return converted, nil
	}
	return data, nil
}

// looksBinary is the test by which git leaves line ends alone.
func looksBinary(data []byte) bool {
	printable, other := 0, 0
	for i, c := range bytes.TrimSuffix(data, []byte("\x1a")) {
		switch {
		case c == 0, c == '\r' && !bytes.HasPrefix(data[i+1:], []byte("\n")):
			return true
		case c == '\r', c == '\n':
		case c == 127, c < ' ' && strings.IndexByte("\b\t\x1b\f", c) < 0:
			other++
		default:
			printable++
		}
	}
	return printable>>7 < other
}

// blobHash spares the cost of go-git's collision check, which only matters to what is stored.
func blobHash(data []byte) plumbing.Hash {
	sum := sha1.New() //nolint:gosec // See the import.
	sum.Write([]byte("blob " + strconv.Itoa(len(data)) + "\x00"))
	sum.Write(data)
	return plumbing.Hash(sum.Sum(nil))
}
