package render

import (
	"strings"

	"github.com/merun-rules/merun/cmd/merun/internal/terminal"
	"github.com/merun-rules/merun/stdlib"
)

// Builtin describes a built-in function, for people or as JSON.
type Builtin struct {
	Name      string `json:"name"`
	Kind      string `json:"kind"`
	Signature string `json:"signature"`
	Doc       string `json:"doc"`
}

// ofTheEngine are the functions that need dice or an unevaluated formula, which stdlib cannot give them.
var ofTheEngine = [][3]string{
	{"roll", "x", "The total of dice, a number as it is, or a roll on a table keyed by dice."},
	{"faces", "dice", "Rolls dice and gives those that count, highest first."},
	{"pick", "list", "One item, at random."},
	{"shuffle", "list", "All the items, in random order."},
	{"chance", "formula", "The exact chance that a formula is true."},
	{"mean", "formula", "The exact mean of a formula."},
	{"refusal", "formula", "The message of the fault that a formula meets, or none."},
}

// Builtins describes every built-in function.
func Builtins() []Builtin {
	var all []Builtin
	add := func(name, params, doc string) {
		all = append(all, Builtin{name, "built-in", name + "(" + params + ")", doc})
	}
	for _, b := range ofTheEngine {
		add(b[0], b[1], b[2])
	}
	for _, b := range stdlib.Builtins {
		params := append([]string{}, b.Params...)
		for i, value := range b.Defaults {
			params[len(params)-len(b.Defaults)+i] += " = " + stdlib.Literal(value)
		}
		if b.Variadic {
			params = append(params, "…")
		}
		add(b.Name, strings.Join(params, ", "), b.Doc)
	}
	return all
}

// Text shows the function's signature and documentation.
func (b Builtin) Text(style terminal.Style) string {
	return b.Kind + " " + style.Bold(b.Signature) + "\n" + Prose(style, "  ", b.Doc)
}
