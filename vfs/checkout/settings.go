package checkout

import (
	"slices"
	"strings"
)

// Settings are the values of a config file of git's, by names such as "core.ignorecase".
// Sections and keys are in lower case. go-git's reader would bring encoding/gob and math/big into the core.
type Settings map[string]string

// On reports whether a setting is true.
func (s Settings) On(name string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(s[name]))
}

// parseSettings reads the syntax of git-config(1), and returns false at a mistake.
func parseSettings(source string, found func(key, value string)) bool {
	section, rest := "", strings.ReplaceAll(source, "\r\n", "\n")+"\n"
	for {
		ok := true
		switch rest = strings.TrimLeft(rest, " \t\r\n"); {
		case rest == "":
			return true
		case rest[0] == '#' || rest[0] == ';':
			_, rest, _ = strings.Cut(rest, "\n")
		case rest[0] == '[':
			section, rest, ok = cutSection(rest[1:])
		default:
			var key string
			key, rest = cutName(rest)
			value := "true" // What a key alone means.
			if rest = strings.TrimLeft(rest, " \t"); rest[0] == '=' {
				value, rest, ok = cutValue(rest[1:])
			} else {
				ok = rest[0] == '\n'
			}
			if ok = ok && key != ""; ok {
				found(section+"."+key, value)
			}
		}
		if !ok {
			return false
		}
	}
}

func cutName(s string) (name, rest string) {
	rest = strings.TrimLeft(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.")
	return strings.ToLower(s[:len(s)-len(rest)]), rest
}

// cutSection reads `name]` or `name "subsection"]`.
func cutSection(s string) (section, rest string, ok bool) {
	section, rest = cutName(s)
	if quoted, found := strings.CutPrefix(strings.TrimLeft(rest, " \t"), `"`); found {
		name, i := []byte(section+"."), 0
		for ; quoted[i] != '"' && quoted[i] != '\n'; i++ {
			if quoted[i] == '\\' && quoted[i+1] != '\n' {
				i++
			}
			name = append(name, quoted[i])
		}
		section, rest = string(name), strings.TrimPrefix(quoted[i:], `"`)
	}
	rest, ok = strings.CutPrefix(rest, "]")
	return section, rest, ok
}

// cutValue reads to the end of a line that no backslash continues.
func cutValue(s string) (value, rest string, ok bool) {
	var out []byte
	quoted, kept := false, 0 // kept leaves out the blanks at the end.
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '\n', !quoted && (c == '#' || c == ';'):
			_, rest, _ = strings.Cut(s[i:], "\n")
			return string(out[:kept]), rest, !quoted
		case !quoted && (c == ' ' || c == '\t'):
			if len(out) > 0 {
				out = append(out, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c != '\\':
			out = append(out, c)
		default:
			i++
			if at := strings.IndexByte(`nbt"\`, s[i]); at >= 0 {
				out = append(out, "\n\b\t\"\\"[at])
			} else if s[i] != '\n' {
				return "", "", false
			}
		}
		kept = len(out)
	}
	return string(out[:kept]), "", !quoted
}
