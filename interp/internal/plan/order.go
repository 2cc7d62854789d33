package plan

import (
	"slices"

	"github.com/merun-rules/merun/interp/internal/model"
	"github.com/merun-rules/merun/lang"
)

// Folds are the built-in functions to which the order of a list makes no difference.
var Folds = []string{"sum", "min", "max", "any", "all", "len", "sort", "count"}

// Summary tells how little of a variable's list a body can see, so that odds may merge the lists that it
// cannot tell apart. It is "len"; or "sum", "min" or "max", each with the length; or "sort", for the items
// in any order; or "", if the order may matter.
func Summary(body *model.Body, slot int) string {
	const nothing = "len" // adding to the list shows no more of it than its length does
	isVariable := func(e lang.Expr) bool {
		name, ok := e.(*lang.Name)
		return ok && body.Names[name] == model.Binding{Scope: model.Local, Index: slot}
	}
	seenBy, summary := map[lang.Expr]string{body.Slots[slot]: nothing}, nothing
	lang.Inspect(body.Syntax(), func(node lang.Node) bool {
		switch n := node.(type) {
		case *lang.Say:
			return false
		case *lang.Assign:
			if len(n.Path) == 1 && isVariable(n.Path[0].Name) {
				seenBy[n.Path[0].Name] = nothing
				if joined, ok := n.Value.(*lang.Binary); ok && joined.Op == "+" {
					for _, side := range []lang.Expr{joined.Left, joined.Right} {
						if isVariable(side) {
							seenBy[side] = nothing
						}
					}
				}
			}
		case *lang.Call:
			name := body.CalledBuiltin(n)
			if slices.Contains(Folds, name) && (len(n.Args) == 1 || name == "count" && n.Args[0].Name == nil) {
				seenBy[model.Bare(n.Args[0].Value)] = name
			}
		case *lang.Binary:
			if n.Op == "in" || n.Op == "not in" {
				seenBy[model.Bare(n.Right)] = "sort"
			}
		case *lang.Comprehension:
			// Ties in a sort, a min or a max could show the order of what the items came from.
			if by := seenBy[n]; n.Key == nil && slices.Contains([]string{"sum", "any", "all", "len", "count"}, by) {
				for _, loop := range n.Loops {
					seenBy[model.Bare(loop.Over)] = "sort"
				}
			}
		case *lang.Name:
			if isVariable(n) {
				summary = combined(summary, seenBy[n])
			}
		}
		return summary != ""
	})
	return summary
}

func combined(summary, use string) string {
	switch {
	case summary == "" || use == "":
		return ""
	case use == "len" || use == summary:
		return summary
	case summary == "len" && (use == "sum" || use == "min" || use == "max"):
		return use
	}
	return "sort"
}
