// Package bundle does the jobs of esbuild.wasm. It reads through package os, and writes nothing.
package bundle

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"tabkeel/vfs"
)

// Stores is the absolute path of a folder that holds a folder for each vfs.Store.
type Stores string

// Job is what a tool asks for. Op is "build", "transpile", "parse", "page" or "served".
type Job struct {
	Op    string
	Entry string
	// Units are the texts to transpile.
	Units []Unit
	// Paths are the files to parse.
	Paths []string
	// Address is what the page in Entry asks for.
	Address string
}

// Do does the Job in params.
func (s Stores) Do(params json.RawMessage, compilers Compilers) (any, error) {
	var job Job
	if err := json.Unmarshal(params, &job); err != nil {
		return nil, err
	}
	switch job.Op {
	case "build":
		return s.Build(job.Entry, compilers)
	case "transpile":
		return s.Transpile(job.Units)
	case "page":
		return s.Page(job.Entry, compilers)
	case "served":
		return s.Served(job.Entry, job.Address)
	case "parse":
		return s.Parse(job.Paths)
	}
	return nil, fmt.Errorf("esbuild has no job %q", job.Op)
}

func (s Stores) workspace() string { return path.Join(string(s), string(vfs.Workspace)) }

// absolute turns a tool's path into esbuild's.
func (s Stores) absolute(name string) (string, error) {
	parsed, err := vfs.ParsePath(name)
	return path.Join(string(s), string(parsed.Store), parsed.Name), err
}

// spelled turns a path that esbuild gives, relative to the workspace, into a tool's.
func spelled(name string) string {
	name, _, _ = strings.Cut(name, inlineSuffix)
	if outside, ok := strings.CutPrefix(name, "../"); ok {
		return strings.Replace(outside, "/", "://", 1)
	}
	return name
}
