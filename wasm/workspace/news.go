package workspace

import (
	"slices"
	"strings"
	"sync"
	"time"

	"tabkeel/wasm/agent"
	"tabkeel/wasm/conversation"
)

const (
	// filesEvery bounds how often a burst of writes makes a page list its files again.
	filesEvery = 250 * time.Millisecond
	// maxEventPaths is the most that an event names before it says "anything".
	maxEventPaths = 500
)

// ChangesEvent says that the staged changes are no longer what they were.
type ChangesEvent struct{}

// EventName implements agent.Event.
func (ChangesEvent) EventName() string { return "changes" }

// FilesEvent says that files or folders have changed on disk.
type FilesEvent struct {
	// Paths is empty if anything may have.
	Paths []string `json:"paths"`
}

// EventName implements agent.Event.
func (FilesEvent) EventName() string { return "files" }

// Tabs reaches the other agents of this origin, in this tab and in others.
type Tabs interface {
	// Announce tells them that what topic names has changed.
	Announce(topic string)
	// Listen hears what they announce. The listener must not block.
	Listen(listener func(topic string))
}

// News tells the page, and the other agents on a workspace, what has changed in it.
type News struct {
	workspace string
	tabs      Tabs
	emit      func(agent.Event)
	onWrite   func()
	// seen paths are on their way to this page, and told ones to other agents.
	seen, told pathBatch
}

// NewNews calls onWrite after each write that is worth keeping. tabs may be nil.
func NewNews(workspace string, tabs Tabs, emit func(agent.Event), onWrite func()) *News {
	n := &News{workspace: workspace, tabs: tabs, emit: emit, onWrite: onWrite}
	n.seen.send = func(paths []string) { emit(FilesEvent{paths}) }
	n.told.send = func(paths []string) { n.announce(strings.Join(append([]string{n.filesTopic()}, paths...), "\x00")) }
	return n
}

// Staged says that this agent has changed what is staged.
func (n *News) Staged() {
	n.emit(ChangesEvent{})
	n.announce(n.changesTopic())
}

// Wrote says that this agent has written to disk.
func (n *News) Wrote(paths []string) {
	n.seen.add(paths)
	n.told.add(paths)
}

// Said says that this agent has written to a conversation.
func (n *News) Said(id string) { n.announce(n.conversationTopic(id)) }

// Observed takes what the page's observer saw on disk.
func (n *News) Observed(seen []string) {
	// The browser writes through a swap file, and reports that too.
	paths := slices.DeleteFunc(seen, func(name string) bool { return strings.HasSuffix(name, ".crswap") })
	if len(paths) > 0 || len(seen) == 0 {
		n.seen.add(paths)
	}
}

// Follow passes on what other agents announce of the workspace, and of one conversation.
func (n *News) Follow(id string) {
	if n.tabs == nil {
		return
	}
	n.tabs.Listen(func(topic string) {
		switch parts := strings.Split(topic, "\x00"); {
		case topic == n.changesTopic():
			n.emit(ChangesEvent{})
		case topic == n.conversationTopic(id):
			n.emit(conversation.ConversationEvent{ID: id})
		case parts[0] == n.filesTopic():
			n.seen.add(parts[1:])
		}
	})
}

// Flush announces the writes that are still being gathered.
func (n *News) Flush() { n.told.flush() }

func (n *News) announce(topic string) {
	n.onWrite()
	if n.tabs != nil {
		n.tabs.Announce(topic)
	}
}

func (n *News) changesTopic() string { return "changes/" + n.workspace }

func (n *News) conversationTopic(id string) string { return "conversation/" + n.workspace + "/" + id }

// filesTopic is followed by the paths, each after a NUL.
func (n *News) filesTopic() string { return "files/" + n.workspace }

// pathBatch passes paths on at once, and then gathers them for filesEvery. No paths stand for all.
type pathBatch struct {
	send func(paths []string)

	mu                sync.Mutex
	paths             []string
	anything, holding bool
}

func (b *pathBatch) add(paths []string) {
	b.mu.Lock()
	b.paths, b.anything = append(b.paths, paths...), b.anything || len(paths) == 0
	held := b.holding
	b.holding = true
	b.mu.Unlock()
	if !held {
		b.flush()
	}
}

func (b *pathBatch) flush() {
	b.mu.Lock()
	paths, anything := b.paths, b.anything
	due := anything || len(paths) > 0
	b.paths, b.anything, b.holding = nil, false, due
	b.mu.Unlock()
	if !due {
		return
	}
	slices.Sort(paths)
	if paths = slices.Compact(paths); anything || len(paths) > maxEventPaths {
		paths = []string{}
	}
	b.send(paths)
	time.AfterFunc(filesEvery, b.flush)
}
