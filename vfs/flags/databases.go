package flags

import (
	"path"
	"slices"
	"strings"
)

// sidecars end the names of the files that SQLite keeps beside a database while it is open.
var sidecars = []string{"-wal", "-shm", "-journal"}

// NamesDatabase reports whether a name alone suggests a SQLite database or one of its side files.
func NamesDatabase(name string) bool {
	return databaseOf(name) != name || slices.Contains([]string{".db", ".db3", ".sqlite", ".sqlite3"}, strings.ToLower(path.Ext(name)))
}

// DatabaseInUse gives a warning if name is a database that a program may have open, or one
// of its side files. onDisk reports whether a file exists.
func DatabaseInUse(name string, onDisk func(name string) bool) (flag string, inUse bool) {
	database := databaseOf(name)
	for _, suffix := range sidecars {
		if onDisk(database+suffix) && onDisk(database) {
			return "The database " + path.Base(database) + " is in use: " + path.Base(database) + suffix +
				" lies beside it. Stop the program that has it open before you accept, or its rows may be lost.", true
		}
	}
	return "", false
}

func databaseOf(name string) string {
	for _, suffix := range sidecars {
		if database, found := strings.CutSuffix(name, suffix); found {
			return database
		}
	}
	return name
}
