package main

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"testing"

	"github.com/merun-rules/merun/interp"
	"github.com/merun-rules/merun/stdlib"
	"github.com/spf13/afero"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// loader puts texts in files named by their places, and returns what loads them.
func loader(texts ...string) func() *interp.Rules {
	files, names := afero.NewMemMapFs(), make([]string, len(texts))
	for i, text := range texts {
		names[i] = fmt.Sprintf("%d.mer", i)
		check(afero.WriteFile(files, names[i], []byte(text), 0o600))
	}
	return func() *interp.Rules {
		rules, err := interp.Load(context.Background(), files, names...)
		check(err)
		return rules
	}
}

// benchmark gives the seconds that some work takes once.
func benchmark(work func(i int)) float64 {
	runtime.GC()
	result := testing.Benchmark(func(b *testing.B) {
		for i := range b.N {
			work(i)
		}
	})
	return result.T.Seconds() / float64(result.N)
}

func timed(work func(i int)) figure {
	return figure{amount: median([]float64{benchmark(work), benchmark(work), benchmark(work)})}
}

// timedInTurn alternates its rounds, so that a slow spell of the machine falls on both sides.
func timedInTurn(ours, theirs func(i int)) (figure, figure) {
	var a, b []float64
	for range 5 {
		a, b = append(a, benchmark(ours)), append(b, benchmark(theirs))
	}
	return figure{amount: median(a)}, figure{amount: median(b)}
}

func caller(text, name string) func(args ...interp.Value) interp.Value {
	session := loader(text)().Session(interp.Options{})
	return func(args ...interp.Value) interp.Value {
		value, err := session.Call(context.Background(), name, args...)
		check(err)
		return value
	}
}

const starlarkRules = `
def five(a, b, c):
    return (a + b) * 2 - c * 3 + 1

def blow(dx, count, bonus, armor):
    if roll(2, 0, 9) > dx:
        return 0
    return max(roll(count, 1, 6) + bonus - armor, 0)

def first_wins(first, second):
    turn = 0
    while True:
        turn = turn + 1
        second = second - blow(11, 2, 0, 3)
        if second <= 0:
            return True
        first = first - blow(9, 1, 3, 2)
        if first <= 0:
            return False
`

func starlarkCaller(name string) func(args ...starlark.Value) starlark.Value {
	random := rand.New(rand.NewPCG(1, 2))
	roll := starlark.NewBuiltin("roll", func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		count, _ := starlark.AsInt32(args[0])
		low, _ := starlark.AsInt32(args[1])
		high, _ := starlark.AsInt32(args[2])
		total := 0
		for range count {
			total += low + random.IntN(high-low+1)
		}
		return starlark.MakeInt(total), nil
	})
	thread := &starlark.Thread{}
	globals, err := starlark.ExecFileOptions(&syntax.FileOptions{While: true}, thread, "rules.star", starlarkRules, starlark.StringDict{"roll": roll})
	check(err)
	function := globals[name]
	return func(args ...starlark.Value) starlark.Value {
		value, err := starlark.Call(thread, function, args, nil)
		check(err)
		return value
	}
}

func embeddedRows() []row {
	sheet := func(others int) func() (figure, figure) {
		return func() (figure, figure) {
			changed := caller(thirtyFields()+manyRules(others), "changed")
			return timed(func(i int) { changed(i % 18) }), peer("sheet", fmt.Sprint(others))
		}
	}
	return []row{
		{"calling a five-operator rule from Go", "starlark-go", 1.5, func() (figure, figure) {
			ours, theirs := caller("rule five(a, b, c) = (a + b) * 2 - c * 3 + 1", "five"), starlarkCaller("five")
			if a, b := stdlib.Text(ours(9, 13, 4)), theirs(starlark.MakeInt(9), starlark.MakeInt(13), starlark.MakeInt(4)).String(); a != b {
				log.Fatalf("merun gives %s and starlark %s", a, b)
			}
			return timedInTurn(func(i int) { ours(i%100, 13, 4) },
				func(i int) { theirs(starlark.MakeInt(i%100), starlark.MakeInt(13), starlark.MakeInt(4)) })
		}},
		{"rolling the fight `first_wins(100, 120)`", "starlark-go", 1.5, func() (figure, figure) {
			text, err := os.ReadFile("fights.mer")
			check(err)
			ours, theirs := caller(string(text), "first_wins"), starlarkCaller("first_wins")
			return timedInTurn(func(int) { ours(100, 120) }, func(int) { theirs(starlark.MakeInt(100), starlark.MakeInt(120)) })
		}},
		{"changing one input of a 30-field sheet and reading all", "publicodes", 0.01, sheet(0)},
		{"changing that sheet beside 5,000 other rules", "publicodes", 0.01, sheet(5000)},
		{"loading 5,000 rules", "publicodes", 0.5, func() (figure, figure) {
			load := loader(manyRules(5000))
			return timed(func(int) { load() }), peer("load", "5000")
		}},
	}
}
