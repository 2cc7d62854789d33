package interp_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/merun-rules/merun/interp"
)

// FuzzEvaluation takes any rules and formula through every stage. None may panic, or blame merun itself.
func FuzzEvaluation(f *testing.F) {
	paths, _ := filepath.Glob("testdata/rules/*.mer")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for chunk := range strings.SplitSeq(string(text), "\n\n") {
			f.Add(chunk, "1")
		}
	}
	for _, formula := range []string{
		"blows(Sam with {ST: 2})", `Fighter(friend: Sam).friend["HP"]`, `[w.heft for w in weapons if w in Sam.arms]`,
		`{k: get(Sam, k) for k in Sam}`, `max([2d6kh1, 1D+1, "a"], by: text)`, `"{weapons("x")} {shuffle(1..3)}"`,
		`if chance(d6 > 3) == 1 / 2 then refusal(pick([])) else sort(faces((2)d4))[1..]`,
	} {
		f.Add(fighters, formula)
		f.Add(fighters+"amend table weapons {\n  column cost: 1..9 = 3\n  replace heft = base + 1\n}\namend Sam { ST = base + 1 }\n", formula)
	}
	f.Fuzz(func(t *testing.T, text, formula string) {
		blameless := func(_ any, err error) {
			if err != nil && strings.Contains(err.Error(), "merun itself") {
				t.Fatal(err)
			}
		}
		rules, err := load(t, "fuzz.mer", text)
		for _, declaration := range rules.Declarations() {
			declaration.Table()
		}
		rules.Rulings()
		if err != nil {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		s := rules.Session(interp.Options{Seed: new(uint64), Say: func(string) {}})
		blameless(s.Roll(ctx, formula))
		blameless(s.Explain(ctx, formula))
		blameless(s.Sheet(ctx, formula))
		blameless(s.Exec(ctx, formula))
		blameless(nil, rules.Check(ctx))
		outcomes, _ := rules.Test(ctx, nil)
		for _, outcome := range outcomes {
			blameless(nil, outcome.Faults)
		}
		blameless(s.Odds(ctx, formula, interp.OddsOptions{Exact: true}))
	})
}
