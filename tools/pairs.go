package tools

import (
	"context"
	"encoding/json"
	"net/url"
	"time"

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

func pairKey(from, to string) string {
	return pairPrefix + url.PathEscape(from) + "/" + url.PathEscape(to)
}

func readPair(stored []byte) (pair Pair, live bool) {
	err := json.Unmarshal(stored, &pair)
	return pair, err == nil && pair.Expires > time.Now().UnixMilli()
}

// paired is false if storage fails, and the user is then asked.
func (t Trust) paired(ctx context.Context, from, to string) bool {
	stored, _ := t.Records.Get(ctx, pairKey(from, to))
	_, live := readPair(stored)
	return live
}

func (t Trust) pair(ctx context.Context, sources []string, to string) error {
	var ops []records.Op
	for _, from := range sources {
		encoded, err := Encode(Pair{from, to, time.Now().Add(TrustLasts).UnixMilli()})
		if err != nil {
			return err
		}
		ops = append(ops, records.Put(pairKey(from, to), encoded))
	}
	return t.Records.Commit(ctx, ops...)
}

// Pairs returns the pairs that have not expired.
func (t Trust) Pairs(ctx context.Context) ([]Pair, error) {
	stored, err := t.Records.Scan(ctx, pairPrefix)
	pairs := []Pair{}
	for _, record := range stored {
		if pair, live := readPair(record.Value); live {
			pairs = append(pairs, pair)
		}
	}
	return pairs, err
}

// Unpair ends the pairs between two origins. An empty one stands for any.
func (t Trust) Unpair(ctx context.Context, from, to string) error {
	pairs, err := t.Pairs(ctx)
	if err != nil {
		return err
	}
	var ops []records.Op
	for _, pair := range pairs {
		if (from == "" || from == pair.From) && (to == "" || to == pair.To) {
			ops = append(ops, records.Delete(pairKey(pair.From, pair.To)))
		}
	}
	return t.Records.Commit(ctx, ops...)
}
