package main

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/andybalholm/brotli"
)

func TestBudgetCountsCompressedBytes(t *testing.T) {
	cache := brotliCache(t.TempDir())
	var report strings.Builder
	if err := reportSizes(&report, site{"tabkeel.js": bytes.Repeat([]byte("a"), 40_000)}, cache); err != nil {
		t.Errorf("a loader that compresses well failed: %v", err)
	}
	if !strings.Contains(report.String(), "40.0") {
		t.Errorf("the report lacks the raw size:\n%s", &report)
	}

	noise := make([]byte, 15_001)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, when := range []string{"compressed", "cached"} {
		err := reportSizes(io.Discard, site{"tabkeel.js": noise}, cache)
		if err == nil || !strings.Contains(err.Error(), "tabkeel.js") {
			t.Errorf("%s: a loader over its budget gave %v", when, err)
		}
	}

	stored, err := os.ReadFile(cache.path(noise))
	if err != nil {
		t.Fatal(err)
	}
	if back, err := io.ReadAll(brotli.NewReader(bytes.NewReader(stored))); err != nil || !bytes.Equal(back, noise) {
		t.Errorf("the cached file does not decompress to its source: %v", err)
	}
}
