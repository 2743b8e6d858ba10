package files

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"strings"

	"tabkeel/tools"
	"tabkeel/tools/files/splice"
	"tabkeel/tools/policy"
	"tabkeel/vfs"
	"tabkeel/vfs/text"
)

type writeArgs struct {
	Path     string `json:"path"`
	Content  string `json:"content"`
	Encoding string `json:"encoding,omitempty"`
	LineEnds string `json:"line_ends,omitempty" jsonschema:"enum=lf,enum=crlf"`
}

type writeResult struct {
	Path     string   `json:"path"`
	Created  bool     `json:"created"`
	Size     int      `json:"size"`
	Warnings []string `json:"warnings,omitempty"`
}

func writeTool(charsets text.Charsets) *tools.Tool {
	return tools.New(tools.Tool{
		Name:        "write",
		Description: "Create a file, or replace all of one that you have read. Its encoding and line ends stay unless given. To change a part, use edit.",
		Effect:      policy.Write,
		Toolset:     "files",
	}, func(ctx context.Context, call *tools.Call, args writeArgs) (*writeResult, error) {
		if strings.HasSuffix(args.Path, "/") {
			return nil, tools.Fail(tools.InvalidArguments, args.Path+" is the path of a folder.", "Name a file in it. Its folders are made with it.")
		}
		path, err := call.Files.LocateNew(args.Path)
		if err != nil {
			return nil, err
		}
		if err := call.Files.Check(path, vfs.Write); err != nil {
			return nil, err
		}
		c := codec{charsets: charsets, label: args.Encoding}
		doc, warnings, err := overwritten(call.Files, c, path)
		if err != nil {
			return nil, err
		}
		content := args.Content
		if doc.format != text.UTF8 {
			content = strings.TrimPrefix(content, "\ufeff")
		}
		switch args.LineEnds {
		case "lf":
			content = splice.New(content).Plain
		case "crlf":
			content = strings.ReplaceAll(splice.New(content).Plain, "\n", "\r\n")
		default:
			content = splice.New(doc.text).Rewrite(content)
		}
		data, err := c.encode(ctx, doc, content)
		if err != nil {
			return nil, err
		}
		if doc.data == nil || !bytes.Equal(data, doc.data) {
			if err := refuseUnseen(call, path, doc.data); err != nil {
				return nil, err
			}
		}
		if doc.data == nil {
			if link := call.Files.LinkAt(path); link != "" {
				warnings = append(warnings, isLink(link)+" This change cannot be accepted while the link is there. Write to the path that it points to instead.")
			}
		}
		if err := call.Files.Apply(vfs.Edit{Path: path, Data: data, Before: doc.data, New: doc.data == nil, Rewrite: true}); err != nil {
			return nil, err
		}
		call.Seen.Wrote(path, data, doc.data == nil)
		warnings = append(warnings, placeholderWarnings(path, doc.text, content)...)
		return &writeResult{Path: path.String(), Created: doc.data == nil, Size: len(data), Warnings: warnings}, nil
	})
}

// overwritten returns what is at path, set to the encoding that its new content gets.
func overwritten(view *vfs.View, c codec, path vfs.Path) (doc *document, warnings []string, err error) {
	data, err := view.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &document{path: path, label: c.named()}, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	if err := refuseDocument(path, data); err != nil {
		return nil, nil, err
	}
	c.sparesUTF8 = true
	doc, err = c.decode(view.Context(), path, data)
	converted := func(from string) []string {
		return []string{"The encoding of " + path.String() + " changed from " + from + " to " + c.label + "."}
	}
	switch {
	case errors.Is(err, text.ErrBinary):
		return &document{path: path, data: data, label: c.named()}, []string{path.String() + " was a binary file, and is now text."}, nil
	case err != nil && isUTF8Label(c.label):
		// Line ends are the same bytes in every encoding that gets here.
		return &document{path: path, data: data, text: strings.ToValidUTF8(string(data), "?")}, converted("another"), nil
	case err != nil && c.label == "":
		return nil, nil, tools.Fail(tools.InvalidArguments, err.Error(),
			`Pass encoding: the file's own, such as "windows-1252", to keep it, or "utf-8" to convert it.`)
	case err != nil:
		return nil, nil, err
	case doc.label == "" && !namesFormat(c.label, doc.format):
		return &document{path: path, data: data, text: doc.text, label: c.named()}, converted(doc.format.String()), nil
	}
	return doc, nil, nil
}

// namesFormat reports whether label asks for nothing but what the file already is.
func namesFormat(label string, format text.Format) bool {
	switch {
	case label == "":
		return true
	case format == text.UTF8 || format == text.UTF8BOM:
		return isUTF8Label(label)
	}
	return strings.EqualFold(label, format.String()) || strings.EqualFold(label, "utf-16")
}
