package gate

import (
	"context"
	"encoding/json"
	"net/url"
	"time"

	"tabkeel/tools"
	"tabkeel/tools/policy"
	"tabkeel/vfs/records"
)

// pairPrefix ends in the stored format's version.
const pairPrefix = "pairs/1/"

// Pair lets a conversation that has read one origin send to another. It holds in one direction.
type Pair struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Expires is in milliseconds since 1970.
	Expires int64 `json:"expires"`
}

// storedPair holds only while the sites' revocations are those that it was given after.
type storedPair struct {
	Pair
	Revoked int64 `json:"revoked,omitempty"`
}

// pairKey keeps a yes for one workspace's files from covering another's.
func (t Trust) pairKey(from, to string) string {
	if from == policy.Workspace {
		from += ":" + t.Workspace
	}
	return pairPrefix + url.PathEscape(from) + "/" + url.PathEscape(to)
}

func (t Trust) readPair(ctx context.Context, stored []byte) (_ Pair, live bool) {
	var pair storedPair
	if json.Unmarshal(stored, &pair) != nil || pair.Expires <= time.Now().UnixMilli() {
		return Pair{}, false
	}
	revoked, err := t.siteRevoked(ctx, pair.From, pair.To)
	return pair.Pair, err == nil && revoked == pair.Revoked
}

// paired is false if storage fails, and the user is then asked.
func (t Trust) paired(ctx context.Context, from, to string) bool {
	stored, _ := t.Records.Get(ctx, t.pairKey(from, to))
	_, live := t.readPair(ctx, stored)
	return live
}

func (t Trust) pair(ctx context.Context, sources []string, to string) error {
	var ops []records.Op
	for _, from := range sources {
		revoked, err := t.siteRevoked(ctx, from, to)
		if err != nil {
			return err
		}
		encoded, err := tools.Encode(storedPair{Pair{from, to, time.Now().Add(TrustLasts).UnixMilli()}, revoked})
		if err != nil {
			return err
		}
		ops = append(ops, records.Put(t.pairKey(from, to), encoded))
	}
	return t.Records.Commit(ctx, ops...)
}

// Pairs returns the pairs that hold in this workspace.
func (t Trust) Pairs(ctx context.Context) ([]Pair, error) {
	stored, err := t.Records.Scan(ctx, pairPrefix)
	pairs := []Pair{}
	for _, record := range stored {
		if pair, live := t.readPair(ctx, record.Value); live && record.Key == t.pairKey(pair.From, pair.To) {
			pairs = append(pairs, pair)
		}
	}
	return pairs, err
}

// Unpair ends the pairs between two origins, in every workspace. An empty one stands for any.
func (t Trust) Unpair(ctx context.Context, from, to string) error {
	stored, err := t.Records.Scan(ctx, pairPrefix)
	if err != nil {
		return err
	}
	var ops []records.Op
	for _, record := range stored {
		var pair Pair
		if json.Unmarshal(record.Value, &pair) == nil && (from == "" || from == pair.From) && (to == "" || to == pair.To) {
			ops = append(ops, records.Delete(record.Key))
		}
	}
	return t.Records.Commit(ctx, ops...)
}
