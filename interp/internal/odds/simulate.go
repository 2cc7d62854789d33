package odds

import (
	"context"
	"runtime"
	"sync"

	"github.com/merun-rules/merun/interp/internal/machine"
	"github.com/merun-rules/merun/stdlib/dice"
)

// Trials come in batches, each with a stream of dice of its own, so that the same trials are run however
// many cores share them.
const batchSize = 100

// Simulation is a formula rolled many times.
type Simulation struct {
	Trials   int
	Seed     uint64
	Progress func(done, total int)
	// Worker gives a machine for one goroutine, and what runs one trial on it.
	Worker func(machine.Driver) (m *machine.Machine, trial func() Value)

	mutex    sync.Mutex
	started  int // batches
	done     int
	tally    Tally
	failed   error
	failedAt int
}

// Tally counts outcomes.
type Tally struct {
	outcomes tuples
	Counts   []int
	Trials   int
}

// Outcomes lists the outcomes in the order of Counts.
func (t *Tally) Outcomes() []Value { return t.outcomes.values }

func (t *Tally) add(outcome Value, count int) {
	id, fresh := t.outcomes.internValue(outcome)
	if fresh {
		t.Counts = append(t.Counts, 0)
	}
	t.Counts[id] += count
	t.Trials += count
}

// Run gives the tally. With a cancelled context that is the tally so far, beside the error.
func (s *Simulation) Run(ctx context.Context) (*Tally, error) {
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), (s.Trials+batchSize-1)/batchSize) {
		workers.Go(func() { s.work(ctx) })
	}
	workers.Wait()
	return &s.tally, s.failed
}

// Affordable returns how many trials, between some bounds, take a few seconds.
func (s *Simulation) Affordable(ctx context.Context, least, most int) int {
	const probes, affordableSteps = 20, 20_000_000
	m, trial := s.Worker(&machine.Roller{Source: dice.NewRandom(s.Seed, 0)})
	// A fault here comes again in the simulation itself, which starts with the same dice.
	_ = m.Guard(ctx, func() {
		for range probes {
			m.Renew()
			trial()
		}
	})
	trials := affordableSteps / (m.Steps/probes + 1)
	return max(min(trials-trials%least, most), least)
}

// next reports a worker's last batch and hands out another, or -1.
func (s *Simulation) next(finished int) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.done += finished; finished > 0 && s.Progress != nil {
		s.Progress(s.done, s.Trials)
	}
	if s.failed != nil || s.started*batchSize >= s.Trials {
		return -1
	}
	s.started++
	return s.started - 1
}

func (s *Simulation) work(ctx context.Context) {
	random := dice.NewRandom(s.Seed, 0)
	m, trial := s.Worker(&machine.Roller{Source: random})
	var own Tally
	batch := 0
	err := m.Guard(ctx, func() {
		for size := 0; ; {
			if batch = s.next(size); batch < 0 {
				return
			}
			random.Reseed(s.Seed, uint64(batch))
			size = min(batchSize, s.Trials-batch*batchSize)
			for range size {
				m.Renew()
				own.add(trial(), 1)
			}
		}
	})
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for i, outcome := range own.Outcomes() {
		s.tally.add(outcome, own.Counts[i])
	}
	if err != nil && (s.failed == nil || batch < s.failedAt) {
		s.failed, s.failedAt = err, batch
	}
}
