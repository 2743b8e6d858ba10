package catalog_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tabkeel/tools"
	"tabkeel/tools/catalog"
)

func readLines(t testing.TB, name string) (lines []string) {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if !strings.HasPrefix(line, "#") {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// parse makes tools of lines of the form name|description|argument names.
func parse(lines ...string) (all []*tools.Tool) {
	for _, line := range lines {
		fields := strings.Split(line+"||", "|")
		properties := map[string]struct{}{}
		for name := range strings.FieldsSeq(fields[2]) {
			properties[name] = struct{}{}
		}
		schema, _ := json.Marshal(map[string]any{"type": "object", "properties": properties})
		all = append(all, &tools.Tool{Name: fields[0], Label: fields[0], Description: fields[1], InputSchema: schema})
	}
	return all
}

func rank(all []*tools.Tool, query string, limit int) (labels []string) {
	for _, tool := range catalog.Rank(all, query, limit, func() {}) {
		labels = append(labels, tool.Label)
	}
	return labels
}

func TestTheRightToolIsInTheTopFive(t *testing.T) {
	all, queries := parse(readLines(t, "tools.txt")...), readLines(t, "queries.txt")
	if len(all) != 500 || len(queries) != 100 {
		t.Fatalf("%d tools and %d queries", len(all), len(queries))
	}
	asked, first, topFive := map[string]int{}, map[string]int{}, map[string]int{}
	for i, line := range queries {
		query, want, _ := strings.Cut(line, "|")
		if !slices.ContainsFunc(all, func(tool *tools.Tool) bool { return tool.Label == want }) {
			t.Fatalf("there is no tool %s", want)
		}
		set := []string{"tuning", "tuning", "held-out"}[i%3]
		asked[set]++
		got := rank(all, query, 5)
		place := slices.Index(got, want)
		if place < 0 {
			t.Logf("%s miss: %q wants %s and gets %v", set, query, want, got)
			continue
		}
		topFive[set]++
		if place == 0 {
			first[set]++
		}
	}
	t.Logf("asked %v, first %v, in the top five %v", asked, first, topFive)
	if found := topFive["tuning"] + topFive["held-out"]; found < 90 {
		t.Errorf("%d of 100 are in the top five", found)
	}
}

func TestWordsAreFoundHoweverTheyAreWritten(t *testing.T) {
	all := parse("getHTTPStatus", "purge_URLs", "shop.cart-total", "a|Shipped categories", "b||postalCode",
		"c|提交请假申请", "d|请问假期", "e|Überweisung prüfen", "f|查询VIP会员", "removeUser", "addUser")
	for query, want := range map[string]string{
		"http": "getHTTPStatus", "statuses": "getHTTPStatus", "url": "purge_URLs", "CartTotal": "shop.cart-total",
		"shipping": "a", "category": "a", "postal_code": "b", "我要请假": "c", "ÜBERWEISUNG": "e", "vip": "f",
		"delete users": "removeUser", "create users": "addUser", "zebra": "", "the": "", "?!": "", " ": "getHTTPStatus",
	} {
		if got := strings.Join(rank(all, query, 1), ""); got != want {
			t.Errorf("%q finds %q, want %q", query, got, want)
		}
	}
}

func TestAnExactNameComesFirst(t *testing.T) {
	all := parse("cart_add_cart|cart add, cart add", "Cart_Add", "cart_add|Much else is said here", "cart.add")
	all[3].Name = "cart_add_2"
	for query, want := range map[string]string{"cart_add": "cart_add", " CART.ADD ": "cart.add", "cart_add_2": "cart.add"} {
		if got := rank(all, query, 1); got[0] != want {
			t.Errorf("%q finds %v", query, got)
		}
	}
}

func TestAnyTextGivesDistinctToolsInAStableOrder(t *testing.T) {
	text := rapid.OneOf(rapid.String(), rapid.StringMatching(`[abAB_ 请假s]{0,8}`))
	rapid.Check(t, func(t *rapid.T) {
		var all []*tools.Tool
		for i, description := range rapid.SliceOfN(text, 0, 8).Draw(t, "descriptions") {
			all = append(all, &tools.Tool{Label: strings.Repeat("-", i+1), Description: description})
		}
		query, limit := text.Draw(t, "query"), rapid.IntRange(1, 9).Draw(t, "limit")
		few, many := rank(all, query, limit), rank(all, query, 20)
		if !slices.Equal(few, many[:min(limit, len(many))]) || len(slices.Compact(slices.Sorted(slices.Values(many)))) != len(many) {
			t.Fatal(few, many)
		}
	})
}

func BenchmarkRank5000Tools(b *testing.B) {
	all := slices.Repeat(parse(readLines(b, "tools.txt")...), 10)
	for b.Loop() {
		rank(all, "find unread emails from my boss", 5)
	}
}
