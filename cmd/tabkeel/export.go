package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

func export(args []string, site fs.FS, out io.Writer) error {
	flags := flag.NewFlagSet("export", flag.ContinueOnError)
	if err := parse(flags, args, 1); err != nil {
		return err
	}
	if err := checkBuilt(site); err != nil {
		return err
	}
	dir := flags.Arg(0)
	if dir == "" {
		return fmt.Errorf("the folder's name is empty; %w", errUsage)
	}
	// The site has an index.html, and so may a folder of the user's.
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; name a new folder, or remove that one first", dir)
	}
	if err := writeSite(dir, site); err != nil {
		return errors.Join(fmt.Errorf("cannot export to %s; name a folder that you can write to", dir), err)
	}
	fmt.Fprintf(out, "Wrote the site to %s.\n", dir)
	return nil
}

func writeSite(dir string, site fs.FS) error {
	if err := os.CopyFS(dir, site); err != nil {
		return err
	}
	page, err := fs.ReadFile(site, panelPage)
	if err != nil {
		return err
	}
	// A static host has no relay to ask.
	return os.WriteFile(filepath.Join(dir, panelPage), bytes.ReplaceAll(page, []byte(` relay="/relay"`), nil), 0o644)
}
