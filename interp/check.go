package interp

import (
	"context"

	"github.com/merun-rules/merun/interp/internal/machine"
	"github.com/merun-rules/merun/interp/internal/model"
)

// Check returns the faults that Load leaves to be met later: those in constants and stored sheets.
func (r *Rules) Check(ctx context.Context) Faults {
	if len(r.faults) > 0 {
		return nil
	}
	s := r.Session(Options{})
	defer s.Close()
	m := s.machine(machine.Rolling)
	var found Faults
	// A cancelled check returns what it has.
	_ = m.Guard(ctx, func() {
		for _, symbol := range r.set.Symbols {
			if def := symbol.Current; def.Kind == model.KindConstant || def.Kind == model.KindStored {
				found = append(found, faultsOf(m, func() { m.Global(def, nil) })...)
			}
		}
	})
	return ordered(found, r.set.Files)
}
