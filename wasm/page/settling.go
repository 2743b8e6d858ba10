package page

import (
	"context"
	"slices"
	"time"

	"tabkeel/tools"
)

const (
	// A new page has registered its tools when none has changed for quietTime.
	quietTime     = 300 * time.Millisecond
	firstToolTime = 2 * time.Second
	maxSettleTime = 10 * time.Second
)

// Readiness is what keeps a page from taking up a run.
type Readiness struct {
	Loading bool `json:"loading"`
	// Calling says that the page awaits other answers, as one does that reads the conversation to draw it.
	Calling bool `json:"calling"`
}

// Settling watches a page that has just been opened.
type Settling struct {
	Tools     func(context.Context) []*tools.Tool
	Readiness func(context.Context) (Readiness, error)
}

// Await waits until the page has loaded and has its tools. It returns false if stop or the end of ctx comes first.
func (s Settling) Await(ctx context.Context, stop <-chan struct{}) bool {
	began, changed, known := time.Now(), time.Now(), s.Tools(ctx)
	for {
		select {
		case <-ctx.Done():
			return false
		case <-stop:
			return false
		case <-time.After(quietTime / 3):
		}
		offered := s.Tools(ctx)
		// A page that cannot say is taken to be ready.
		page, _ := s.Readiness(ctx)
		if page.Loading || !slices.Equal(offered, known) {
			changed, known = time.Now(), offered
		}
		quiet := firstToolTime
		if slices.ContainsFunc(offered, fromPage) {
			quiet = quietTime
		}
		if !page.Calling && time.Since(changed) >= quiet || time.Since(began) >= maxSettleTime {
			// The page may have aborted while it was being asked.
			select {
			case <-stop:
				return false
			default:
				return ctx.Err() == nil
			}
		}
	}
}

func fromPage(tool *tools.Tool) bool { return tool.Source == "webmcp" || tool.Source == "host" }
