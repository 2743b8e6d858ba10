//go:build js && wasm

package browser

// These tests need a browser: web/e2e/backends.spec.ts runs them in a Worker
// whose global "disk" is the handle of a real folder.

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"strings"
	"syscall/js"
	"testing"
)

// script runs the body of a JavaScript function, which sees arg as "arg".
func script(body string, arg any) js.Value {
	return Self().Get("Function").New("arg", body).Invoke(arg)
}

// replace sets a property of a JavaScript object until the test ends. The
// expression sees the former value as "old".
func replace(t *testing.T, object, property, expression string) {
	restore := script(`const target = `+object+`, old = target[arg];
		const before = Object.getOwnPropertyDescriptor(target, arg);
		Object.defineProperty(target, arg, {configurable: true, value: `+expression+`});
		return () => before ? Object.defineProperty(target, arg, before) : delete target[arg];`, property)
	t.Cleanup(func() { restore.Invoke() })
}

func rejecting(name string) string {
	return `() => Promise.reject(new DOMException("staged by the test", "` + name + `"))`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantError(t *testing.T, err, kind error, words string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
		t.Errorf("error = %v; want %v, saying %q", err, kind, words)
	}
}

func uniqueName() string { return Self().Get("crypto").Call("randomUUID").String() }

func diskRoot() js.Value { return Self().Get("disk") }

func opfsRoot() js.Value { return must(wait(Self().Get("navigator").Get("storage"), "getDirectory")) }

func emptyHandle(root js.Value) js.Value { return must(subfolder(root, uniqueName(), true)) }

// onBoth runs a test in an empty folder of OPFS, and in one on disk.
func onBoth(t *testing.T, test func(*testing.T, *Folder)) {
	t.Run("opfs", func(t *testing.T) { test(t, NewFolder(emptyHandle(opfsRoot()))) })
	t.Run("disk", func(t *testing.T) { test(t, NewFolder(emptyHandle(diskRoot()))) })
}

type tree map[string]string

func (files tree) write(t *testing.T, f *Folder) {
	t.Helper()
	for name, content := range files {
		check(t, f.MkdirAll(path.Dir(name), 0o777))
		check(t, f.WriteFile(name, []byte(content), 0o666))
	}
}

func (files tree) expect(t *testing.T, f *Folder) {
	t.Helper()
	got := tree{}
	check(t, fs.WalkDir(f, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got[name] = string(must(f.ReadFile(name)))
		}
		return err
	}))
	if !maps.Equal(got, files) {
		t.Errorf("files = %q; want %q", got, files)
	}
}
