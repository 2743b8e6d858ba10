package filetype

import (
	"path"
	"slices"
	"strings"
)

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

// PictureName reports the name of a picture that a browser shows, other than an SVG, which is text.
func PictureName(name string) bool {
	switch extensionOf(name) {
	case ".png", ".apng", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".ico":
		return true
	}
	return false
}

// DocumentName reports the name of a binary file that holds words.
func DocumentName(name string) bool {
	switch extensionOf(name) {
	case ".pdf", ".doc", ".docx", ".xls", ".xlsx", ".ppt", ".pptx", ".odt", ".ods", ".odp", ".epub":
		return true
	}
	return false
}

// ReadableName reports the name of a document of a kind that Document knows.
func ReadableName(name string) bool {
	return slices.ContainsFunc(Downloads, func(d Download) bool { return extensionOf(name) == "."+d.Kind })
}

// BinaryName reports whether a file's extension is one that only binary formats
// use. It lets a listing leave such files out without opening any.
func BinaryName(name string) bool {
	switch extensionOf(name) {
	case ".heic", ".icns", ".tif", ".tiff", ".psd",
		".mp3", ".wav", ".flac", ".ogg", ".opus", ".m4a", ".aac", ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi",
		".woff", ".woff2", ".ttf", ".otf", ".eot",
		".zip", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".br", ".7z", ".rar", ".tar", ".jar", ".war", ".whl", ".apk",
		".dmg", ".iso", ".deb", ".rpm", ".msi",
		".exe", ".dll", ".so", ".dylib", ".a", ".o", ".class", ".pyc", ".wasm", ".node", ".bin",
		".sqlite", ".sqlite3", ".parquet", ".npy", ".npz", ".onnx", ".gguf", ".safetensors", ".ds_store":
		return true
	}
	return PictureName(name) || DocumentName(name)
}

// Promised is the binary format that a name stands for, such as "DOCX", or "" if text may have that name.
func Promised(name string) string {
	switch extension := extensionOf(name); {
	case slices.Contains([]string{".a", ".o", ".so", ".br", ".bin", ".node", ".class"}, extension):
		return "" // These also end the names of text files: config.node, example.com.br.
	case slices.Contains([]string{"dockerfile", "containerfile", "makefile", ".env"}, strings.TrimSuffix(strings.ToLower(path.Base(name)), extension)):
		return "" // In Dockerfile.wasm the ending names a target.
	case BinaryName(name),
		slices.Contains([]string{".docm", ".dotx", ".xlsm", ".xlsb", ".xltx", ".pptm", ".ppsx", ".potx", ".odg", ".vsdx", ".mobi", ".heif"}, extension):
		return strings.ToUpper(extension[1:])
	}
	return ""
}

// TextInstead names the extensions of the text formats that come closest to what a name promises.
func TextInstead(name string) string {
	switch {
	case PictureName(name):
		return ".svg"
	case slices.Contains([]string{".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".parquet"}, extensionOf(name)):
		return ".csv"
	}
	return ".md, .html or .txt"
}
