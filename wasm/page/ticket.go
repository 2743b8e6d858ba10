package page

import (
	"encoding/json"
	"time"
)

// ticketLife is how long after a page has left the next may take up its run.
const ticketLife = time.Minute

// Arrival is what a page knows of a run that may have come to it.
type Arrival struct {
	// Ticket is the JSON that the last page left in sessionStorage, or "".
	Ticket string `json:"ticket"`
	// Reached is how this page came to be shown, as PerformanceNavigationTiming names it.
	Reached string `json:"reached"`
	URL     string `json:"url"`
}

// ticket is written by web/sdk/ticket.ts, perhaps of another build.
type ticket struct {
	Format int `json:"format"`
	// Time is when the page left, in milliseconds since 1970.
	Time int64 `json:"time"`
	// Type is how it left: push, replace, reload or traverse.
	Type         string `json:"type"`
	Conversation string `json:"conversation"`
	From         int    `json:"from"`
	// Calls were running the page's code as it began to leave.
	Calls []string `json:"calls"`
	// Answers holds JSON by call id: {result} or {error}, which the page saw but may have left before storing.
	Answers map[string]string `json:"answers"`
}

// Conversation is that of the run that goes on here, or "" if none does.
func (a Arrival) Conversation() string { return a.valid().Conversation }

// valid returns the ticket, or an empty one if it is unreadable, stale, or not what brought the tab here.
func (a Arrival) valid() ticket {
	var left ticket
	if json.Unmarshal([]byte(a.Ticket), &left) != nil || left.Format != 1 || time.Since(time.UnixMilli(left.Time)) > ticketLife {
		return ticket{}
	}
	// It is the person who reloaded or went back.
	if a.Reached == "reload" && left.Type != "reload" || a.Reached == "back_forward" && left.Type != "traverse" {
		return ticket{}
	}
	return left
}
