package sight

import (
	"slices"

	"github.com/merun-rules/merun/interp/internal/model"
	"github.com/merun-rules/merun/lang"
	"github.com/merun-rules/merun/stdlib"
)

// shape is what can be told of a value without running anything. The zero shape tells nothing.
type shape struct {
	sheet  *model.Sheet // it is such a sheet
	row    *model.Table // it is a row of this table
	key    *model.Table // it is a key of this table, in this column
	column int
	keys   *shape // it is a record
	items  *shape // it is a list, a record or a table
}

func (h *shape) orUnknown() shape {
	if h == nil {
		return shape{}
	}
	return *h
}

func ofType(t *model.Type) shape {
	switch {
	case t == nil:
		return shape{}
	case t.Definition != nil:
		return shape{sheet: t.Definition.Sheet, key: t.Definition.Rows()}
	case t.Keys != nil:
		return shape{keys: new(ofType(t.Keys)), items: new(ofType(t.Items))}
	case t.Items != nil:
		return shape{items: new(ofType(t.Items))}
	}
	return shape{}
}

// part gives the shape of a field, a column or an item.
func (h shape) part(name string) shape {
	switch {
	case h.sheet != nil && h.sheet.Field(name) != nil:
		return ofType(h.sheet.Field(name).Type)
	case h.row != nil && h.row.Column(name) != nil:
		column := h.row.Column(name)
		if column.Index < h.row.Keys && column.Type == nil {
			return shape{key: h.row, column: column.Index}
		}
		return ofType(column.Type)
	}
	return h.items.orUnknown()
}

// along follows a path up to the step that holds a node, or else to its end.
func (h shape) along(steps []lang.Step, node lang.Node) (reached shape, isStep bool) {
	for _, step := range steps {
		if step.Name == node || step.Key == node {
			return h, true
		}
		key, _ := model.StepKey(step)
		h = h.part(stdlib.Text(key))
	}
	return h, false
}

// members gives what may follow a dot, or stand in square brackets.
func (h shape) members() []Meaning {
	switch {
	case h.sheet != nil:
		return append(fieldsOf(h.sheet, h.sheet.Fields), meaning(model.Problems, kindField, lang.Span{}, nil))
	case h.row != nil:
		return columnsOf(h.row)
	}
	return h.keys.orUnknown().rows()
}

// settable gives the members that "with" and a stored sheet can set.
func (h shape) settable() []Meaning {
	if h.sheet != nil {
		return fieldsOf(h.sheet, h.sheet.Inputs)
	}
	return h.members()
}

// rows gives the texts that could stand for the value.
func (h shape) rows() []Meaning {
	switch {
	case h.key != nil:
		return rowsOf(h.key, h.column)
	case h.row != nil:
		return rowsOf(h.row, 0)
	}
	return nil
}

// visited gives the shape of what a loop, or "in", sees.
func (h shape) visited() shape {
	if h.keys != nil {
		return *h.keys
	}
	return h.items.orUnknown()
}

func ofStored(def *model.Definition) shape {
	if def == nil || def.Stored == nil {
		return shape{}
	}
	return shape{sheet: def.Stored.Sheet}
}

func (s *Site) shapeOf(formula lang.Expr) shape {
	if s.body == nil {
		return shape{}
	}
	switch e := formula.(type) {
	case *lang.Name:
		return s.shapeOfName(e)
	case *lang.Paren:
		return s.shapeOf(e.Inner)
	case *lang.With:
		return s.shapeOf(e.Target)
	case *lang.Field:
		return s.shapeOf(e.Target).part(e.Name.Text)
	case *lang.Index:
		key, _ := model.Literal(e.Key)
		return s.shapeOf(e.Target).part(stdlib.Text(key))
	case *lang.Call:
		switch def := s.body.Callee(e); {
		case def == nil:
		case def.Table != nil && def.Table.Gives != nil:
			return ofType(def.Table.Gives.Type)
		default:
			return shape{sheet: def.Sheet, row: def.Table}
		}
	}
	return shape{}
}

func (s *Site) shapeOfName(name *lang.Name) shape {
	body := s.body
	switch binding := body.Names[name]; {
	case binding.Scope == model.SheetField || binding.Scope == model.RowColumn:
		return shape{sheet: body.Sheet, row: body.Table}.part(name.Text)
	case binding.Scope == model.Global && binding.Definition.Table != nil:
		return shape{items: &shape{row: binding.Definition.Table}}
	case binding.Scope == model.Global:
		return ofStored(binding.Definition)
	case binding.Scope != model.Local:
	case binding.Index == 0 && body.Sheet != nil:
		return shape{sheet: body.Sheet}
	case binding.Index == 0 && body.Role == model.RoleSetting && body.Name == body.Owner.Name:
		return ofStored(body.Owner)
	default:
		return s.shapeOfVariable(body.Slots[binding.Index])
	}
	return shape{}
}

// shapeOfVariable looks at the formula that a variable was declared with, which cannot mention it.
func (s *Site) shapeOfVariable(declared *lang.Name) shape {
	path := pathTo(s.body.Syntax(), declared.End)
	for _, node := range slices.Backward(path) {
		switch n := node.(type) {
		case *lang.Let:
			if binds(n.Pattern, declared) {
				return s.shapeOf(n.Value)
			}
		case *lang.For:
			if binds(n.Pattern, declared) {
				return s.shapeOf(n.Over).visited()
			}
		case *lang.Loop:
			if binds(n.Pattern, declared) {
				return s.shapeOf(n.Over).visited()
			}
		}
	}
	return shape{}
}

func binds(pattern lang.Pattern, name *lang.Name) bool {
	return !pattern.Unpack && slices.Contains(pattern.Names, name)
}

// wanted gives the shape that the formula at a depth of the path ought to have.
func (s *Site) wanted(depth int) shape {
	node := s.path[depth]
	switch parent := s.path[depth-1].(type) {
	case *lang.Paren:
		return s.wanted(depth - 1)
	case *lang.List:
		list := s.wanted(depth - 1)
		return list.items.orUnknown()
	case *lang.With:
		if parent.Changes == node {
			return s.shapeOf(parent.Target)
		}
	case *lang.Entry:
		reached, _ := s.wanted(depth-2).along(parent.Path, node)
		return reached
	case *lang.Setting:
		reached, _ := s.owner().along(parent.Path, node)
		return reached
	case *lang.Input:
		return s.owner().part(parent.Name.Text)
	case *lang.RemoveRow:
		return shape{key: s.owner().row, column: max(slices.IndexFunc(parent.Keys, func(key lang.Expr) bool { return key == node }), 0)}
	case *lang.Argument:
		return s.wantedArgument(s.path[depth-2].(*lang.Call), parent)
	case *lang.Binary:
		switch in := parent.Op == "in" || parent.Op == "not in"; {
		case parent.Left == node && in:
			return s.shapeOf(parent.Right).visited()
		case parent.Left == node:
			return s.shapeOf(parent.Right)
		case in:
			return shape{items: new(s.shapeOf(parent.Left))}
		}
		return s.shapeOf(parent.Left)
	}
	return shape{}
}

func (s *Site) callee(call *lang.Call) *model.Definition {
	if s.body == nil {
		return nil
	}
	return s.body.Callee(call)
}

func (s *Site) wantedArgument(call *lang.Call, argument *lang.Argument) shape {
	def, at := s.callee(call), slices.Index(call.Args, argument)
	if def == nil {
		return shape{}
	}
	if argument.Name != nil {
		at = slices.Index(def.ParamNames(), argument.Name.Text)
	}
	switch {
	case at < 0 || at >= len(def.Params):
		return shape{}
	case def.Sheet != nil:
		return shape{sheet: def.Sheet}.part(def.Params[at].Name)
	}
	return shape{key: def.Rows(), column: at}
}

// owner gives the sheet or the table that the declaration round the word is about.
func (s *Site) owner() shape {
	name := model.NameOf(s.path[0].(lang.Decl))
	if name == nil {
		return shape{}
	}
	switch def := s.definition(name.Text); {
	case def == nil:
		return shape{}
	case def.Stored != nil:
		return ofStored(def)
	default:
		return shape{sheet: def.Sheet, row: def.Rows()}
	}
}
