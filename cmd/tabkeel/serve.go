package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"time"

	"tabkeel/cmd/tabkeel/relay"
)

// defaultPort is fixed because a browser keeps staged changes and settings by origin.
const defaultPort = 8420

func serve(ctx context.Context, args []string, site fs.FS, getenv func(string) string, out io.Writer) error {
	flags := flag.NewFlagSet("serve", flag.ContinueOnError)
	port := flags.Int("port", defaultPort, "")
	if err := parse(flags, args, 0); err != nil {
		return err
	}
	if err := checkBuilt(site); err != nil {
		return err
	}
	listener, err := listen(*port, flags.NFlag() == 0, out)
	if err != nil {
		return err
	}
	models := relay.New(getenv, http.DefaultTransport)
	server := &http.Server{Handler: models.Before(siteHandler(site)), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	// A browser sends no fragment. The site's first page keeps it for the others.
	fmt.Fprintf(out, "Tabkeel is at http://%s/#relay=%s\n%sPress Ctrl+C to stop.\n", listener.Addr(), models.Secret(), models.Summary())
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// listen opens a loopback port. If it is taken and the user did not choose it, any free one will do.
func listen(port int, mayMove bool, out io.Writer) (net.Listener, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
	if err == nil {
		return listener, nil
	}
	if !mayMove {
		return nil, fmt.Errorf("cannot use port %d (%w); choose another, or -port 0 for any free one", port, err)
	}
	fmt.Fprintf(out, "Port %d is taken, so this is another. Settings and staged changes stay with the port that made them.\n", port)
	return listen(0, false, out)
}
