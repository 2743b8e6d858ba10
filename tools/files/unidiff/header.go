package unidiff

import (
	"strconv"
	"strings"
	"time"
)

const noFile = "/dev/null"

// gitHeader reads "diff --git" and the lines that describe its file.
func (p *parser) gitHeader() error {
	var file File
	file.Old, file.New = gitNames(strings.TrimPrefix(p.line(0), "diff --git "))
	named := file.Old != ""
	for p.at++; p.at < len(p.lines); p.at++ {
		known, err := p.gitField(&file)
		if err != nil {
			return err
		}
		if !known {
			break
		}
	}
	if p.atNames() {
		plain := p.names()
		if file.Kind == Modify {
			file.Kind = plain.Kind
		}
		if !named && file.Kind != Rename && file.Kind != Copy {
			file.Old, file.New = plain.Old, plain.New
		}
	}
	return p.add(file)
}

func (p *parser) gitField(file *File) (known bool, err error) {
	line := p.line(0)
	field := func(name string) bool {
		rest, ok := strings.CutPrefix(line, name+" ")
		if ok {
			line = rest
		}
		return ok
	}
	switch {
	case field("rename from"):
		file.Kind, file.Old = Rename, unquote(line)
		return true, nil
	case field("copy from"):
		file.Kind, file.Old = Copy, unquote(line)
		return true, nil
	case field("rename to"), field("copy to"):
		file.New = unquote(line)
		return true, nil
	case field("new file mode"):
		file.Kind, file.ModeChanged = Create, line == "100755"
	case field("deleted file mode"):
		file.Kind = Delete
	case field("old mode"), field("new mode"):
		file.ModeChanged = true
	case field("index"), field("similarity index"), field("dissimilarity index"):
	case isBinaryNotice(line):
		return false, p.fail("changes to binary files cannot be applied")
	default:
		return false, nil
	}
	if mode := line[strings.LastIndexByte(line, ' ')+1:]; mode == "120000" || mode == "160000" {
		return false, p.fail("symbolic links and submodules cannot be changed")
	}
	return true, nil
}

func (p *parser) plainHeader() error { return p.add(p.names()) }

func (p *parser) add(file File) error {
	if file.Old == "" || file.New == "" || file.Old == noFile {
		return p.fail("the header before this line does not name its file")
	}
	p.files = append(p.files, file)
	return nil
}

// names reads the "---" and "+++" lines.
func (p *parser) names() File {
	before, wasAbsent := stampedName(p.line(0)[4:])
	after, isAbsent := stampedName(p.line(1)[4:])
	// `diff -N` dates an absent file to 1970, but so do some archives a real one.
	wasAbsent = before == noFile || wasAbsent && strings.HasPrefix(p.line(2), "@@ -0,0 ")
	isAbsent = after == noFile || isAbsent && strings.Contains(p.line(2), " +0,0 @@")
	p.at += 2

	file := File{Old: before, New: after}
	switch {
	case before == noFile:
		file.New = strings.TrimPrefix(after, "b/")
		file.Old = file.New
	case after == noFile:
		file.Old = strings.TrimPrefix(before, "a/")
		file.New = file.Old
	case strings.HasPrefix(before, "a/") && strings.HasPrefix(after, "b/"):
		file.Old, file.New = before[2:], after[2:]
	case wasAbsent || isAbsent:
		if name, ok := SharedName(before, after); ok {
			file.Old, file.New = name, name
		}
	}
	if wasAbsent {
		file.Kind = Create
	} else if isAbsent {
		file.Kind = Delete
	}
	return file
}

func stampedName(field string) (name string, atEpoch bool) {
	name, stamp, _ := strings.Cut(field, "\t")
	when, err := time.Parse("2006-01-02 15:04:05 -0700", stamp)
	return unquote(strings.TrimSpace(name)), err == nil && when.Unix() == 0
}

// SharedName returns what two paths have in common below their first folders, as
// in a diff of two trees.
func SharedName(before, after string) (string, bool) {
	_, a, _ := strings.Cut(before, "/")
	_, b, _ := strings.Cut(after, "/")
	return a, a != "" && a == b
}

// gitNames splits "a/x b/x". Names may hold spaces, but both halves are as long
// as each other unless the file is renamed, and then later lines name it.
func gitNames(pair string) (before, after string) {
	middle := len(pair) / 2
	if len(pair)%2 == 0 || pair[middle] != ' ' {
		return "", ""
	}
	before, after = unquote(pair[:middle]), unquote(pair[middle+1:])
	if before == after {
		return before, after
	}
	if name, ok := SharedName(before, after); ok {
		return name, name
	}
	return "", ""
}

// unquote undoes git's quoting, which is C's. Go's covers it.
func unquote(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}
