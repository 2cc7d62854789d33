package model

import (
	"strings"

	"github.com/merun-rules/merun/lang"
	"github.com/merun-rules/merun/stdlib"
)

const pipsPerDie = 3

// Literal returns the value of a plain number, text, flag, die code or range.
func Literal(e lang.Expr) (stdlib.Value, bool) {
	switch e := e.(type) {
	case *lang.None:
		return nil, true
	case *lang.Flag:
		return e.Value, true
	case *lang.Number:
		number, err := stdlib.ParseNumber(e.Digits)
		return number, err == nil
	case *lang.Code:
		return stdlib.Code(e.Dice*pipsPerDie + e.Pips), true
	case *lang.Paren:
		return Literal(e.Inner)
	case *lang.Text:
		var words strings.Builder
		for _, part := range e.Parts {
			if part.Formula != nil {
				return nil, false
			}
			words.WriteString(part.Words)
		}
		return words.String(), true
	case *lang.Unary:
		return signedLiteral(e)
	case *lang.Range:
		return rangeLiteral(e)
	}
	return nil, false
}

func signedLiteral(e *lang.Unary) (stdlib.Value, bool) {
	switch e.Operand.(type) {
	case *lang.Number, *lang.Code:
	default:
		return nil, false
	}
	value, ok := Literal(e.Operand)
	if !ok || e.Op != "-" {
		return value, ok && e.Op == "+"
	}
	value, err := stdlib.Negate(value)
	return value, err == nil
}

func rangeLiteral(e *lang.Range) (stdlib.Value, bool) {
	var ends [2]stdlib.Value
	for i, end := range []lang.Expr{e.Low, e.High} {
		if end == nil {
			continue
		}
		var ok bool
		if ends[i], ok = Literal(end); !ok || ends[i] == nil {
			return nil, false
		}
	}
	within, err := stdlib.NewRange(ends[0], ends[1])
	return within, err == nil
}
