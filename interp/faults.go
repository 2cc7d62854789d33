package interp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/merun-rules/merun/interp/internal/load"
	"github.com/merun-rules/merun/lang"
)

// Faults is what is wrong with some rules or a formula. A fault with no place has no Source.
type Faults []*lang.Diagnostic

// Error gives each fault on a line, as "file:line:column: message (hint)".
func (f Faults) Error() string {
	lines := make([]string, len(f))
	for i, found := range f {
		if found.Source != nil {
			line, column := found.Source.Position(found.Start)
			lines[i] = fmt.Sprintf("%s:%d:%d: ", found.Source.Name, line, column)
		}
		if lines[i] += found.Message; found.Hint != "" {
			lines[i] += " (" + found.Hint + ")"
		}
	}
	return strings.Join(lines, "\n")
}

func (f Faults) orNil() error {
	if len(f) == 0 {
		return nil
	}
	return f
}

// asFaults leaves a cancellation as it is.
func asFaults(err error) error {
	var found *lang.Diagnostic
	if errors.As(err, &found) {
		return Faults{found}
	}
	return err
}

// ordered sorts faults by their places, and drops those that repeat.
func ordered(faults Faults, files []*load.File) Faults {
	rank := map[*lang.Source]int{}
	for _, file := range files {
		rank[file.Tree.Source] = len(rank) + 1
	}
	for _, found := range faults {
		if found.Source != nil && rank[found.Source] == 0 {
			rank[found.Source] = len(rank) + 1
		}
	}
	slices.SortStableFunc(faults, func(a, b *lang.Diagnostic) int {
		return cmp.Or(rank[a.Source]-rank[b.Source], a.Start-b.Start)
	})
	return slices.CompactFunc(faults, func(a, b *lang.Diagnostic) bool { return a.Span == b.Span && a.Message == b.Message })
}
