// Package machine runs rules. Each formula is lowered to expr's syntax tree, with its names already
// resolved to slots and its operators as calls to ours, and runs on expr's VM. A small loop steps through
// the statements between formulas.
//
// A machine serves one goroutine, and its compiled formulas are bound to it. Faults unwind by panic as far
// as Guard. Dice are drawn through the Driver alone, so rolling and exact odds run the same code.
package machine

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/expr-lang/expr/vm"
	"github.com/merun-rules/merun/interp/internal/explain"
	"github.com/merun-rules/merun/interp/internal/model"
	"github.com/merun-rules/merun/interp/internal/plan"
	"github.com/merun-rules/merun/lang"
	"github.com/merun-rules/merun/stdlib"
)

// Value is any value of the language.
type Value = stdlib.Value

// MaxSteps is the limit on steps, before any budget multiplies it.
const MaxSteps = 100_000_000

const (
	maxDepth   = 10_000
	maxSaid    = 100_000
	checkEvery = 4096 // steps between looks at the context
)

// cache holds a result that any machine may work out, and all would agree on.
type cache = atomic.Pointer[Value]

// Shared is what all machines on one rule set have in common.
type Shared struct {
	Set    *model.Set
	byID   []definitionState
	asking sync.Mutex // guards facts
	facts  plan.Facts
}

type definitionState struct {
	value cache // of a constant or a stored sheet
	ready sync.Once
	table *tableState
	masks []uint64 // of a sheet: for each derived field, the inputs that it depends on
}

// NewShared prepares a resolved set for running.
func NewShared(set *model.Set) *Shared {
	return &Shared{Set: set, byID: make([]definitionState, len(set.Definitions))}
}

// Mode is what a machine's formulas are compiled for.
type Mode int

// The modes.
const (
	Rolling Mode = iota
	Explaining
	Solving
)

// Machine runs the rules of one set.
type Machine struct {
	Driver Driver
	Solver Solver // in Solving mode
	Oracle Oracle
	Say    func(line string)
	Rolls  func(faces []int) // takes an example's queued faces
	Trace  *explain.Trace    // in Explaining mode
	Steps  int
	Budget int

	shared   *Shared
	mode     Mode
	planner  *plan.Planner
	routines []*Routine
	ctx      context.Context
	registers
	stack     []Value
	vms       []*vm.VM // one for each depth, since a running VM cannot be entered again
	nextCheck int
	stepLimit int
	said      int
	stop      *Stop
	tail      tailCall
	compared  comparison
	assigned  Value           // what the last assignment to a path set, for its explanation
	defaults  []*explain.Step // of the call that is about to start
	explained map[*cache]*explain.Step
	unsettled bool // some sheet has left its inputs to be rolled when they are read
}

// registers is what must be put back after a fault is caught.
type registers struct {
	frame   []Value
	top     int     // of the stack
	pending []Value // operands that wait for the rest of theirs
	calls   []activation
	still   *model.Body // what is running that may not roll
	direct  int         // above 0, calls are run and not solved
	resumed int         // the depth of the call that a solver is stepping through
}

type activation struct {
	routine *Routine
	site    *lang.Span
	frame   []Value
	depth   int // not counting blocks
}

// New returns a machine.
func New(shared *Shared, mode Mode) *Machine {
	return &Machine{
		shared: shared, mode: mode, Budget: 1,
		planner: plan.New(mode == Solving), routines: make([]*Routine, len(shared.Set.Bodies)),
	}
}

// Shared returns what the machine has in common with others.
func (m *Machine) Shared() *Shared { return m.shared }

// Context returns the context of the work in progress.
func (m *Machine) Context() context.Context { return m.ctx }

// Guard runs work from a clean start, and returns the fault or the cancellation that stopped it.
func (m *Machine) Guard(ctx context.Context, work func()) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	m.ctx, m.Steps = ctx, 0
	m.registers = registers{pending: m.pending[:0], calls: m.calls[:0]}
	m.Renew()
	if m.mode == Explaining {
		m.explained = map[*cache]*explain.Step{}
	}
	if stop := m.Catch(work); stop != nil {
		return stop.Err
	}
	return nil
}

// Renew gives the next trial or path the whole allowance of steps and say lines.
func (m *Machine) Renew() {
	m.stepLimit, m.said = m.Steps+MaxSteps*m.Budget, 0
	m.nextCheck = min(m.nextCheck, m.Steps+checkEvery)
}

// Spend counts work that is not an instruction.
func (m *Machine) Spend(steps int, place *lang.Span) {
	if m.Steps += steps; m.Steps >= m.nextCheck {
		m.check(place)
	}
}

func (m *Machine) check(place *lang.Span) {
	m.nextCheck = m.Steps + checkEvery
	if err := m.ctx.Err(); err != nil {
		m.Abort(err)
	}
	if m.Steps > m.stepLimit {
		m.raiseLimit(m.innermostLoop(place), "this passed the limit of %d million steps", MaxSteps/1_000_000*m.Budget).
			withHint("is there a loop that never ends? If not, --budget raises the limit").throw()
	}
}

// allocate returns slots on the stack. Frames on an outgrown stack stay where they are.
func (m *Machine) allocate(size int) []Value {
	if m.top+size > len(m.stack) {
		m.stack = make([]Value, 2*(m.top+size)+64)
	}
	m.top += size
	return m.stack[m.top-size : m.top : m.top]
}

// Routine is a plan with its formulas, each compiled when it first runs.
type Routine struct {
	*plan.Routine
	code   []instruction
	lifted map[lang.Expr]*Routine
	Memo   int // for the solver's use
}

type instruction struct {
	*plan.Instr
	program *vm.Program
	leaf    leaf
	ready   bool
	draws   bool
}

func newRoutine(planned *plan.Routine) *Routine {
	r := &Routine{Routine: planned, code: make([]instruction, len(planned.Code))}
	for i := range r.code {
		r.code[i].Instr = &planned.Code[i]
	}
	return r
}

func (m *Machine) routine(body *model.Body) *Routine {
	if m.routines[body.ID] == nil {
		m.routines[body.ID] = newRoutine(m.planner.Routine(body))
	}
	return m.routines[body.ID]
}

// Question prepares a formula or block from outside the rules, or an example or a gauge.
func (m *Machine) Question(body *model.Body, want plan.Want) *Routine {
	return newRoutine(m.planner.Question(body, want))
}

// Block prepares a formula within a body, to run in a frame of that body.
func (m *Machine) Block(body *model.Body, formula lang.Expr, want plan.Want) *Routine {
	return newRoutine(m.planner.Block(body, formula, want))
}
