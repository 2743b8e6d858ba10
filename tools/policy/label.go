package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// plainLetters are pairs of first and last letters that browsers neither map,
// drop nor combine in a host. The full tables of IDNA would not fit the core.
const plainLetters = "az09--__" + "àöøıĵľłňŋž" + "ơơưưșț\u1ea1\u1ef9" + // Latin
	"άίαρσώ" + "аџґґ" + "\u05d0\u05ea" + "\u0621\u063a\u0641\u064a" + // Greek, Cyrillic, Hebrew, Arabic
	"\u3041\u3096\u30a1\u30faーー" + "\u3400\u4db5\u4e00\u9fa5" + "\uac00\ud7a3" // kana, Han, Hangul

func isPlain(letter rune) bool {
	for pair := range slices.Chunk([]rune(plainLetters), 2) {
		if pair[0] <= letter && letter <= pair[1] {
			return true
		}
	}
	return false
}

// asciiLabel writes one label of a host as a browser does.
func asciiLabel(label string) (string, error) {
	var letters []rune
	for _, given := range label {
		// Browsers do not turn İ into i.
		letter := unicode.ToLower(given)
		if !isPlain(letter) || given == 'İ' {
			return "", fmt.Errorf("its host holds %q; write it in plain letters or in its xn-- form", given)
		}
		letters = append(letters, letter)
	}
	label = string(letters)
	ascii := len(label) == len(letters)
	switch {
	case label == "":
		return "", errors.New("its host is empty, or has an empty part")
	case strings.HasPrefix(label, "xn--") && (!ascii || strings.HasSuffix(label, "-")):
		return "", errors.New("its host is not a valid xn-- name")
	case ascii:
		return label, nil
	}
	return "xn--" + punycode(letters), nil
}

// punycode is the encoding of RFC 3492, whose parameters the numbers here are.
func punycode(letters []rune) string {
	const digits = "abcdefghijklmnopqrstuvwxyz0123456789"
	out := slices.DeleteFunc(slices.Clone(letters), func(letter rune) bool { return letter > unicode.MaxASCII })
	done := len(out)
	if done > 0 {
		out = append(out, '-')
	}
	next, delta, bias, damp := rune(128), 0, 72, 700
	for _, least := range slices.Compact(slices.Sorted(slices.Values(letters))) {
		if least < next {
			continue
		}
		delta += int(least-next) * (done + 1)
		for _, letter := range letters {
			if letter < least {
				delta++
			}
			if letter != least {
				continue
			}
			rest := delta
			for k := 36; ; k += 36 {
				threshold := min(max(k-bias, 1), 26)
				if rest < threshold {
					break
				}
				out = append(out, rune(digits[threshold+(rest-threshold)%(36-threshold)]))
				rest = (rest - threshold) / (36 - threshold)
			}
			out = append(out, rune(digits[rest]))
			done++
			delta /= damp
			delta += delta / done
			for bias = 0; delta > 455; bias += 36 {
				delta /= 35
			}
			bias += 36 * delta / (delta + 38)
			delta, damp = 0, 2
		}
		next, delta = least+1, delta+1
	}
	return string(out)
}
