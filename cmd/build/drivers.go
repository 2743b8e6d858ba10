package main

import (
	"fmt"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// drivers run on the sandbox's Node, and get its modules when they run. A launch names one by its output.
var drivers = []struct {
	source, output string
	// adjust sets what only this bundle needs, such as aliases. It may be nil.
	adjust func(*esbuild.BuildOptions)
}{
	{"./web/modules/code/script", "run-script.js", nil},
	{"./web/modules/code/check/driver", "check.js", nil},
	{"./web/modules/code/check/shipped", "typescript.js", adjustTypeScript},
	{"./web/modules/code/testing/vitest/driver", "runner-vitest.js", adjustVitest},
	{"./web/modules/code/testing/jest/driver", "runner-jest.js", adjustJest},
	{"./web/modules/code/testing/node/driver", "runner-node.js", adjustRunner},
	{"./web/modules/code/testing/mocha/driver", "runner-mocha.js", adjustRunner},
	{"./web/modules/code/testing/tape/driver", "runner-tape.js", adjustRunner},
	{"./web/modules/code/testing/ava/driver", "runner-ava.js", adjustAVA},
	{"./web/modules/code/frameworks/driver", "compilers.js", nil},
	{"./web/modules/code/testing/dom/jsdom", "dom-jsdom.js", adjustDOM},
	{"./web/modules/code/testing/dom/happy-dom", "dom-happy-dom.js", adjustDOM},
}

// driverStamp does for CommonJS what stampExport does for a module.
const driverStamp = `var tabkeelBuild="` + buildMark + `";` + "\n"

func bundleDrivers(files site) error {
	for _, driver := range drivers {
		options := bundling(esbuild.FormatCommonJS)
		options.EntryPoints, options.Platform = []string{driver.source}, esbuild.PlatformNode
		// Packages print and compare the names of their classes, and the sandbox's own import() finds nothing.
		options.KeepNames, options.Supported = true, map[string]bool{"dynamic-import": false}
		if driver.adjust != nil {
			driver.adjust(&options)
		}
		result := esbuild.Build(options)
		if len(result.Errors) > 0 {
			return fmt.Errorf("cannot bundle %s; the errors are above", driver.source)
		}
		files[driver.output] = append(result.OutputFiles[0].Contents, driverStamp...)
	}
	return nil
}

// adjustRunner lets packages ask where they are.
func adjustRunner(options *esbuild.BuildOptions) {
	options.Define = map[string]string{"import.meta.url": `"file:///node_modules/runner.js"`, "__dirname": `"/node_modules"`, "__filename": `"/node_modules/runner.js"`}
	options.Alias = map[string]string{}
	// Mocha loads this only to start other processes.
	options.External = []string{"*/parallel-buffered-runner.cjs"}
}
