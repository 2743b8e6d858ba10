//go:build js && wasm

package browser

import (
	"fmt"
	"io/fs"

	"tabkeel/vfs"
)

// storageError is a failure in words that a person can act on, which is also
// one of the errors that callers tell apart.
type storageError struct {
	kind    error
	message string
}

func (e *storageError) Error() string { return e.message }
func (e *storageError) Unwrap() error { return e.kind }

func failure(kind error, format string, args ...any) error {
	return &storageError{kind, fmt.Sprintf(format, args...)}
}

func unavailable(format string, args ...any) error { return failure(vfs.ErrStorage, format, args...) }

func quotaFull() error {
	return unavailable("the disk or this site's storage quota is full; free some space and try again")
}

// explainFile turns an exception of the File System API into a Go error. Any
// other error, and nil, passes through.
func explainFile(err error) error {
	switch errorName(err) {
	case "":
		return err
	case "NotFoundError":
		return fs.ErrNotExist
	case "TypeError":
		return failure(vfs.ErrBadPath, `the browser refuses this name; choose one without \ : * ? " < > |, `+
			"a space or ~ at either end or after a leading dot, two leading dots, or a dot at its end, that is no Windows device or shortcut name")
	case "NotAllowedError", "SecurityError":
		return unavailable("the browser's permission for this folder has lapsed or was not given; " +
			"choose the folder again and allow editing")
	case "QuotaExceededError":
		return quotaFull()
	case "NoModificationAllowedError":
		return failure(fs.ErrPermission, "it is read-only, or another program or tab is using it; "+
			"check its permissions, close it there and try again")
	case "InvalidStateError": // Chromium's name for any refusal by the system
		return unavailable("the system refused it; the file or its folder may be read-only, locked or just changed, " +
			"its path too long or its disk disconnected; check that and try again")
	case "NotReadableError":
		return unavailable("it keeps changing or may not be read; check its permissions, " +
			"wait for the program that writes it and try again")
	default:
		return unavailable("the browser could not use the file (%v); check that the disk is connected "+
			"and the path is not too long, and try again", err)
	}
}

// explainDatabase does the same for IndexedDB.
func explainDatabase(err error) error {
	switch errorName(err) {
	case "":
		return err
	case "QuotaExceededError":
		return quotaFull()
	case "VersionError":
		return unavailable("this site's data was saved by a newer Tabkeel; reload the page, or update Tabkeel on this site")
	case "InvalidStateError":
		return unavailable("the database was closed, because this site's data was cleared or " +
			"another tab runs a newer Tabkeel; reload the page")
	default:
		return unavailable("the browser refuses IndexedDB, where Tabkeel keeps its records (%v); "+
			"allow this site to store data and reload the page", err)
	}
}

// pathError names the operation and path of a failure, if there is one.
func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: explainFile(err)}
}
