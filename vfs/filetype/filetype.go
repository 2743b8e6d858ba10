// Package filetype tells what kind of file something is, by its content or by its name.
package filetype

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"tabkeel/vfs/text"
)

// The kinds of document whose text can be extracted.
const (
	PDF  = "pdf"
	DOCX = "docx"
	XLSX = "xlsx"
)

const pdfStart = "%PDF-"

// Download says how to know a kind of document in a server's answer.
type Download struct {
	Kind      string `json:"kind"`
	MediaType string `json:"mediaType"`
	// Start is for a kind that is often served as a plain download.
	Start string `json:"start,omitempty"`
}

// Downloads has a row for each kind of document.
var Downloads = []Download{
	{PDF, "application/pdf", pdfStart},
	{DOCX, "application/vnd.openxmlformats-officedocument.wordprocessingml.document", ""},
	{XLSX, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", ""},
}

// Document is PDF, DOCX or XLSX if data is such a file, and otherwise "".
func Document(data []byte) string {
	has := func(s string) bool { return bytes.Contains(data, []byte(s)) }
	if bytes.HasPrefix(bytes.TrimLeft(data[:min(len(data), 1024)], "\ufeff \t\r\n"), []byte(pdfStart)) {
		// A PDF may be all ASCII, and a text may begin like a PDF.
		if has(" obj") && has("endobj") || text.IsBinary(data) {
			return PDF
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
		return DOCX
	case has("xl/workbook"):
		return XLSX
	}
	return ""
}

// EncryptedOffice reports a Word or Excel file that needs a password.
func EncryptedOffice(data []byte) bool { return hasStream(data, "EncryptedPackage") }

// OldOffice reports a .doc or an .xls.
func OldOffice(data []byte) bool {
	return hasStream(data, "WordDocument") || hasStream(data, "Workbook") || hasStream(data, "Book")
}

// hasStream looks into Office's older container, which names its streams in UTF-16.
func hasStream(data []byte, name string) bool {
	return bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")) &&
		bytes.Contains(data, []byte(strings.Join(strings.Split(name, ""), "\x00")+"\x00\x00\x00"))
}

// Picture is the media type of a picture that model vendors take, and otherwise "".
// It goes by content: a vendor refuses a whole request over a type that is stated wrongly.
func Picture(data []byte) string {
	head := string(data[:min(len(data), 12)])
	isText := func() bool { return !text.IsBinary(data) && utf8.Valid(data) }
	switch {
	case strings.HasPrefix(head, "\x89PNG\r\n\x1a\n"):
		return "image/png"
	case strings.HasPrefix(head, "\xff\xd8\xff"):
		return "image/jpeg"
	case (strings.HasPrefix(head, "GIF87a") || strings.HasPrefix(head, "GIF89a")) && !isText():
		return "image/gif"
	case strings.HasPrefix(head, "RIFF") && strings.HasSuffix(head, "WEBP") && !isText():
		return "image/webp"
	}
	return ""
}
