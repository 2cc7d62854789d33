package plan

import (
	"slices"

	"github.com/merun-rules/merun/interp/internal/model"
	"github.com/merun-rules/merun/lang"
)

// Folds are the built-in functions to which the order of a list makes no difference.
var Folds = []string{"sum", "min", "max", "any", "all", "len", "sort", "count"}

// OrderMatters reports whether a body could tell a variable's list from the same items in another order.
// If not, odds keep that list sorted, and its orderings merge.
func OrderMatters(body *model.Body, slot int) bool {
	blind := map[lang.Expr]bool{body.Slots[slot]: true}
	matters := false
	lang.Inspect(body.Syntax(), func(node lang.Node) bool {
		switch n := node.(type) {
		case *lang.Say:
			return false
		case *lang.Call:
			name := body.CalledBuiltin(n)
			if slices.Contains(Folds, name) && (len(n.Args) == 1 || name == "count" && n.Args[0].Name == nil) {
				blind[model.Bare(n.Args[0].Value)] = true
			}
		case *lang.Binary:
			if n.Op == "in" || n.Op == "not in" {
				blind[model.Bare(n.Right)] = true
			}
		case *lang.Comprehension:
			for _, loop := range n.Loops {
				blind[model.Bare(loop.Over)] = blind[n] && n.Key == nil
			}
		case *lang.Name:
			binding := body.Names[n]
			matters = matters || binding.Scope == model.Local && binding.Index == slot && !blind[n]
		}
		return true
	})
	return matters
}
