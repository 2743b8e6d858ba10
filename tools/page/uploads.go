package page

import (
	"encoding/base64"
	"path"
	"strings"

	"tabkeel/tools"
	"tabkeel/vfs"
)

// uploadBytes is the most that one call attaches.
const uploadBytes = 20 << 20

// mediaTypes has those that forms commonly check, each after its extensions. Package mime is too heavy for the core.
const mediaTypes = ".txt text/plain,.md text/markdown,.csv text/csv,.html .htm text/html,.css text/css,.js text/javascript,.xml text/xml," +
	".json application/json,.pdf application/pdf,.zip application/zip,.doc application/msword,.xls application/vnd.ms-excel," +
	".docx application/vnd.openxmlformats-officedocument.wordprocessingml.document," +
	".xlsx application/vnd.openxmlformats-officedocument.spreadsheetml.sheet," +
	".pptx application/vnd.openxmlformats-officedocument.presentationml.presentation," +
	".png image/png,.jpg .jpeg image/jpeg,.gif image/gif,.webp image/webp,.avif image/avif,.svg image/svg+xml," +
	".mp3 audio/mpeg,.wav audio/wav,.mp4 video/mp4,.webm video/webm"

// FormFile is a file for a file input.
type FormFile struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// Data is in base64.
	Data string `json:"data"`
}

// typeOf is "" for an unknown extension, as a browser's is.
func typeOf(name string) string {
	extension := strings.ToLower(path.Ext(name))
	for row := range strings.SplitSeq(mediaTypes, ",") {
		if extension != "" && strings.Contains(row, extension+" ") {
			return row[strings.LastIndexByte(row, ' ')+1:]
		}
	}
	return ""
}

func errTooLarge() error {
	return tools.Fail(tools.TooLarge, "One call attaches at most 20 MiB.", "Ask the user to attach it on the page.")
}

// pathsIn finds the files that a file input's value names, so that nobody is asked about one that cannot go.
func pathsIn(files *vfs.View, value string) (paths []string, err error) {
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		file, err := files.Locate(line)
		if err != nil {
			return nil, err
		}
		info, err := files.Stat(file)
		switch {
		case err != nil:
			return nil, err
		case info.IsDir() || file.Store == vfs.Agent:
			return nil, tools.Fail(tools.InvalidArguments, file.String()+" cannot be attached.", "Give files of the workspace or of assets://, one a line.")
		case info.Size() > uploadBytes:
			return nil, errTooLarge()
		}
		paths = append(paths, file.String())
	}
	return paths, nil
}

// attach reads the planned files through the guard.
func (p *plan) attach(files *vfs.View) error {
	size := 0
	for i, paths := range p.uploads {
		field := &p.request.Fields[i]
		for _, name := range paths {
			file, err := vfs.ParsePath(name)
			if err != nil {
				return err
			}
			data, err := files.ReadFile(file)
			if err != nil {
				return err
			}
			if size += len(data); size > uploadBytes {
				return errTooLarge()
			}
			// The page learns a file's name, and not its folder.
			field.Value = ""
			field.Files = append(field.Files, FormFile{path.Base(file.Name), typeOf(name), base64.StdEncoding.EncodeToString(data)})
		}
	}
	return nil
}
