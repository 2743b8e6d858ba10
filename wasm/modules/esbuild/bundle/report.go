package bundle

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"

	"tabkeel/tools/code/preview"
)

const (
	maxErrors   = 20
	maxWarnings = 10
	// A message may quote a token, which may be as long as its file.
	maxMessageRunes = 400
)

// Problem is an error or a warning.
type Problem = preview.Problem

// Report holds the first problems, and counts the rest.
type Report struct {
	Errors   []Problem `json:"errors"`
	Warnings []Problem `json:"warnings,omitempty"`
	Omitted  int       `json:"omitted,omitempty"`
}

func (s Stores) report(errors, warnings []api.Message) Report {
	report := Report{Errors: s.problems(errors, maxErrors), Warnings: s.problems(warnings, maxWarnings)}
	report.Omitted = len(errors) + len(warnings) - len(report.Errors) - len(report.Warnings)
	return report
}

func (s Stores) problems(messages []api.Message, limit int) []Problem {
	problems := []Problem{}
	for _, message := range messages[:min(limit, len(messages))] {
		problem := Problem{Message: strings.ReplaceAll(explained(message.Text), s.workspace()+"/", "")}
		if runes := []rune(problem.Message); len(runes) > maxMessageRunes {
			problem.Message = string(runes[:maxMessageRunes]) + "…"
		}
		if given, compiled := message.Detail.(Problem); compiled {
			problem.File, problem.Line, problem.Column = given.File, given.Line, given.Column
		} else if at := message.Location; at != nil {
			// esbuild counts bytes.
			before := at.LineText[:min(at.Column, len(at.LineText))]
			problem.File, problem.Line, problem.Column = spelled(at.File), at.Line, utf8.RuneCountInString(before)+1
		}
		problems = append(problems, problem)
	}
	return problems
}

// explained adds the likely cause. esbuild's own notes advise options that no tool has.
func explained(message string) string {
	quoted, ok := strings.CutPrefix(message, "Could not resolve ")
	name, err := strconv.Unquote(quoted)
	first, _, _ := strings.Cut(name, "/")
	switch {
	case strings.HasSuffix(message, `"\x00"`):
		return message + ": the file is binary, or UTF-16 with no BOM. Save it as UTF-8."
	case !ok || err != nil:
		return message
	case strings.HasPrefix(name, "node:") || slices.Contains(nodeModules(), first):
		return message + ": the sandbox does not have this module of Node."
	case first == "" || first == "." || first == "..":
		return message + ": there is no such file, or it is protected."
	}
	return message + ": no package in node_modules exports it, and no tsconfig path leads to it."
}
