package code

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func failing(messages ...string) testRun {
	file := testFile{Path: "a.test.js"}
	for i, message := range messages {
		file.Tests = append(file.Tests, testCase{Name: fmt.Sprint("case ", i), Status: "failed", Message: message, Place: "src/a.ts:3:14"})
	}
	return testRun{Files: []testFile{file}}
}

func TestReportCountsEveryFailureButStaysShort(t *testing.T) {
	long := strings.Repeat("é", 20_000)
	run := testRun{Files: []testFile{{Path: "good.test.js", Tests: []testCase{{Status: "passed"}}, Output: long}}}
	for i := range 200 {
		tests := []testCase{{Name: "adds", Status: "failed", Message: fmt.Sprint(i, long), Place: "a.ts:1:2"}}
		run.Files = append(run.Files, testFile{Path: "bad.test.js", Tests: tests, Output: "first " + long})
		run.NotRun = append(run.NotRun, notRun{File: fmt.Sprint(i), Reason: "No time."})
	}
	report := run.report("", false)
	whole, _ := json.Marshal(report)
	if report.Passed != 1 || report.Failed != 200 || report.Files != 201 || len(report.Text) > 25_000 || len(whole) > 30_000 || !utf8.ValidString(report.Text) {
		t.Errorf("got %d passed, %d failed and %d bytes", report.Passed, report.Failed, len(whole))
	}
	for _, want := range []string{"FAIL bad.test.js > adds\n  at a.ts:1:2\n", "more failures are not shown", "Output of bad.test.js:\nfirst"} {
		if !strings.Contains(report.Text, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	if last := report.NotRun[len(report.NotRun)-1]; last.Setting != "150 more" {
		t.Errorf("the rows that were left out are not counted: %+v", last)
	}
}

func TestReportShowsOneCauseOnce(t *testing.T) {
	report := failing(strings.Split(strings.Repeat("Error: same\nmore|", 76)+"Error: other", "|")...).report("", false)
	if report.Failed != 77 || strings.Count(report.Text, "Error: same") != 1 || !strings.Contains(report.Text, "66 more failed") || !strings.Contains(report.Text, "Error: other") {
		t.Error(report.Text)
	}
	if want := (testFailure{"src/a.ts", 3, 14, "case 0", "Error: same"}); report.Failures[0] != want {
		t.Errorf("got %+v", report.Failures[0])
	}
}

func TestReportNeverReadsAsAPassUnlessAllRan(t *testing.T) {
	passed := []testFile{{Path: "a.test.js", Tests: []testCase{{Status: "passed"}}}}
	for _, c := range []struct {
		run        testRun
		name, want string
	}{
		{testRun{Files: passed}, "", "1 passed, 0 failed, 0 skipped."},
		{testRun{Files: []testFile{{Path: "empty.test.js"}}}, "", "No test ran."},
		{testRun{Files: []testFile{{Tests: []testCase{{Status: "skipped"}}}}}, "", "No test ran."},
		{testRun{Files: []testFile{{}}}, "adds", `No test ran: none has "adds"`},
		{testRun{Files: passed, NotRun: []notRun{{Setting: "tsd"}}}, "", "Incomplete: 1 passed, 0 failed, 0 skipped. Not run, so the project's own verdict may differ: tsd."},
	} {
		if text := c.run.report(c.name, false).Text; !strings.HasPrefix(text, c.want) {
			t.Errorf("got %q, want %q", text, c.want)
		}
	}
}

func TestAHintSaysWhoseFaultItIs(t *testing.T) {
	report := failing("The sandbox lacks spawn.", "The sandbox lacks fork.", "TypeError: Failed to fetch").report("", false)
	if strings.Count(report.Text, "only a part of Node") != 1 || !strings.Contains(report.Text, "no network") || len(report.NotRun) != 3 {
		t.Errorf("%+v", report)
	}
	for message, install := range map[string]bool{
		"Cannot find package 'chai' imported from /a.js": true,
		"Cannot find module '@a/b'":                      true,
		"Cannot find module './sum'":                     false,
		`Failed to resolve import "@/sum"`:               false,
		"expected 1 to be 2":                             false,
		"document is not defined":                        false,
	} {
		if text := failing(message).report("", false).Text; strings.Contains(text, "call install") != install || strings.Contains(text, "Not every") {
			t.Error(text)
		}
	}
}
