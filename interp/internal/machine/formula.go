package machine

import (
	"strings"

	"github.com/merun-rules/merun/stdlib"
)

// A list or record longer than this is written an item to a line.
const longestLine = 72

// Formula returns a formula that gives a value back. Lines after its first start with indent.
func (m *Machine) Formula(v Value, indent string) string {
	m.Spend(1, nil)
	var parts []string
	inner := indent + "  "
	switch t := v.(type) {
	case *Row:
		if t.table.Gives == nil {
			return t.Label()
		}
		return stdlib.Literal(t.Key())
	case *Sheet:
		if m.isStored(t) {
			return t.stored
		}
		for _, input := range t.kind.Inputs {
			if _, missing := t.inputs[input.Slot].(*gap); !missing {
				parts = append(parts, input.Name+": "+m.Formula(t.inputs[input.Slot], inner))
			}
		}
		return enclose(t.kind.Definition.Name+"(", parts, ")", indent)
	case *stdlib.List:
		for _, item := range t.Items() {
			parts = append(parts, m.Formula(item, inner))
		}
		return enclose("[", parts, "]", indent)
	case *stdlib.Record:
		for i, key := range t.Keys() {
			parts = append(parts, recordKey(key)+": "+m.Formula(t.Values()[i], inner))
		}
		return enclose("{", parts, "}", indent)
	}
	return stdlib.Literal(v)
}

// recordKey leaves it to stdlib to say which keys need quotes.
func recordKey(key string) string {
	record, _ := stdlib.NewRecord([]string{key}, []Value{0})
	return strings.TrimSuffix(strings.TrimPrefix(stdlib.Literal(record), "{"), ": 0}")
}

func enclose(open string, parts []string, closing, indent string) string {
	if line := strings.Join(parts, ", "); len(line) <= longestLine {
		return open + line + closing
	}
	return open + "\n" + indent + "  " + strings.Join(parts, ",\n"+indent+"  ") + "\n" + indent + closing
}
