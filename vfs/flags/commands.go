package flags

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"tabkeel/vfs/diff"
)

type danger struct {
	// word is in every match, so most text never meets the pattern.
	word    string
	pattern *regexp.Regexp
	effect  string
}

var dangers = sync.OnceValue(func() []danger {
	const (
		words = `(?:[^\s;&|]+\s+)*`
		root  = `["']?(?:/|~|\$\{?home\}?|/(?:bin|boot|dev|etc|home|lib|opt|root|usr|users|var))["']?/?\*?["']?(?:[\s;&|)]|$)`
		shell = `(?:sudo\s+(?:-\S+\s+)*)?(?:\S*/)?(?:env\s+)?(?:ba|z|da|k|fi)?sh\b`
	)
	list := []struct{ word, pattern, effect string }{
		{"rm", `\brm\s+` + words + `(?:-[a-z]*r[a-z]*|--recursive)\s+` + words + root, "deletes a system or home folder"},
		{"ch", `\bch(?:mod|own)\s+` + words + `(?:-r|--recursive)\s+` + words + root, "changes the permissions of a system or home folder"},
		{"sh", `\b(?:curl|wget)\s[^\n;]*[^|]\|\s*` + shell, "runs a downloaded script"},
		{"sh", `\b(?:ba|z)?sh\s+(?:-\S+\s+)*["']?[<$]\(\s*(?:curl|wget)\s`, "runs a downloaded script"},
		{"eval", `\beval\s+["']?\$\(\s*(?:curl|wget)\s`, "runs a downloaded script"},
		{"|", `\b(?:iwr|irm|invoke-webrequest|invoke-restmethod)\s[^\n]*\|\s*(?:iex|invoke-expression)\b`, "runs a downloaded script"},
		{"base64", `\bbase64\s+(?:-d|--decode)[^\n|]*\|\s*` + shell, "runs a hidden script"},
		{"mkfs", `\bmkfs(?:\.\w+)?\s+` + words + `/dev/`, "erases a disk"},
		{"/dev/", `(?:\bof=|>\s*)/dev/(?:[shv]d[a-z]|nvme|r?disk|mmcblk)`, "overwrites a disk"},
		{":\\", `\b(?:rd|rmdir|del|remove-item)\s+` + words + `["']?[a-z]:\\\*?["']?(?:\s|$)`, "deletes a whole drive"},
		{":|:", `:\(\)\s*\{\s*:\|:\s*&\s*\}`, "starts processes without end"},
		{"/dev/tcp/", `sh\s+-i\b[^\n]*/dev/tcp/`, "opens a shell to another machine"},
	}
	compiled := make([]danger, len(list))
	for i, entry := range list {
		compiled[i] = danger{entry.word, regexp.MustCompile(entry.pattern), entry.effect}
	}
	return compiled
})

var continuations = strings.NewReplacer("\\\r\n", " ", "\\\n", " ")

// Commands says what each dangerous shell command in text would do. It catches
// the well-known forms, not a command that is written to hide.
func Commands(text string) []string {
	var found []string
	for line := range strings.Lines(strings.ToLower(continuations.Replace(text))) {
		for _, d := range dangers() {
			if strings.Contains(line, d.word) && !slices.Contains(found, d.effect) && d.pattern.MatchString(line) {
				found = append(found, d.effect)
			}
		}
	}
	return found
}

// AddedCommands names the dangerous commands that hunks add or alter.
func AddedCommands(hunks []diff.Hunk, yield func()) (found []string) {
	for _, h := range hunks {
		command, added := []string{}, false
		for i, line := range h.Lines {
			yield()
			if line[0] != '-' {
				command, added = append(command, line[1:]), added || line[0] == '+'
			}
			// A command may go on over several lines, of which only one is new.
			if (line[0] == '-' || strings.HasSuffix(line, `\`)) && i < len(h.Lines)-1 {
				continue
			}
			if added {
				for _, effect := range Commands(strings.Join(command, "\n")) {
					if flag := "Adds a command that " + effect + "."; !slices.Contains(found, flag) {
						found = append(found, flag)
					}
				}
			}
			command, added = command[:0], false
		}
	}
	return found
}
