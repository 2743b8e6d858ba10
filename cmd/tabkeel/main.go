// Command tabkeel serves the built site and a relay for model requests on
// loopback, or writes the site to a folder for another server to host.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"
)

// The folder is empty in the sources. cmd/build lays dist/ over it.
//
//go:embed all:site
var embedded embed.FS

const usage = `Usage:
  tabkeel serve [-port N]   Serve the IDE and the script on 127.0.0.1, and relay
                            to each provider whose key is set, as in OPENAI_API_KEY.
  tabkeel export DIR        Write the same files to DIR, for any static host.
`

// errUsage marks a mistake in the command line.
var errUsage = errors.New("run `tabkeel help` for the usage")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	site, err := fs.Sub(embedded, "site/dist")
	if err == nil {
		err = run(ctx, os.Args[1:], site, os.Getenv, os.Stdout)
	}
	stop()
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "tabkeel:", err)
	if errors.Is(err, errUsage) {
		os.Exit(2)
	}
	os.Exit(1)
}

func run(ctx context.Context, args []string, site fs.FS, getenv func(string) string, out io.Writer) error {
	if len(args) == 0 {
		return fmt.Errorf("name a command, serve or export; %w", errUsage)
	}
	var err error
	switch args[0] {
	case "serve":
		err = serve(ctx, args[1:], site, getenv, out)
	case "export":
		err = export(args[1:], site, out)
	case "help", "-h", "-help", "--help":
		err = flag.ErrHelp
	default:
		err = fmt.Errorf("there is no command %q; %w", args[0], errUsage)
	}
	if errors.Is(err, flag.ErrHelp) {
		_, err = io.WriteString(out, usage)
	}
	return err
}

// parse reads a command's flags, and checks the number of arguments after them.
func parse(flags *flag.FlagSet, args []string, want int) error {
	flags.SetOutput(io.Discard)
	if err := flags.Parse(args); err != nil {
		return fmt.Errorf("%w; %w", err, errUsage)
	}
	if flags.NArg() != want {
		return fmt.Errorf("%s takes %d argument(s), not %d; %w", flags.Name(), want, flags.NArg(), errUsage)
	}
	return nil
}

// checkBuilt refuses the empty site that a plain `go build` embeds.
func checkBuilt(site fs.FS) error {
	if _, err := fs.Stat(site, "tabkeel.js"); err != nil {
		return errors.New("this program was built without its site; run `make build` and use bin/tabkeel")
	}
	return nil
}
