package jsonquery_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"tabkeel/tools"
	"tabkeel/tools/files/jsonquery"
)

const orders = `{"@type":"list","twice":1,"twice":2,"by":{"ann":{"n":1},"bob":{"n":2}},"rows":[
{"id":9007199254740992,"n":1,"sum":50,"paid":"no","qty":"9","tags":["a"],"ok":true,"day":"2024-01-31","us":"1/31/2024","Price (USD)":1},
{"id":9007199254740993,"n":2,"sum":150,"paid":"no","qty":"100","tags":["a","b"],"ok":false,"day":"2024-02-01","note":"it's a|b) && c"},
{"id":3,"n":3,"sum":1.5e2,"paid":"yes","qty":"n/a","tags":[],"ok":true,"day":"2023-12-31","note":null}]}`

func ask(document, query string) string {
	answer, err := jsonquery.Run(context.Background(), document, query, func() {})
	if err != nil {
		failure := tools.AsError(err)
		return fmt.Sprint(failure.Code, ": ", failure.Message, " ", failure.Hint)
	}
	return strings.Join(append([]string{string(answer.Value)}, answer.Notes...), " ")
}

func TestTheRightRows(t *testing.T) {
	for condition, want := range map[string]string{
		`sum>100 && paid=="no"`: "[2]", `sum>100 AND paid='no'`: "[2]", `sum<100||paid==='yes'`: "[1,3]", `n==1 or n==2 and sum>100`: "[1,2]",
		`(n==1 || n==2) && sum>100`: "[2]", `!(n==1)`: "[2,3]", `paid==no`: "[1,2]", `sum=="150"`: "[2,3]", `sum>=150.0`: "[2,3]",
		`id==9007199254740993`: "[2]", `id=="9007199254740992"`: "[1]", `id>9007199254740992`: "[2]", `id!=9007199254740993`: "[1,3]",
		`note==null`: "[1,3]", `note!=null`: "[2]", `note!="x"`: "[1,2,3]", `note=='it\'s a|b) && c'`: "[2]", `note%"*a|b*"`: "[2]", `paid!%"n*"`: "[3]",
		`ok==false`: "[2]", `ok==~true`: "[1,3]", `note==~*`: "[2,3]", `day>=2024-01-01`: "[1,2]", `Price (USD)==1`: "[1]", `us`: "[1]", `!us`: "[2,3]",
		`tags.#(=="b")`: "[2]", `tags.#(=="a")#`: "[1,2]", `tags.#>0 && tags.#<2`: "[1]", `sum>1000`: "[]",
		`qty>10`: `[2] qty>10 cannot be decided for 1 values, such as "n/a". It counts as false there.`,
	} {
		if got := ask(orders, "rows.#("+condition+")#.n"); got != want {
			t.Errorf("%s: got %s, want %s", condition, got, want)
		}
	}
	for query, want := range map[string]string{
		`rows.#(sum>100)#.#`: "2", `rows.#(sum>100)#|#`: "2", `rows.#(id==9007199254740993).id`: "9007199254740993", "@type": `"list"`, "twice": "2",
		`rows.#(n>2)#.{n, 'p':paid}`: `[{"n":3,"p":"yes"}]`, `{"big":rows.#(sum>100 && n<3)#.n}`: `{"big":[2]}`,
		"rows.#.us": `["1/31/2024"] us is absent from 2 of 3 values, and left out there.`,
	} {
		if got := ask(orders, query); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}

func TestWhatIsNotUnderstoodIsAnError(t *testing.T) {
	for query, want := range map[string]string{
		`rows.#(sum>100 & n==2)#`: "needs &&", `rows.#(n==1|n==2)#`: "needs &&", `rows.#(n==1, sum==50)#`: "needs a number", `rows.#(1<n<3)#`: "needs a number",
		`rows.#(n<>1)#`: "needs a number", `rows.#(paid=~"n")#`: "needs a number", `rows.#(paid==“no”)#`: "needs a number", `rows.#(note==None)#`: "needs a number",
		`rows.#(paid=="no)#`: "closing quote", `rows.#(n>1`: "at its end", `rows.#(n>1)#n`: "needs a . or", `rows.#()#`: "a comparison", `rows.#(paid%"%o%")#`: "*word*",
		`rows.#(n in [1,2])#`: "Write a filter", `rows.#(paid contains "n")#`: "Write a filter", `rows.#(sum*n>100)#`: "Write a filter", `rows.#(summ>1)#`: "the keys id, n, sum",
		`rows.#(sum>n)#`: "two fields", `rows.#(ok)#`: "ok==true", `rows.#(tags=="a")#`: "Look into an array", `rows.#(ok=="yes")#`: "cannot be decided",
		`rows.#(us>"2024-01-01")#`: "year-first", `rows.#.nmae`: "the keys id", `rows.#.sum.@sum`: "None sorts", `rows.#.paid.@reverse`: "a single value",
		`rows.#(n>1)#.0`: "|0 for the first", `by.*.n`: "several keys", `by.#(n>1)#`: "an object", `by.#`: "an object", `rows.-1`: "3 items", `rows.[0:2]`: "3 items",
		`rows.{n,sum}`: "3 items", `rows.@keys`: "3 items", `rows[?(@.n>1)]`: "JSONPath", `rows.#(n>9)`: "No item passes", `@dig:rows.#(n>1)`: "plain name",
	} {
		if got := ask(orders, query); !strings.Contains(got, want) || !strings.HasPrefix(got, "invalid_arguments: ") && !strings.HasPrefix(got, "not_found: ") {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}

func TestWhatGJSONReadsWellStaysTheSame(t *testing.T) {
	for _, query := range []string{
		"rows.#", "rows.1.tags.0", "rows.#.tags.#", "rows.#.tags|@flatten", "rows.#.n|@reverse|0", "by.@keys", "by.@values.#.n", "by.a*.n", `rows.#[n>1]#.n`,
		`rows.0.[n,!"x",!true]`, `rows.0.{n,"m":tags.0,tags.#}`, `@dig:n`, `rows.#.tags|@flatten:{"deep":true}.0`, `by.@tostr.@fromstr.bob`, `rows.0.Price \(USD\)`,
		`{"a":rows.#.n,"b":rows.#.paid}.@group`, `rows.#(tags.#(=="b")).n`, `rows.#.tags.#(=="a")#`,
	} {
		if got, want := ask(orders, query), gjson.Get(orders, query).Raw; got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}

// drawCondition gives a condition on the field v, as a query and as Go.
func drawCondition(t *rapid.T, near int64, depth int) (string, func(int64) bool) {
	if depth == 0 || rapid.Bool().Draw(t, "plain") {
		n, operator := near+rapid.Int64Range(-2, 2).Draw(t, "n"), rapid.SampledFrom([]string{"==", "!=", "<", "<=", ">", ">="}).Draw(t, "operator")
		return fmt.Sprintf(rapid.SampledFrom([]string{"v%s%d", "v %s '%d'", "v%s%d.0", "v%s%de0"}).Draw(t, "spelling"), operator, n), func(v int64) bool {
			return map[string]bool{"==": v == n, "!=": v != n, "<": v < n, "<=": v <= n, ">": v > n, ">=": v >= n}[operator]
		}
	}
	a, holdsA := drawCondition(t, near, depth-1)
	b, holdsB := drawCondition(t, near, depth-1)
	if rapid.Bool().Draw(t, "and") {
		return a + " && " + b, func(v int64) bool { return holdsA(v) && holdsB(v) }
	}
	return "!(" + a + "||" + b + ")", func(v int64) bool { return !holdsA(v) && !holdsB(v) }
}

func TestAConditionKeepsTheRowsThatItHoldsFor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		near := rapid.SampledFrom([]int64{0, 10, -100, 1 << 53, -1 << 62}).Draw(t, "near")
		condition, holds := drawCondition(t, near, 3)
		var rows, want []string
		for v := near - 3; v <= near+3; v++ {
			if rows = append(rows, fmt.Sprintf(`{"v":%d}`, v)); holds(v) {
				want = append(want, fmt.Sprint(v))
			}
		}
		if got := ask("["+strings.Join(rows, ",")+"]", "#("+condition+")#.v"); got != "["+strings.Join(want, ",")+"]" {
			t.Fatalf("%s: got %s, want %s", condition, got, want)
		}
	})
}

func TestAnyQueryGivesJSONOrAnError(t *testing.T) {
	tokens := rapid.SampledFrom(strings.Split(`rows n tags . . | # #( #[ ) )# ( [ ] { } , : " ' \ ! == > % && || @this @dig @keys @fromstr 1 * ~true é`+" \t", " "))
	rapid.Check(t, func(t *rapid.T) {
		query := strings.Join(rapid.SliceOfN(tokens, 0, 10).Draw(t, "tokens"), "")
		if answer, err := jsonquery.Run(context.Background(), orders, query, func() {}); err == nil && !json.Valid(answer.Value) {
			t.Fatalf("%s gives %s", query, answer.Value)
		}
	})
}
