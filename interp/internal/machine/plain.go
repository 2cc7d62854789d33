package machine

import (
	"github.com/merun-rules/merun/interp/internal/model"
	"github.com/merun-rules/merun/stdlib"
)

// A field may give another sheet without end, so those this deep are only named.
const deepestSheet = 4

// Plain returns a value with its rows and sheets written out as records.
func (m *Machine) Plain(v Value) Value {
	plain, _ := m.plain(v, 0, false)
	return plain
}

// Brief is Plain, except that a stored sheet is only its name.
func (m *Machine) Brief(v Value) Value {
	brief, _ := m.plain(v, 0, true)
	return brief
}

// isStored tells a stored sheet from a changed copy of it.
func (m *Machine) isStored(s *Sheet) bool {
	symbol := m.shared.Set.Lookup(s.stored, nil)
	return symbol != nil && s.Same(m.Global(symbol.Current, nil))
}

func (m *Machine) plain(v Value, depth int, brief bool) (plain Value, changed bool) {
	switch t := v.(type) {
	case *stdlib.List:
		if items, changed := m.plainItems(t.Items(), depth, brief); changed {
			return m.list(items, nil), true
		}
	case *stdlib.Record:
		if items, changed := m.plainItems(t.Values(), depth, brief); changed {
			return m.collected(&collection{keys: t.Keys(), items: items, keyed: t.Keyed()}, true, nil), true
		}
	case *Row, *Sheet:
		if sheet, ok := v.(*Sheet); depth == deepestSheet || brief && ok && m.isStored(sheet) {
			return stdlib.Text(v), true
		}
		record := m.opened(v, nil).(*stdlib.Record)
		if sheet, ok := v.(*Sheet); ok {
			withProblems, err := record.With(model.Problems, m.Problems(sheet, nil))
			record = m.must(nil, withProblems, err).(*stdlib.Record)
		}
		plain, _ = m.plain(record, depth+1, brief)
		return plain, true
	}
	return v, false
}

func (m *Machine) plainItems(items []Value, depth int, brief bool) (plain []Value, changed bool) {
	m.Spend(len(items), nil)
	for i, item := range items {
		if written, differs := m.plain(item, depth, brief); differs {
			if plain == nil {
				plain = append(plain, items...)
			}
			plain[i] = written
		}
	}
	return plain, plain != nil
}
