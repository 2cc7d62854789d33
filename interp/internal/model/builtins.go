package model

import (
	"maps"
	"slices"
	"sync"

	"github.com/merun-rules/merun/stdlib"
)

// engineBuiltins draw dice or look at their argument unevaluated, so the machine carries them out.
var engineBuiltins = []*stdlib.Builtin{
	{Name: "roll", Params: []string{"dice"}, Doc: "Rolls dice and gives their total, or rolls on a table keyed by dice."},
	{Name: "faces", Params: []string{"dice"}, Doc: "Rolls dice and gives those that count, highest first."},
	{Name: "pick", Params: []string{"list"}, Doc: "Gives one item at random."},
	{Name: "shuffle", Params: []string{"list"}, Doc: "Gives the items in random order."},
	{Name: "chance", Params: []string{"formula"}, Doc: "Gives the exact chance that a formula is true."},
	{Name: "mean", Params: []string{"formula"}, Doc: "Gives the exact average of a formula's results."},
	{Name: "refusal", Params: []string{"formula"}, Doc: "Gives the message of the fault that a formula meets, or none."},
}

// By is the named argument that gives sort, min and max a rule to compare with.
const By = "by"

var builtins = sync.OnceValue(func() map[string]*Definition {
	byName := map[string]*Definition{}
	for _, builtin := range slices.Concat(stdlib.Builtins, engineBuiltins) {
		def := &Definition{Origin: &Origin{}, ID: -1, Name: builtin.Name, Kind: KindBuiltin, Builtin: builtin}
		required := len(builtin.Params) - len(builtin.Defaults)
		for i, name := range builtin.Params {
			def.Params = append(def.Params, &Param{Name: name, Optional: i >= required})
		}
		if builtin.Name == "sort" {
			def.Params = append(def.Params, &Param{Name: By, Optional: true})
		}
		byName[builtin.Name] = def
	}
	return byName
})

// Builtin returns the built-in function of that name, or nil.
func Builtin(name string) *Definition { return builtins()[name] }

// BuiltinNames lists the built-in functions.
func BuiltinNames() []string { return slices.Sorted(maps.Keys(builtins())) }
