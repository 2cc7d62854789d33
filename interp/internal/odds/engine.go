// Package odds finds the exact distribution of a formula by driving the same compiled rules that roll it.
//
// A routine that may draw dice or loop is turned into a Markov chain. Its states are the places where it
// is about to draw, with the variables that it still needs. From each state the machine runs to the next,
// once for every way that the choices in between can fall. A choice is a whole roll, or a call whose own
// distribution has been solved and remembered. The chain is then solved, and never unrolled.
package odds

import (
	"context"
	"errors"
	"math"

	"github.com/merun-rules/merun/internal/prob"
	"github.com/merun-rules/merun/interp/internal/machine"
	"github.com/merun-rules/merun/lang"
	"github.com/merun-rules/merun/stdlib"
	"github.com/merun-rules/merun/stdlib/dice"
)

// Value is any value of the language.
type Value = stdlib.Value

// Distribution is the results of a roll, a call or a formula.
type Distribution struct {
	Outcomes   []Value
	Chances    []prob.P
	Unresolved prob.P

	cut  bool // an endless tail was cut off
	deep bool // recursion was cut off at a depth that may be raised
}

// Recursion that never repeats its arguments is followed this deep, and deeper while that still matters.
var depths = []int{256, 1024, 4096, 9900}

// negligible is how much of an endless tail may be left. It leaves room for several tails within 1e-15.
const negligible = 1e-16

// Engine solves formulas on one machine, in floating point or in fractions.
type Engine struct {
	Machine *machine.Machine
	exact   bool

	routines []*machine.Routine // by Memo, from 1
	rolls    map[roll]*Distribution
	memory
	chains []*chain // those being explored, and spare ones beyond depth
	chain  *chain   // the innermost
	depth  int
	limit  int // on depth
	spent
}

type roll struct {
	notation string
	faces    bool
}

// New returns an engine.
func New(shared *machine.Shared, exact bool) *Engine {
	return newEngine(shared, exact, 0)
}

func newEngine(shared *machine.Shared, exact bool, nesting int) *Engine {
	e := &Engine{Machine: machine.New(shared, machine.Solving), exact: exact}
	e.Machine.Driver, e.Machine.Solver, e.Machine.Oracle = e, e, &Oracle{nesting: nesting + 1}
	return e
}

// Forget drops what the engine has remembered, and keeps what it has compiled.
func (e *Engine) Forget() {
	e.rolls, e.memory, e.chains, e.chain, e.depth = nil, memory{}, nil, nil, 0
}

// Solve returns the distribution of a routine's result. Past its budget the error is a *TooBig.
func (e *Engine) Solve(ctx context.Context, r *machine.Routine, args []Value) (*Distribution, error) {
	if len(e.calls) > maxStates/4 {
		e.Forget()
	}
	frame := make([]Value, r.Slots)
	copy(frame, args)
	e.spent = spent{}
	var result *Distribution
	err := e.Machine.Guard(ctx, func() {
		for _, e.limit = range depths {
			if result = e.remembered(r, nil, frame); !result.deep || result.Unresolved.Float < 10*negligible {
				break
			}
			e.forgetDeep()
		}
	})
	if err != nil {
		e.Forget()
	}
	return result, err
}

// Total implements machine.Driver.
func (e *Engine) Total(d *dice.Dice) (Value, error) { return e.draw(d, false) }

// Faces implements machine.Driver.
func (e *Engine) Faces(d *dice.Dice) (Value, error) { return e.draw(d, true) }

func (e *Engine) draw(d *dice.Dice, faces bool) (Value, error) {
	if e.chain.replaying() {
		return e.chain.replay(), nil
	}
	key := roll{d.String(), faces}
	if e.rolls[key] == nil {
		rolled, err := e.distributionOf(d, faces)
		if errors.Is(err, dice.ErrTooMany) {
			e.giveUp(d.String() + " can fall in too many ways")
		} else if err != nil {
			return nil, err
		}
		if e.rolls == nil {
			e.rolls = map[roll]*Distribution{}
		}
		e.rolls[key] = rolled
	}
	return e.choose(e.rolls[key]), nil
}

func (e *Engine) distributionOf(d *dice.Dice, faces bool) (*Distribution, error) {
	if faces {
		odds, err := d.FaceOdds(e.exact, diceBudget{e})
		return converted(odds, machine.FaceList), err
	}
	odds, err := d.Odds(e.exact, diceBudget{e})
	return converted(odds, stdlib.FromTotal), err
}

func converted[T dice.Number | []int](odds *dice.Odds[T], toValue func(T) Value) *Distribution {
	if odds == nil {
		return nil
	}
	d := &Distribution{Chances: odds.Chances, Unresolved: odds.Unresolved, cut: !odds.Unresolved.IsZero()}
	for _, outcome := range odds.Outcomes {
		d.Outcomes = append(d.Outcomes, toValue(outcome))
	}
	return d
}

// Call implements machine.Solver.
func (e *Engine) Call(r *machine.Routine, site *lang.Span, frame []Value) Value {
	e.Machine.Settle(frame, r.Code[0].Live)
	if e.chain.replaying() {
		return e.chain.replay()
	}
	return e.choose(e.remembered(r, site, frame))
}

// place numbers a position in a routine.
func (e *Engine) place(r *machine.Routine, pc int) uint64 {
	if r.Memo == 0 {
		e.routines = append(e.routines, r)
		r.Memo = len(e.routines)
	}
	return uint64(r.Memo)<<32 | uint64(pc)
}

func (e *Engine) at(place uint64) (r *machine.Routine, pc int) {
	return e.routines[place>>32-1], int(place & math.MaxUint32)
}
