// Package audit stores the record of a workspace's calls.
package audit

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"sync"
	"time"

	"tabkeel/tools"
	"tabkeel/tools/gate"
	"tabkeel/vfs/records"
)

// Log is one agent's access to the record.
type Log struct {
	records      records.Store
	workspace    string
	conversation string
	onLoss       func(Loss)

	mu   sync.Mutex
	last int64
	loss Loss
}

// Loss counts the calls that the log has no full entry for, and has the latest cause.
type Loss struct {
	Calls int
	Cause error
}

// New returns the log of a workspace. Its entries are marked with conversation.
// onLoss is told the total whenever an entry could not be stored.
func New(store records.Store, workspace, conversation string, onLoss func(Loss)) *Log {
	return &Log{records: store, workspace: workspace, conversation: conversation, onLoss: onLoss}
}

func prefixOf(workspace string) string { return "audit/" + url.PathEscape(workspace) + "/" }

// entryPrefix ends with the version of the format.
func (l *Log) entryPrefix() string { return prefixOf(l.workspace) + "1/" }

// Size is the bytes that the log takes.
func (l *Log) Size(ctx context.Context) (int64, error) {
	return records.Size(ctx, l.records, prefixOf(l.workspace))
}

// Clear deletes every entry.
func (l *Log) Clear(ctx context.Context) error { return l.records.Commit(ctx, Erasure(l.workspace)) }

// Erasure deletes a workspace's log, in the commit that it is given to.
func Erasure(workspace string) records.Op { return records.DeletePrefix(prefixOf(workspace)) }

// Loss tells what this agent could not record.
func (l *Log) Loss() Loss {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.loss
}

func (l *Log) lose(cause error) {
	l.mu.Lock()
	l.loss = Loss{l.loss.Calls + 1, cause}
	loss := l.loss
	l.mu.Unlock()
	l.onLoss(loss)
}

// Open implements gate.Audit.
func (l *Log) Open() func(context.Context, gate.AuditEntry) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last = max(l.last+1, time.Now().UnixMicro())
	key := fmt.Sprintf("%s%014x%06x", l.entryPrefix(), l.last, rand.N(1<<24))
	return func(ctx context.Context, entry gate.AuditEntry) error {
		err := l.put(ctx, key, entry)
		// An entry from before the call ran is written again when it ends.
		if err != nil && entry.Outcome != "unknown" {
			l.lose(err)
		}
		return err
	}
}

func (l *Log) put(ctx context.Context, key string, entry gate.AuditEntry) error {
	entry.Conversation = l.conversation
	encoded, err := tools.Encode(entry)
	if err != nil {
		return err
	}
	return l.records.Commit(ctx, records.Put(key, encoded))
}

// Entries returns the newest limit entries, or all for 0, oldest first.
func (l *Log) Entries(ctx context.Context, limit int) ([]gate.AuditEntry, error) {
	stored, err := l.records.Scan(ctx, l.entryPrefix())
	if limit > 0 {
		stored = stored[max(len(stored)-limit, 0):]
	}
	entries := make([]gate.AuditEntry, len(stored))
	for i, record := range stored {
		if err := json.Unmarshal(record.Value, &entries[i]); err != nil {
			return nil, err
		}
	}
	return entries, err
}
