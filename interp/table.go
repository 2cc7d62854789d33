package interp

import (
	"github.com/merun-rules/merun/interp/internal/model"
	"github.com/merun-rules/merun/lang"
	"github.com/merun-rules/merun/stdlib"
)

// Table is a table with its amendments merged. A grid has a row for each of its cells.
type Table struct {
	Keys         int
	Gives        string
	Dice         string // what it is rolled with
	Grid         bool
	Interpolated bool
	Columns      []string // the keys first
	Rows         [][]Cell
}

// Cell is one cell of a Table.
type Cell struct {
	Text      string // as a row would spell it, but for escaping its pipes; a formula starts with =
	Value     Value  // unless it is a formula; a band is a range
	Formula   bool
	Default   bool // it comes from its column's default
	Place     lang.Span
	HouseRule bool
}

// Table returns the rows as they now stand, or nil if the declaration is not a table.
func (d *Declaration) Table() *Table {
	t := d.table
	if t == nil {
		return nil
	}
	view := &Table{Keys: t.Keys, Grid: t.Grid, Interpolated: t.Interpolated, Columns: t.ColumnNames()}
	if t.Gives != nil {
		view.Gives = t.Gives.Name
	}
	if t.Dice != nil {
		view.Dice = t.Columns[0].Heading
	}
	for _, row := range t.Rows {
		cells := make([]Cell, 0, len(t.Columns))
		for _, key := range row.Keys {
			cells = append(cells, Cell{Text: keyText(key), Value: key.Value, Place: row.Syntax.Span, HouseRule: row.Origin.HouseRule})
		}
		for _, column := range t.Columns[t.Keys:] {
			cells = append(cells, viewCell(row, column))
		}
		view.Rows = append(view.Rows, cells)
	}
	return view
}

// keyText quotes text that would otherwise read as something else.
func keyText(key model.Key) string {
	text, isText := stdlib.AsText(key.Value)
	if !isText {
		return key.String()
	}
	_, isBand := stdlib.ParseBand(text)
	if read, _ := stdlib.ParseCell(text); isBand || read != text || text[0] == '=' || text[0] == '"' {
		return model.Quote(text)
	}
	return text
}

func viewCell(row *model.Row, column *model.Column) Cell {
	own, view := row.Cells[column.Index], Cell{Place: row.Syntax.Span}
	switch {
	case own.Empty() && column.Default != nil:
		view = formulaCell(column.Default)
		view.Default = true
	case own != nil && own.Body != nil:
		view = formulaCell(own.Body)
		view.Text = own.Written()
	case own != nil:
		view = Cell{Text: own.Written(), Value: own.Value, Place: own.Syntax.Span, HouseRule: own.Origin.HouseRule}
	}
	if column.Replace != nil {
		view = replacedCell(view, column.Replace)
	}
	return view
}

func formulaCell(body *model.Body) Cell {
	cell := Cell{Text: "=" + written(body), Formula: true, Place: body.Span, HouseRule: body.HouseRule}
	if value, ok := model.Literal(body.Formula); ok {
		if read, _ := stdlib.ParseCell(stdlib.Text(value)); value == nil || stdlib.Same(read, value) {
			cell.Text, cell.Value, cell.Formula = stdlib.Text(value), value, false
		}
		if flag, ok := value.(bool); ok {
			cell.Text = map[bool]string{true: "yes", false: "no"}[flag]
		} else if value == nil {
			cell.Text = ""
		}
	}
	return cell
}

// replacedCell writes a column's replacement with the cell that it builds on in the place of base.
func replacedCell(own Cell, replacement *model.Body) Cell {
	if replacement.Base.Body != nil {
		own = replacedCell(own, replacement.Base.Body)
	}
	base := stdlib.Literal(own.Value)
	if own.Formula {
		base = "(" + own.Text[1:] + ")"
	}
	whole := replacement.Formula.Place()
	text, at := "=", whole.Start
	lang.Inspect(replacement.Formula, func(node lang.Node) bool {
		const longest = 1000 // stacked replacements could double it each time
		if name, ok := node.(*lang.Name); ok && replacement.Names[name].Scope == model.BaseValue && len(base) < longest {
			text, at = text+whole.Source.Text[at:name.Start]+base, name.End
		}
		return true
	})
	return Cell{Text: text + whole.Source.Text[at:whole.End], Formula: true, Place: replacement.Span, HouseRule: replacement.HouseRule}
}
