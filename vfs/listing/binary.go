package listing

import (
	"path"
	"strings"
)

// BinaryName reports whether a file's extension is one that only binary formats
// use. It lets a listing leave such files out without opening any.
func BinaryName(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".heic", ".bmp", ".ico", ".icns", ".tif", ".tiff", ".psd",
		".mp3", ".wav", ".flac", ".ogg", ".opus", ".m4a", ".aac", ".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi",
		".woff", ".woff2", ".ttf", ".otf", ".eot",
		".zip", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".br", ".7z", ".rar", ".tar", ".jar", ".war", ".whl", ".apk",
		".dmg", ".iso", ".deb", ".rpm", ".msi",
		".exe", ".dll", ".so", ".dylib", ".a", ".o", ".class", ".pyc", ".wasm", ".node", ".bin",
		".pdf", ".doc", ".docx", ".xls", ".xlsx", ".ppt", ".pptx", ".odt", ".ods", ".odp", ".epub",
		".sqlite", ".sqlite3", ".parquet", ".npy", ".npz", ".onnx", ".gguf", ".safetensors", ".ds_store":
		return true
	}
	return false
}
