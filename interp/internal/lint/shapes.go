package lint

import (
	"github.com/merun-rules/merun/interp/internal/model"
	"github.com/merun-rules/merun/lang"
)

// shape is what little is known of a value without working it out. The zero shape knows nothing.
type shape struct {
	table  *model.Table // it is one of this table's keys, or a row that stands for one
	column int          // which key
	isRow  bool
	many   bool // it is a list or record of those
	sheet  *model.Sheet
}

func shapeOfType(t *model.Type) shape {
	switch {
	case t == nil:
	case t.Kind == "table" && t.Definition.Table != nil:
		return shape{table: t.Definition.Table}
	case t.Kind == "sheet":
		return shape{sheet: t.Definition.Sheet}
	case t.Kind == "list":
		return several(shapeOfType(t.Items))
	case t.Kind == "record":
		return several(shapeOfType(t.Keys))
	}
	return shape{}
}

func several(item shape) shape {
	if item.many || item == (shape{}) {
		return shape{}
	}
	item.many = true
	return item
}

func shapeOfColumn(t *model.Table, column *model.Column) shape {
	switch {
	case column == nil:
		return shape{}
	case column.Type == nil && column.Index < t.Keys:
		return shape{table: t, column: column.Index}
	}
	return shapeOfType(column.Type)
}

func shapeOfField(field *model.Field) shape {
	if field == nil || !field.IsInput {
		return shape{}
	}
	return shapeOfType(field.Type)
}

// learnFields finds the names that mean the same on every sheet, row and record that has them.
func (l *linter) learnFields() {
	l.byName, l.derived = map[string]shape{}, map[string]bool{}
	learn := func(name string, s shape) {
		if known, seen := l.byName[name]; seen && known != s {
			s = shape{}
		}
		l.byName[name] = s
	}
	for _, def := range l.set.Definitions {
		if def.Sheet != nil {
			for _, field := range def.Sheet.Fields {
				learn(field.Name, shapeOfField(field))
				l.derived[field.Name] = l.derived[field.Name] || !field.IsInput
			}
		} else if def.Table != nil {
			for _, column := range def.Table.Columns {
				learn(column.Name, shapeOfColumn(def.Table, column))
			}
		}
	}
	for _, body := range l.set.Bodies {
		changes := map[lang.Expr]bool{}
		inspect(body, func(node lang.Node) {
			switch e := node.(type) {
			case *lang.With:
				changes[e.Changes] = true
			case *lang.Record:
				for _, entry := range e.Entries {
					if name := entry.Path[0].Name; name != nil && !changes[e] && !passesOn(entry.Value, name.Text) {
						learn(name.Text, shape{})
					}
				}
			}
		})
	}
}

// passesOn spots {race: c.race}, which gives the name no new meaning.
func passesOn(value lang.Expr, name string) bool {
	field, ok := value.(*lang.Field)
	return ok && field.Name.Text == name
}

// shaper knows the shapes in one body.
type shaper struct {
	*linter
	body      *model.Body
	variables map[int]shape
	changed   map[int]bool
}

func (l *linter) newShaper(body *model.Body) *shaper {
	s := &shaper{l, body, map[int]shape{}, map[int]bool{}}
	if body.Sheet != nil {
		s.variables[0] = shape{sheet: body.Sheet}
	}
	inspect(body, func(node lang.Node) {
		if assign, ok := node.(*lang.Assign); ok && len(assign.Path) == 1 {
			s.changed[slotOf(body, assign.Path[0].Name)] = true
		}
	})
	return s
}

// declare learns the variables that a node brings in.
func (s *shaper) declare(node lang.Node) {
	var loops []*lang.Loop
	switch n := node.(type) {
	case *lang.Let:
		s.bind(n.Pattern, s.of(n.Value))
	case *lang.For:
		loops = []*lang.Loop{{Pattern: n.Pattern, Over: n.Over}}
	case *lang.Comprehension:
		loops = n.Loops
	case *lang.Require:
		loops = n.Loops
	}
	for _, loop := range loops {
		if item := s.of(loop.Over); item.many {
			item.many = false
			s.bind(loop.Pattern, item)
		}
	}
}

func (s *shaper) bind(pattern lang.Pattern, to shape) {
	if !pattern.Unpack && !s.changed[slotOf(s.body, pattern.Names[0])] {
		s.variables[slotOf(s.body, pattern.Names[0])] = to
	}
}

func (s *shaper) of(formula lang.Expr) shape {
	switch e := model.Bare(formula).(type) {
	case *lang.Name:
		return s.ofName(e)
	case *lang.Call:
		return s.ofCall(e)
	case *lang.Field:
		switch target := s.of(e.Target); {
		case target.many:
		case target.isRow:
			return shapeOfColumn(target.table, target.table.Column(e.Name.Text))
		case target.sheet != nil:
			return shapeOfField(target.sheet.Field(e.Name.Text))
		default:
			return s.byName[e.Name.Text]
		}
	}
	return shape{}
}

func (s *shaper) ofName(name *lang.Name) shape {
	switch binding := s.body.Names[name]; binding.Scope {
	case model.Local:
		return s.variables[binding.Index]
	case model.SheetField:
		return shapeOfField(s.body.Sheet.Fields[binding.Index])
	case model.RowColumn:
		return shapeOfColumn(s.body.Table, s.body.Table.Columns[binding.Index])
	case model.Global:
		if def := binding.Definition; def.Table != nil {
			return shape{table: def.Table, isRow: true, many: true}
		} else if def.Stored != nil {
			return shape{sheet: def.Stored.Sheet}
		}
	}
	return shape{}
}

func (s *shaper) ofCall(call *lang.Call) shape {
	switch def := s.body.Callee(call); {
	case def == nil:
	case def.Sheet != nil:
		return shape{sheet: def.Sheet}
	case def.Table != nil && def.Table.Gives != nil:
		return shapeOfColumn(def.Table, def.Table.Gives)
	case def.Table != nil:
		return shape{table: def.Table, isRow: true}
	case def.Builtin != nil && def.Name == "keys":
		if rows := s.of(call.Args[0].Value); rows.many && rows.isRow && rows.table.Keys == 1 {
			return shape{table: rows.table, many: true}
		}
	}
	return shape{}
}
