package code

import "strings"

const (
	maxTypeErrors = 50
	// maxTypeMessage is in bytes. The compiler can spell out a type over many screens.
	maxTypeMessage = 1000
)

// checked is what the compiler's sandbox gives.
type checked struct {
	Errors              []typeError
	Files               []string
	Version             string
	Blocked, Components bool
}

type typeError struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Code    int    `json:"code"`
	Message string `json:"message"`
}

type checkReport struct {
	Errors []typeError `json:"errors"`
	Total  int         `json:"total"`
	// Elsewhere counts the project's errors outside the path.
	Elsewhere int    `json:"elsewhere,omitempty"`
	Files     int    `json:"files"`
	Version   string `json:"version"`
	Hint      string `json:"hint,omitempty"`
}

// reportTypes keeps the errors in scope, a file or a folder, and says what the compiler did not judge.
func reportTypes(found checked, scope string) checkReport {
	inScope := func(file string) bool { return scope == "." || strings.HasPrefix(file+"/", scope+"/") }
	report := checkReport{Errors: []typeError{}, Version: found.Version}
	for _, file := range found.Files {
		if inScope(file) {
			report.Files++
		}
	}
	lacksPackage := false
	for _, fault := range found.Errors {
		if !inScope(fault.File) && !found.Blocked && !strings.HasSuffix(fault.File, ".json") {
			report.Elsewhere++
			continue
		}
		if report.Total++; report.Total > maxTypeErrors {
			continue
		}
		if len(fault.Message) > maxTypeMessage {
			fault.Message = strings.ToValidUTF8(fault.Message[:maxTypeMessage], "") + "…"
		}
		lacksPackage = lacksPackage || namesPackage(fault)
		report.Errors = append(report.Errors, fault)
	}
	var hints []string
	if found.Blocked {
		hints = append(hints, "Types are not checked until these errors are gone.")
	}
	if lacksPackage {
		hints = append(hints, "If a package or its types are not installed, call install.")
	}
	if found.Components {
		hints = append(hints, "Vue and Svelte files were not checked; build finds their syntax errors.")
	}
	report.Hint = strings.Join(hints, " ")
	return report
}

// namesPackage reports whether an error is one that a missing package causes.
func namesPackage(fault typeError) bool {
	const missingModule, missingTypes, missingJSXRuntime = 2307, 2688, 2875
	return fault.Code == missingTypes || fault.Code == missingJSXRuntime || strings.Contains(fault.Message, "npm i --save-dev") ||
		fault.Code == missingModule && !strings.Contains(fault.Message, " '.")
}
