package interp_test

import (
	"context"
	"errors"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/merun-rules/merun/interp"
	"github.com/merun-rules/merun/stdlib"
)

const fighters = `
table weapons(name) {
  | name  | damage | heft         |
  | Sword | 1d8    | =len(name) * 2 |
}
sheet Fighter {
  input ST: 1.. = roll(3d6)
  input arms: [weapons] = ["sword"]
  input friend: Fighter or none = none
  input notes = {}
  HP = 2 * ST + weapons(arms[1]).heft
}
create Fighter Sam { ST = 5 }
procedure blows(target) {
  let [hp, count] = [target.HP, 0]
  while hp > 0 {
    hp = hp - roll(weapons("Sword").damage)
    count = count + 1
  }
  return count
}
procedure sprawl() {
  let [a, b] = [0, 0]
  while d1000 > 1 {
    a = a + roll(d100)
    b = b + roll(d100)
  }
  return a * b
}
procedure spin() { while true {} }
`

func TestOneRuleSetServesManyGoroutines(t *testing.T) {
	rules := mustLoad(t, fighters)
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			s := rules.Session(interp.Options{})
			defer s.Close()
			s.Set("st", i+1)
			if hp, err := s.Eval(t.Context(), "(Sam with {ST: st}).HP + Sam.HP"); hp != 2*(i+1)+30 {
				t.Errorf("got %v, %v", hp, err)
			}
			if step, err := s.Explain(t.Context(), "Sam.HP"); err != nil || step.Value != "20" {
				t.Errorf("got %v, %v", step, err)
			}
			for _, options := range []interp.OddsOptions{{}, {Exact: true}, {Simulate: 300}} {
				if odds, err := s.Odds(t.Context(), "blows(Sam) >= 3", options); err != nil || odds.Outcomes[0].Value != true {
					t.Errorf("got %v, %v", odds, err)
				}
			}
			if len(rules.Declarations()) == 0 || len(rules.Check(t.Context())) > 0 {
				t.Error("the rules look different")
			}
		})
	}
	group.Wait()
}

// cancelledLater is a context that is cancelled once it has been looked at a few times.
type cancelledLater struct {
	context.Context
	sync.Mutex
	looks int
}

func (c *cancelledLater) Err() error {
	c.Lock()
	defer c.Unlock()
	if c.looks++; c.looks > 5 {
		return context.Canceled
	}
	return nil
}

func TestCancellationStopsEverything(t *testing.T) {
	s := mustLoad(t, fighters).Session(interp.Options{})
	for name, work := range map[string]func(context.Context) error{
		"eval":    func(ctx context.Context) error { _, err := s.Eval(ctx, "refusal(spin())"); return err },
		"explain": func(ctx context.Context) error { _, err := s.Explain(ctx, "spin()"); return err },
		"chance":  func(ctx context.Context) error { _, err := s.Eval(ctx, "mean(sprawl())"); return err },
		"odds":    func(ctx context.Context) error { _, err := s.Odds(ctx, "sprawl()", interp.OddsOptions{}); return err },
		"dice":    func(ctx context.Context) error { _, err := s.Odds(ctx, "9000d6", interp.OddsOptions{}); return err },
	} {
		if err := work(&cancelledLater{Context: t.Context()}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
		if odds, err := s.Odds(t.Context(), "Sam.HP", interp.OddsOptions{}); err != nil || odds.Outcomes[0].Value != 20 {
			t.Errorf("after %s the session gives %v, %v", name, odds, err)
		}
	}
	odds, err := s.Odds(&cancelledLater{Context: t.Context()}, "blows(Sam)", interp.OddsOptions{Simulate: 1e9})
	if err != nil || !odds.Interrupted || odds.Trials == 0 {
		t.Errorf("a cancelled simulation gives %v, %v", odds, err)
	}
}

func TestOneSeedGivesOneAnswerOnAnyNumberOfCores(t *testing.T) {
	rules, seed := mustLoad(t, fighters), uint64(7)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var answers []*interp.Odds
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		odds, err := rules.Session(interp.Options{Seed: &seed}).Odds(t.Context(), "blows(Sam)", interp.OddsOptions{Simulate: 2345})
		if err != nil || odds.Trials != 2345 {
			t.Fatal(odds, err)
		}
		answers = append(answers, odds)
	}
	if !reflect.DeepEqual(answers[0], answers[1]) {
		t.Errorf("got %v and %v", answers[0], answers[1])
	}
}

func TestExecKeepsVariablesUnlessItFails(t *testing.T) {
	s := mustLoad(t, fighters).Session(interp.Options{})
	for _, step := range []struct{ statements, want string }{
		{"let hero = Sam", "none"},
		{"hero.ST = 6\nhero.HP", "22"},
		{"hero.ST = 7\n1 / 0", "zero"},
		{"hero.HP", "22"},
		{"return 1", "belongs in a procedure"},
	} {
		value, err := s.Exec(t.Context(), step.statements)
		if got := stdlib.Literal(value); err == nil && got != step.want || err != nil && !strings.Contains(err.Error(), step.want) {
			t.Errorf("%s: got %s, %v; want %s", step.statements, got, err, step.want)
		}
	}
}

func TestASavedSheetReadsBack(t *testing.T) {
	made := `Fighter(friend: Fighter(friend: Sam), notes: {"a \{b\} \"c\"": [1 / 3, -(1D+1), 2d6!+1, dice(2, 0..9), 1.., blows, weapons("sword"), none]})`
	before, err := mustLoad(t, fighters).Session(interp.Options{}).Sheet(t.Context(), made)
	if err != nil {
		t.Fatal(err)
	}
	saved := before.Create("Saved")
	after, err := mustLoad(t, fighters+saved).Session(interp.Options{}).Sheet(t.Context(), "Saved")
	if err != nil || after.Create("Saved") != saved {
		t.Errorf("saved\n%s\nand read back %v, %v", saved, after, err)
	}
}
