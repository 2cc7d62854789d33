package interp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/merun-rules/merun/interp/internal/fault"
	"github.com/merun-rules/merun/interp/internal/load"
	"github.com/merun-rules/merun/interp/internal/machine"
	"github.com/merun-rules/merun/interp/internal/model"
	"github.com/merun-rules/merun/interp/internal/plan"
	"github.com/merun-rules/merun/lang"
	"github.com/merun-rules/merun/stdlib/dice"
)

// Outcome is how one example went. It passed if it has no Faults.
type Outcome struct {
	Title  string
	Place  lang.Span
	Faults Faults
}

// Test runs the examples of the wanted files, or of all if wanted is nil. Each sees only the changes made
// by its own file and the files that it uses.
func (r *Rules) Test(ctx context.Context, wanted func(*File) bool) ([]Outcome, error) {
	if err := r.faults.orNil(); err != nil {
		return nil, err
	}
	changers := slices.DeleteFunc(slices.Clone(r.set.Files), func(file *load.File) bool { return !changesRules(file) })
	views := map[string]*Rules{"": r}
	var outcomes []Outcome
	for i, example := range r.set.Examples {
		if wanted != nil && !wanted(r.Files()[example.File.Index]) {
			continue
		}
		hidden := ""
		for _, file := range changers {
			if !example.File.Sees(file) {
				hidden += fmt.Sprint(file.Index, " ")
			}
		}
		if views[hidden] == nil {
			views[hidden] = link(r.set.Files, example.File.Sees)
		}
		view := views[hidden]
		outcome, err := view.runExample(ctx, view.set.Examples[i])
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, nil
}

func (r *Rules) runExample(ctx context.Context, example *model.Body) (Outcome, error) {
	var seed uint64
	s := r.Session(Options{Seed: &seed, Say: func(string) {}})
	defer s.Close()
	m, queue := s.machine(machine.Rolling), &dice.Given{}
	m.Rolls = func(faces []int) { queue.Faces, s.roller.Source = append(queue.Faces, faces...), queue }
	header := example.Span
	header.End = example.Block.Start
	outcome := Outcome{Title: example.Name, Place: header}
	err := asFaults(m.Guard(ctx, func() { m.Run(m.Question(example, plan.AsIs)) }))
	if err != nil && !errors.As(err, &outcome.Faults) {
		return outcome, err
	}
	if err == nil && len(queue.Faces) > 0 {
		outcome.Faults = Faults{fault.At(header, "this example ends with %s of its rolls unused", fault.Count(len(queue.Faces), "face"))}
	}
	return outcome, nil
}
