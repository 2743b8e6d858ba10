package jsonquery

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tabkeel/tools"
)

// comparison tests the value at a path in an item. With no operator, it asks whether there is one.
type comparison struct {
	source   string
	path     []*step
	operator string
	// kind and text are the operand's. The kind gjson.JSON stands for ~true and its kin.
	kind gjson.Type
	text string
	// bare marks a string that has no quotes.
	bare bool

	// compared and unlike count the values that could be compared with the operand, and those that could not.
	compared, unlike int
	example          gjson.Result
}

func (c *comparison) orders() bool { return strings.ContainsAny(c.operator, "<>") }

func (r *run) compare(c *comparison, item gjson.Result) bool {
	value := r.follow(item, c.path)
	switch {
	case c.operator == "":
		if value.Exists() && (value.Type == gjson.False || value.Type == gjson.Null) {
			r.fail(tools.InvalidArguments, fmt.Sprintf("%s alone could ask whether it is there or whether it is true, and one is %s.", c.source, value.Raw),
				fmt.Sprintf("Write %[1]s==true, %[1]s==false or %[1]s!=null.", c.source))
		}
		return value.Exists() && (value.Raw != "[]" || c.path[len(c.path)-1].kind != each)
	case c.bare && item.IsObject() && item.Get(c.text).Exists():
		r.fail(tools.InvalidArguments, fmt.Sprintf("In %s, %s is a field, and two fields cannot be compared.", c.source, c.text),
			"Put a string in quotes. To compare fields, list both with .{a,b}.")
		return false
	case c.kind == gjson.JSON:
		return isLoosely(value, c.text) == (c.operator == "=")
	case value.Type == gjson.Null || c.kind == gjson.Null: // What is absent counts as null.
		return c.operator == "=" && value.Type == c.kind || strings.HasPrefix(c.operator, "!") && value.Type != c.kind
	}
	order, ok := c.order(value)
	if !ok {
		if c.unlike++; c.unlike == 1 {
			c.example = value
		}
		return strings.HasPrefix(c.operator, "!")
	}
	c.compared++
	switch c.operator {
	case "=", "%":
		return order == 0
	case "!=", "!%":
		return order != 0
	}
	return order < 0 && c.operator[0] == '<' || order > 0 && c.operator[0] == '>' || order == 0 && len(c.operator) == 2
}

// isLoosely is GJSON's test of ~true, ~false, ~null or ~*.
func isLoosely(value gjson.Result, what string) bool {
	item := "[{}]"
	if value.Exists() {
		item = `[{"v":` + value.Raw + "}]"
	}
	return gjson.Get(item, "#(v=="+what+")").Exists()
}

// localDate is a date whose text does not sort as it does.
var localDate = regexp.MustCompile(`^\d\d?[/.-]\d\d?[/.-](\d\d|\d{4})\b`)

// order compares a value with the operand, unless they are of kinds that cannot be compared.
func (c *comparison) order(value gjson.Result) (order int, ok bool) {
	text := value.Raw
	if value.Type == gjson.String {
		text = value.Str
	}
	switch bothText := value.Type == gjson.String && c.kind == gjson.String; {
	case value.Type == gjson.JSON:
		return 0, false
	case strings.HasSuffix(c.operator, "%"):
		if fitsPattern(text, c.text) {
			return 0, true
		}
		return 1, true
	case bothText && !c.orders():
		return strings.Compare(text, c.text), true
	case isNumber(strings.TrimSpace(text)) && isNumber(c.text):
		return compareNumbers(strings.TrimSpace(text), c.text), true
	case bothText:
		return strings.Compare(text, c.text), !localDate.MatchString(text)
	}
	isBool := func(s string) bool { return s == "true" || s == "false" }
	return strings.Compare(text, c.text), isBool(text) && isBool(c.text)
}

func isNumber(s string) bool {
	if strings.Trim(s, "0123456789+-.eE") != "" {
		return false
	}
	_, err := strconv.ParseFloat(s, 64)
	return err == nil
}

// compareNumbers is exact, where a float64 takes two ids over 2^53 for one.
func compareNumbers(a, b string) int {
	signA, sizeA, digitsA := decimal(a)
	signB, sizeB, digitsB := decimal(b)
	return cmp.Or(cmp.Compare(signA, signB), signA*cmp.Compare(sizeA, sizeB), signA*strings.Compare(digitsA, digitsB))
}

// decimal gives a number as sign × 0.digits × 10^size.
func decimal(s string) (sign, size int, digits string) {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(strings.TrimLeft(s, "+-")), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	size, _ = strconv.Atoi(cmp.Or(exponent, "0"))
	digits = strings.TrimLeft(whole+fraction, "0")
	size, digits = size+len(digits)-len(fraction), strings.TrimRight(digits, "0")
	switch {
	case digits == "":
		return 0, 0, ""
	case s[0] == '-':
		return -1, size, digits
	}
	return 1, size, digits
}
