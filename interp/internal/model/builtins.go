package model

import (
	"maps"
	"slices"
	"sync"

	"github.com/merun-rules/merun/stdlib"
)

// By is the named argument that gives sort, min and max a rule to compare with.
const By = "by"

var builtins = sync.OnceValue(func() map[string]*Definition {
	byName := map[string]*Definition{}
	for _, builtin := range stdlib.Builtins {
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
