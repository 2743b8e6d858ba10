package catalog

import (
	"strings"
	"unicode"
)

// eachTerm visits the terms of a text: the stems of its words, which end also
// where the case changes. Chinese and Japanese have no spaces, so each
// character and each pair of neighbours is a term.
func eachTerm(text string, visit func(term string)) {
	letters := []rune(text[:min(len(text), maxText)])
	start := 0
	endWord := func(end, next int) {
		if word := strings.ToLower(string(letters[start:end])); word != "" && !isFiller(word) {
			visit(stem(word))
		}
		start = next
	}
	for i, letter := range letters {
		switch {
		case isUnspaced(letter):
			endWord(i, i+1)
			visit(string(letter))
			if i > 0 && isUnspaced(letters[i-1]) {
				visit(string(letters[i-1 : i+1]))
			}
		case !unicode.IsLetter(letter) && !unicode.IsDigit(letter) && !unicode.IsMark(letter):
			endWord(i, i+1)
		case i > start && startsWord(letters[i-1], letter, letters[i+1:]):
			endWord(i, i)
		}
	}
	endWord(len(letters), 0)
}

func isUnspaced(letter rune) bool {
	return letter >= 0x2E80 && unicode.In(letter, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// startsWord finds the joints of getURL and URLPath, and none in URLs.
func startsWord(before, letter rune, after []rune) bool {
	if !unicode.IsUpper(letter) {
		return false
	}
	return !unicode.IsUpper(before) || len(after) > 1 && unicode.IsLower(after[0]) && unicode.IsLower(after[1])
}

// isFiller knows words that are rare among tools, and would score high, but mean nothing.
func isFiller(word string) bool {
	switch word {
	case "a", "an", "the", "of", "to", "for", "in", "at", "by", "with", "from", "and", "or", "is", "are", "be", "it", "its", "s",
		"i", "me", "my", "we", "our", "you", "your", "their", "this", "that", "do", "does", "have", "has", "how", "what", "which":
		return true
	}
	return false
}

// stem takes the common endings off an English word, so that "creates",
// "created" and "creation" meet. What is left need not be a word.
func stem(word string) string {
	cut := func(endings ...string) {
		for _, ending := range endings {
			if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 3 {
				word = rest
				return
			}
		}
	}
	if !strings.HasSuffix(word, "ss") && !strings.HasSuffix(word, "us") {
		cut("s")
	}
	cut("ing", "ed", "ment", "ion", "ly", "ability", "able")
	if strings.HasSuffix(word, "script") && word != "script" {
		return word[:len(word)-2] + "b" // subscription, subscribe
	}
	cut("e")
	cut("y", "i")
	if n := len(word); n > 3 && word[n-1] == word[n-2] && word[n-1] >= 'a' && word[n-1] <= 'z' {
		word = word[:n-1]
	}
	return word
}
