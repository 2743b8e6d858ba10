package code

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestReportCountsEveryFailureButStaysShort(t *testing.T) {
	long := strings.Repeat("é", 20_000)
	files := []testFile{{Path: "good.test.js", Tests: []testCase{{Status: "passed"}}, Output: long}}
	for range 200 {
		tests := []testCase{{Name: "adds", Status: "failed", Error: &testFault{Message: long, Place: "a.ts:1:2"}}}
		files = append(files, testFile{Path: "bad.test.js", Tests: tests, Output: "first " + long})
	}
	report := reportTests(files)
	if report.Passed != 1 || report.Failed != 200 || len(report.Text) > 25_000 || !utf8.ValidString(report.Text) {
		t.Errorf("got %d passed, %d failed and %d bytes", report.Passed, report.Failed, len(report.Text))
	}
	for _, want := range []string{"FAIL bad.test.js > adds\n  at a.ts:1:2\n", "more failures are not shown", "Output of bad.test.js:\nfirst"} {
		if !strings.Contains(report.Text, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
}

func TestReportNeverCallsNothingASuccess(t *testing.T) {
	if report := reportTests([]testFile{{Path: "empty.test.js"}}); report.Failed != 1 {
		t.Errorf("a file with no tests: %+v", report)
	}
	report := reportTests([]testFile{{Path: "a.test.js", Tests: []testCase{{Status: "skipped"}}}})
	if report.Passed != 0 || !strings.Contains(report.Text, "No test ran") {
		t.Errorf("only skipped tests: %+v", report)
	}
}
