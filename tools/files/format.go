package files

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"tabkeel/tools"
	"tabkeel/vfs"
	"tabkeel/vfs/listing"
	"tabkeel/vfs/text"
)

// promisedFormat is the binary format that a file's name stands for, such as
// "DOCX", or "" if text may have that name.
func promisedFormat(file vfs.Path) string {
	switch extension := strings.ToLower(path.Ext(file.Name)); {
	case slices.Contains([]string{".a", ".o", ".so", ".br", ".bin", ".node", ".class"}, extension):
		return "" // These also end the names of text files: config.node, example.com.br.
	case slices.Contains([]string{"dockerfile", "containerfile", "makefile", ".env"}, strings.TrimSuffix(strings.ToLower(file.Base()), extension)):
		return "" // In Dockerfile.wasm the ending names a target.
	case listing.BinaryName(extension),
		slices.Contains([]string{".docm", ".dotx", ".xlsm", ".xlsb", ".xltx", ".pptm", ".ppsx", ".potx", ".odg", ".vsdx", ".mobi", ".heif"}, extension):
		return strings.ToUpper(extension[1:])
	}
	return ""
}

// refuseFalseName keeps text from being saved under a name that promises
// another format. Only a PDF can be written out as text.
func refuseFalseName(file vfs.Path, content string) error {
	format := promisedFormat(file)
	if format == "" || format == "PDF" && documentKind([]byte(content)) == "pdf" {
		return nil
	}
	instead := ".md, .html or .txt"
	switch format {
	case "XLS", "XLSX", "XLSM", "XLSB", "ODS", "PARQUET":
		instead = ".csv"
	case "PNG", "JPG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "ICO":
		instead = ".svg"
	}
	return tools.Fail(tools.InvalidArguments,
		fmt.Sprintf("%s is the name of a binary format. Text saved under it would not be a real %s file.", file, format),
		fmt.Sprintf("Nothing changed. Use a name that ends in %s and tell the user, or make the real bytes with code.", instead))
}

// refuseFalseRename is refuseFalseName for a file that is moved or copied.
func refuseFalseRename(from, to vfs.Path, read func() ([]byte, error)) error {
	if format := promisedFormat(to); format == "" || format == promisedFormat(from) {
		return nil
	}
	data, _ := read() // The move itself reports a file that cannot be read.
	if content, _, err := text.Decode(data); err == nil && data != nil {
		return refuseFalseName(to, content)
	}
	return nil
}

// falseNameNote is for a file that turned out to be text.
func falseNameNote(file vfs.Path) string {
	if format := promisedFormat(file); format != "" {
		return fmt.Sprintf("This is plain text, and not a real %s file as its name says. Tell the user. ", format)
	}
	return ""
}
