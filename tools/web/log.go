package web

import (
	"context"
	"time"
)

// Visit is a page that was read.
type Visit struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// Time is in milliseconds since 1970.
	Time int64 `json:"time"`
}

// Log keeps what a conversation and its sub-agents have read, so that their citations can be checked.
type Log func(context.Context, Visit) error

// Add records that a page was read just now.
func (l Log) Add(ctx context.Context, url, title string) error {
	return l(ctx, Visit{url, title, time.Now().UnixMilli()})
}
