package files

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"strings"
	"sync"

	"tabkeel/tools"
	"tabkeel/tools/task"
	"tabkeel/vfs"
	"tabkeel/vfs/text"
)

const (
	keptExtracts     = 8
	keptExtractBytes = 32 << 20
)

// documentKind is "pdf", "docx" or "xlsx" if data is such a file, whatever its name.
func documentKind(data []byte) string {
	has := func(s string) bool { return bytes.Contains(data, []byte(s)) }
	if bytes.HasPrefix(bytes.TrimLeft(data[:min(len(data), 1024)], "\ufeff \t\r\n"), []byte("%PDF-")) {
		// A PDF may be all ASCII, and a text may begin like a PDF.
		if has(" obj") && has("endobj") || text.IsBinary(data) {
			return "pdf"
		}
	}
	if !bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		return ""
	}
	// Only the zip's directory counts, since it may hold a document uncompressed.
	if end := bytes.LastIndex(data, []byte("PK\x05\x06")); end >= 0 && end+20 <= len(data) {
		if start := int64(binary.LittleEndian.Uint32(data[end+16:])); start < int64(end) {
			data = data[start:]
		}
	}
	switch {
	case has("word/document"):
		return "docx"
	case has("xl/workbook"):
		return "xlsx"
	}
	return ""
}

// unreadableDocument says why a binary file that a user would call a document
// has no text to show. It is nil for any other file.
func unreadableDocument(path vfs.Path, data []byte) error {
	// Office's older container names its streams in UTF-16.
	hasStream := func(name string) bool {
		return bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) &&
			bytes.Contains(data, []byte(strings.Join(strings.Split(name, ""), "\x00")+"\x00\x00\x00"))
	}
	named := func(suffix string) bool { return strings.HasSuffix(strings.ToLower(path.Base()), suffix) }
	switch {
	case hasStream("EncryptedPackage"):
		return tools.Fail(tools.Failed, path.String()+" is encrypted with a password.", "Ask the user for a copy without one.")
	case hasStream("WordDocument"), hasStream("Workbook"), hasStream("Book"):
		return tools.Fail(tools.Failed, path.String()+" is in Office's old .doc or .xls format.", "Ask the user to save it as .docx or .xlsx.")
	case named(".pdf"), named(".docx"), named(".xlsx"):
		return tools.Fail(tools.Failed, path.String()+" is damaged, or not what its name says.", "Ask the user for another copy.")
	}
	return nil
}

// refuseDocument keeps the text that read extracts from being saved as the file.
func refuseDocument(path vfs.Path, data []byte) error {
	kind := documentKind(data)
	if kind == "" {
		return nil
	}
	return tools.Fail(tools.InvalidArguments,
		path.String()+" is a "+strings.ToUpper(kind)+" document. What read shows is extracted from it, and cannot be written back.",
		"Write the new text to another file.")
}

type extract struct {
	Text string `json:"text"`
	Note string `json:"note"`
	sum  [sha256.Size]byte
}

// extractor has the page parse documents, and keeps the last few by content so
// that paging parses once.
type extractor struct {
	run task.Run
	mu  sync.Mutex
	// kept has the newest first.
	kept []*extract
}

func (e *extractor) extract(ctx context.Context, call *tools.Call, path vfs.Path, kind string, data []byte) (*extract, error) {
	result := &extract{sum: sha256.Sum256(data)}
	if known := e.find(result.sum); known != nil {
		return known, nil
	}
	answer, err := e.run(ctx, call, "documents.js", map[string]any{"kind": kind, "path": path.String(), "data": data})
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(answer, result); err != nil {
		return nil, err
	}
	e.keep(result)
	return result, nil
}

func (e *extractor) find(sum [sha256.Size]byte) *extract {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, known := range e.kept {
		if known.sum == sum {
			return known
		}
	}
	return nil
}

func (e *extractor) keep(newest *extract) {
	e.mu.Lock()
	defer e.mu.Unlock()
	kept, size := []*extract{newest}, len(newest.Text)
	for _, older := range e.kept {
		if size += len(older.Text); size <= keptExtractBytes && len(kept) < keptExtracts {
			kept = append(kept, older)
		}
	}
	e.kept = kept
}
