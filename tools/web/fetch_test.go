package web

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"tabkeel/tools/policy/policytest"
	"tabkeel/vfs"
	"tabkeel/vfs/vfstest"
)

func TestPartsJoinUpAtAnySize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("a \nż變🙂")), 0, 600, -1).Draw(t, "text")
		room, joined := rapid.IntRange(1, 400).Draw(t, "room"), ""
		for offset := 0; ; {
			part := fetchResult{Text: text}
			if err := part.cut(offset, room); err != nil || !utf8.ValidString(part.Text) || len(part.Text) > max(room, 4) {
				t.Fatalf("the part at %d is %q: %v", offset, part.Text, err)
			}
			if joined, offset = joined+part.Text, part.NextOffset; offset == 0 {
				break
			}
		}
		if joined != text {
			t.Fatalf("the parts make %q", joined)
		}
	})
}

func TestChangesOfOneLineOfJSONAreByMember(t *testing.T) {
	got := changes(`{"a":1,"b":2}`, `{"a":1,"b":3}`, func() {})
	if !strings.Contains(got, "\n- \"b\": 2\n+ \"b\": 3\n") {
		t.Error(got)
	}
}

func TestACheckpointNamesItsOrigin(t *testing.T) {
	for _, origin := range []string{"https://a.example", "http://a_b.example:8080", "http://[::1]:81"} {
		path, err := (&checkpoints{urls: policytest.Parse}).pathOf(origin+"/x?y", wholeText)
		if got := CopyOf(t.Context(), path); err != nil || got != origin {
			t.Errorf("%s is a copy of %q: %v", path, got, err)
		}
	}
}

func TestCheckpointsAreCappedAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := vfstest.New(t, nil)
		kept := &checkpoints{urls: policytest.Parse, files: func(ctx context.Context) *vfs.View { return w.FS.View(ctx, nil) }}
		address := func(n int) string { return fmt.Sprint("https://a.example/", n) }
		save := func(n, size int) {
			if err := kept.save(t.Context(), page{URL: address(n), Text: strings.Repeat("x", size)}.tidied(), wholeText); err != nil {
				t.Fatal(err)
			}
		}
		has := func(n int) bool { return kept.load(t.Context(), address(n), wholeText) != nil }
		for n := range 5 {
			save(n, keptBytes/5)
		}
		if has(0) || !has(1) {
			t.Error("the cap did not take the oldest alone")
		}
		time.Sleep(keptFor + time.Hour)
		if has(4) {
			t.Error("an expired page is still used")
		}
		save(5, 1)
		if left := filesUnder(kept.files(t.Context()), vfs.Path{Store: vfs.Agent, Name: checkpointFolder}); len(left) != 1 {
			t.Errorf("%d files are left", len(left))
		}
	})
}

func TestResultsAreToldFromAnEnginesOwnLinks(t *testing.T) {
	for _, test := range []struct {
		page  string
		links []link
		want  string
	}{
		{"https://html.engine.example/", []link{
			{URL: "https://partner.example/"},
			{URL: "https://engine.example/l/?uddg=https%3A%2F%2Fa.example%2F%3Fx%3D1", Heading: true},
			{URL: "https://html.engine.example/ck?u=a1aHR0cHM6Ly9iLmV4YW1wbGUv", Heading: true},
			{URL: "https://c.example/share?url=https://d.example/", Heading: true},
			{URL: "https://html.engine.example/?q=more", Heading: true},
		}, "https://a.example/?x=1 https://b.example/ https://c.example/share?url=https://d.example/"},
		{"https://engine.example/", []link{{URL: "https://engine.example/help"}, {URL: "https://a.example/"}, {URL: "https://a.example/#b"}}, "https://a.example/"},
		{"https://wiki.example/find", []link{{URL: "https://wiki.example/A", Heading: true}, {URL: "https://licence.example/"}}, "https://wiki.example/A"},
	} {
		for i := range test.links {
			test.links[i].Title = "title"
		}
		var got []string
		for _, result := range (Config{URLs: policytest.Parse}).best(resultLinks(test.page, test.links)) {
			got = append(got, result.URL)
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s gives %s", test.page, got)
		}
	}
}
