package main

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
)

type sum struct {
	Expression string `json:"expression"`
	Places     *int   `json:"places"`
}

type answer struct {
	// Value is text, since a JSON number would lose digits.
	Value   string `json:"value"`
	Rounded bool   `json:"rounded"`
}

// recurringPlaces is where a decimal that never ends is rounded.
const recurringPlaces = 20

func calculate(args sum) (answer, error) {
	p := parser{rest: args.Expression}
	value := p.terms()
	if strings.TrimSpace(p.rest) != "" {
		p.expected("one of + - * /")
	}
	if p.err != nil {
		return answer{}, p.err
	}
	needed, ends := value.FloatPrec()
	places := recurringPlaces
	if args.Places != nil {
		places = *args.Places
	} else if ends {
		places = needed
	}
	return answer{value.FloatString(places), !ends || places < needed}, nil
}

// parser evaluates as it reads. After an error it reads no more.
type parser struct {
	rest string
	err  error
}

func (p *parser) terms() *big.Rat {
	value := p.factors()
	for {
		switch {
		case p.take("+"):
			value.Add(value, p.factors())
		case p.take("-"):
			value.Sub(value, p.factors())
		default:
			return value
		}
	}
}

func (p *parser) factors() *big.Rat {
	value := p.operand()
	for {
		switch {
		case p.take("*"):
			value.Mul(value, p.operand())
		case p.take("/"):
			if divisor := p.operand(); divisor.Sign() != 0 {
				value.Quo(value, divisor)
			} else if p.err == nil {
				p.err = errors.New("division by zero")
			}
		default:
			return value
		}
	}
}

func (p *parser) operand() *big.Rat {
	if p.take("-") {
		return new(big.Rat).Neg(p.operand())
	}
	if p.take("(") {
		value := p.terms()
		if !p.take(")") {
			p.expected("a closing bracket")
		}
		return value
	}
	after := strings.TrimLeft(p.rest, "0123456789.")
	value, ok := new(big.Rat).SetString(strings.TrimSuffix(p.rest, after))
	if !ok {
		p.expected("a number")
		return new(big.Rat)
	}
	p.rest = after
	return value
}

func (p *parser) take(symbol string) (found bool) {
	if p.err == nil {
		p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), symbol)
	}
	return found
}

func (p *parser) expected(what string) {
	if p.err == nil {
		p.err = fmt.Errorf("expected %s at %.20q", what, p.rest)
	}
}
