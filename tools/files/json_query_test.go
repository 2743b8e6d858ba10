package files

import (
	"strings"
	"testing"

	"tabkeel/vfs/vfstest"
)

func TestJSONQueryTool(t *testing.T) {
	view := vfstest.New(t, map[string]string{
		"a.json":     "\ufeff{\r\n\"id\": 12345678901234567890,\r\n\"none\": null, \"a.b\": 1,\r\n\"users\": [{\"name\": \"ż\", \"n\": 1}, {\"name\": \"b\", \"n\": 9}]}\r\n",
		"wide.json":  "\xff\xfe[\x007\x00]\x00",
		"log.txt":    "\r\n{\"n\":1}\r\n\r\n{\"n\":2}\r\n",
		"one.JSONL":  `{"n":1}`,
		"none.jsonl": "",
		"ids.csv":    "\"id\"\n1\n2\n",
		"bad.json":   "{\n\"a\": 1,\n}\n",
		"cut.json":   "{\n\"a\": 1\n",
		"bad.jsonl":  "{}\n\n{\"a\":\n{}\n",
		"empty.json": " \n",
		"latin.json": "\"caf\xe9\"",
		"deep.json":  strings.Repeat("[", 100_000),
		"flat.json":  `["\"` + strings.Repeat("[", 1000) + `"]`,
	}).FS.View(t.Context(), nil)
	ask := func(path, query string) string { return `{"path":"` + path + `","query":"` + query + `"}` }
	checkLookups(t, jsonQueryTool(), view, []lookup{
		{ask("a.json", "id"), `{"value":12345678901234567890,"exact":"12345678901234567890"}`},
		{ask("a.json", "none"), `{"value":null}`},
		{ask("a.json", "users.#"), `{"value":2}`},
		{ask("a.json", "users.#(n>5)#.name"), `{"value":["b"]}`},
		{ask("a.json", "users.0.{name,n}"), `{"value":{"name":"ż","n":1}}`},
		{ask("wide.json", ""), `{"value":[7]}`},
		{ask("log.txt", "#.n"), `{"value":[1,2]}`},
		{ask("log.txt", "..1.n"), `{"value":2}`},
		{ask("one.JSONL", "#"), `{"value":1}`},
		{ask("none.jsonl", "#"), `{"value":0}`},
		{ask("flat.json", "#"), `{"value":1}`},
		{ask("a.json", "user"), `not_found: the keys id, none, a\.b, users`},
		{ask("a.json", "users.0.age"), "not_found: users.0 is an object with the keys name, n"},
		{ask("a.json", "users.name"), "not_found: array of 2 items"},
		{ask("a.json", "$.users[0]"), "not_found: not jq or JSONPath"},
		{ask("a.json", strings.Repeat("[@this,@this]|", 40)+"#"), "too_large: many times larger"},
		{ask("bad.json", "a"), "invalid_arguments: line 3"},
		{ask("cut.json", "a"), "invalid_arguments: line 2"},
		{ask("bad.jsonl", "#"), "invalid_arguments: line 3"},
		{ask("empty.json", "a"), "invalid_arguments: is empty"},
		{ask("latin.json", "a"), "invalid_arguments: UTF-8"},
		{ask("deep.json", "0"), "too_large: 512 levels"},
		{ask("ids.csv", "#"), "invalid_arguments: is a table"},
		{ask("nope.json", "a"), "not_found: nope.json"},
	})
}
