package main

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCalls(t *testing.T) {
	for _, c := range []struct{ tool, args, want string }{
		{"calculate", `{"expression":"0.1 + 0.2"}`, "{0.3 false}"},
		{"calculate", `{"expression":"010 - 2 - 3 * -(1 + 1)"}`, "{14 false}"},
		{"calculate", `{"expression":"2/3"}`, "{0.66666666666666666667 true}"},
		{"calculate", `{"expression":"1.005","places":2}`, "{1.01 true}"},
		{"calculate", `{"expression":"1/(2-2)"}`, "division by zero"},
		{"calculate", `{"expression":"1,000"}`, `expected one of + - * / at ",000"`},
		{"calculate", `{"expression":"(1"}`, "closing bracket"},
		{"calculate", `{"expression":""}`, "expected a number"},
		{"count_days", `{"from":"2028-02-25","to":"2028-03-01","holidays":["2028-02-29","2028-02-26"]}`, "{6 3}"},
		{"count_days", `{"from":"2027-02-29","to":"2027-03-01"}`, "2027-02-29 is not a date"},
		{"count_days", `{"from":"2027-03-02","to":"2027-03-01"}`, "later than"},
	} {
		if got := fmt.Sprint(run([]string{"call", c.tool}, strings.NewReader(c.args))); !strings.Contains(got, c.want) {
			t.Errorf("%s %s = %s, want %s", c.tool, c.args, got, c.want)
		}
	}
}

func TestPrecedenceHoldsForAnyIntegers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b, c := rapid.Int64().Draw(t, "a"), rapid.Int64().Draw(t, "b"), rapid.Int64().Draw(t, "c")
		want := new(big.Int).Sub(big.NewInt(a), new(big.Int).Mul(big.NewInt(b), big.NewInt(c)))
		if got, err := calculate(sum{Expression: fmt.Sprintf("%d-%d * %d", a, b, c)}); err != nil || got.Value != want.String() {
			t.Fatalf("got %v, %v, want %s", got, err, want)
		}
	})
}
