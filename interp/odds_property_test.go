package interp

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/merun-rules/merun/stdlib"
	"github.com/spf13/afero"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "20261225"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// writer generates small programs. Each die and loop uses up some fuel, so that all faces can be listed.
type writer struct {
	*rapid.T
	fuel      int
	variables []string
	fresh     int
}

const helpers = `
rule bump(n, unused = 0) = n + roll(d2)
rule steps(n, said) = if n <= 0 or d2 == 1 then n else steps(n - 1, said + 1)
rule depth(n) = if n <= 0 or d2 == 1 then 0 else 1 + depth(n - 1)
table chart(n) gives x {
  | n   | x             |
  | ..1 | 4             |
  | 2+  | =n + roll(d2) |
}
sheet Pair {
  input x = roll(d2)
  input y = x + roll(d2)
  both = x * y
}
`

func (w *writer) choose(n int) int { return rapid.IntRange(0, n-1).Draw(w.T, "") }

func (w *writer) spend(fuel int) bool {
	if w.fuel < fuel {
		return false
	}
	w.fuel -= fuel
	return true
}

// fill replaces each N with a number and each C with a condition.
func (w *writer) fill(form string, depth int) string {
	var out strings.Builder
	for i, r := range form {
		switch alone := i+1 == len(form) || form[i+1] < 'a' || form[i+1] > 'z'; {
		case r == 'N' && alone:
			out.WriteString(w.number(depth + 1))
		case r == 'C' && alone:
			out.WriteString(w.condition(depth + 1))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

var numberForms = []struct {
	fuel int
	form string
}{
	{1, "roll(d2)"}, {1, "roll(d3)"}, {2, "roll(2d2kh1)"}, {2, "roll(d3ro1)"}, {1, "pick([N, 5])"}, {2, "faces(2d3)[2]"},
	{0, "(N + N)"}, {0, "(N - N)"}, {0, "(N * N % 5)"}, {0, "(if C then N else N)"}, {0, "max(N, N, N)"}, {1, "min(N, d3)"},
	{0, "sum([N, N, N])"}, {2, "sum([roll(d2) * i for i in 1..2])"}, {2, "len([i for i in 1..2 if d2 == 1])"},
	{2, "sort([roll(d3) for i in 1..2])[1]"}, {2, "[roll(d3) for i in 1..2][1]"}, {2, `{i: roll(d2) for i in 1..2}["2"]`},
	{2, "len([f for f in faces(2d3) if f > N])"}, {2, "sum([f * f for f in faces(2d3kh1)])"},
	{1, "bump(N, N)"}, {2, "steps(2, N)"}, {2, "depth(2)"}, {1, "chart(N)"}, {2, "Pair().both"}, {1, "(Pair(x: N) with {x: 1}).y"},
}

func (w *writer) number(depth int) string {
	if choice := numberForms[w.choose(len(numberForms))]; depth < 4 && w.choose(4) > 0 && w.spend(choice.fuel) {
		return w.fill(choice.form, depth)
	}
	if w.choose(3) == 0 {
		return fmt.Sprint(w.choose(4))
	}
	return w.variables[w.choose(len(w.variables))]
}

func (w *writer) condition(depth int) string {
	forms := []string{"N < N", "N == N", "N in 1..2", "(C and C)", "(C or not C)"}
	if depth > 2 {
		forms = forms[:3]
	}
	return w.fill(forms[w.choose(len(forms))], depth)
}

func (w *writer) block(depth int, inLoop bool) string {
	defer func(variables []string) { w.variables = variables }(slices.Clone(w.variables))
	var lines []string
	for range 1 + w.choose(3) {
		lines = append(lines, w.statement(depth, inLoop))
	}
	return "{\n" + strings.Join(lines, "\n") + "\n}"
}

func (w *writer) statement(depth int, inLoop bool) string {
	w.fresh++
	name, old := fmt.Sprint("v", w.fresh), w.variables[w.choose(len(w.variables))]
	loopBody := func() string {
		w.fuel /= 2
		return w.block(depth+1, true)
	}
	switch kind := w.choose(13); {
	case kind == 0:
		defer func() { w.variables = append(w.variables, name) }()
		return w.fill("let "+name+" = N", 0)
	case kind == 1:
		return w.fill(`say "{N}"`, 0)
	case kind == 2:
		return w.fill("if C { return N }", 0)
	case kind == 3 && inLoop:
		return w.fill("if C { "+[]string{"break", "continue"}[w.choose(2)]+" }", 0)
	case kind == 4 && depth < 2:
		return w.fill("if C ", 0) + w.block(depth+1, inLoop) + " else " + w.block(depth+1, inLoop)
	case kind == 5 && depth < 2:
		return w.fill("if C ", 0) + w.block(depth+1, inLoop)
	case kind == 6 && depth < 2:
		return "for " + name + " in 1..2 " + loopBody()
	case kind == 7 && depth < 2:
		return fmt.Sprintf("let %s = 0\nwhile %[1]s < 2 {\n%[1]s = %[1]s + 1\nif true %s\n}", name, loopBody())
	case kind == 8 && w.spend(2):
		return fmt.Sprintf("let %s = [roll(d3) for i in 1..2]\n%s = %s", name, old, []string{"max(" + name + ")", name + "[1]"}[w.choose(2)])
	case kind == 10 && w.spend(2):
		update := []string{"%[1]s + f", "%[1]s * 2 + f", "%[1]s + (if %[1]s > 1 then f else 1)", "f - %[1]s"}[w.choose(4)]
		return fmt.Sprintf("let %s = 0\nfor f in faces(2d3) { %[1]s = "+update+" }\n%[2]s = %[1]s", name, old)
	case kind == 9 && w.spend(2):
		return fmt.Sprintf("let %s = Pair()\n%s = %s + %[1]s.y", name, old, w.number(1))
	}
	return w.fill(old+" = N", 0)
}

// everyFace is a source of dice that goes through all the ways they can fall.
type everyFace struct {
	faces, highs []int
	next         int
	chance       *big.Rat
}

func (e *everyFace) Face(low, high int) (int, error) {
	if e.next == len(e.faces) {
		e.faces, e.highs = append(e.faces, low), append(e.highs, high)
	}
	e.next++
	e.chance.Mul(e.chance, big.NewRat(1, int64(high-low+1)))
	return e.faces[e.next-1], nil
}

func (e *everyFace) turn() bool {
	for last := len(e.faces) - 1; last >= 0; last-- {
		if e.faces[last]++; e.faces[last] <= e.highs[last] {
			return true
		}
		e.faces, e.highs = e.faces[:last], e.highs[:last]
	}
	return false
}

func enumerate(t *rapid.T, rules *Rules) map[string]*big.Rat {
	source, totals := &everyFace{}, map[string]*big.Rat{}
	s := rules.Session(Options{Say: func(string) {}})
	s.roller.Source = source
	for more := true; more; more = source.turn() {
		source.next, source.chance = 0, big.NewRat(1, 1)
		value, err := s.Roll(t.Context(), "play(1, 2)")
		if err != nil {
			t.Fatal(err)
		}
		if sofar := totals[stdlib.Literal(value)]; sofar != nil {
			source.chance.Add(source.chance, sofar)
		}
		totals[stdlib.Literal(value)] = source.chance
	}
	return totals
}

func loadText(t *rapid.T, text string) *Rules {
	t.Log(text)
	files := afero.NewMemMapFs()
	if err := afero.WriteFile(files, "play.mer", []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	rules, err := Load(t.Context(), files, "play.mer")
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func oddsOf(t *rapid.T, rules *Rules, options OddsOptions) *Odds {
	var seed uint64 = 1
	odds, err := rules.Session(Options{Seed: &seed}).Odds(t.Context(), "play(1, 2)", options)
	if err != nil {
		t.Fatal(err)
	}
	return odds
}

func TestOddsEqualEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := &writer{T: t, fuel: 8, variables: []string{"a", "b"}}
		rules := loadText(t, helpers+"procedure play(a, b) {\nif true "+w.block(0, false)+w.fill("\nreturn N\n}", 0))
		want := enumerate(t, rules)
		exact, float := oddsOf(t, rules, OddsOptions{Exact: true}), oddsOf(t, rules, OddsOptions{})
		if len(exact.Outcomes) != len(want) || len(float.Outcomes) != len(want) || exact.UnresolvedFraction.Sign() != 0 {
			t.Fatalf("got %v, want %v", exact, want)
		}
		for i, outcome := range exact.Outcomes {
			if chance := want[stdlib.Literal(outcome.Value)]; chance == nil || chance.Cmp(outcome.Fraction) != 0 || math.Abs(float.Outcomes[i].P-outcome.P) > 1e-12 {
				t.Fatalf("got %v and %v, want %v", outcome, float.Outcomes[i], chance)
			}
		}
	})
}

// These programs have cycles and endless tails, so their faces cannot be listed.
func TestLoopsSumToOneAndAgreeWithSimulation(t *testing.T) {
	const trials = 1500
	rapid.Check(t, func(t *rapid.T) {
		w := &writer{T: t, fuel: 3, variables: []string{"a", "b"}}
		turn := w.block(1, false) + "\na = a % 4\nb = b % 3\n"
		body := []string{
			"while d3 > 1 {\nif true " + turn + "}\nreturn a",
			"if d3 == 1 { return a }\nif true " + turn + "return play(b, a)",
			"if d2 == 1 { return a }\nif true " + turn + "return (1 + play(b, a)) % 3",
			"let n = 0\nwhile d2 == 1 {\nn = n + 1\nif true " + turn + "}\nreturn n + a",
		}[w.choose(4)]
		rules := loadText(t, helpers+"procedure play(a, b) {\n"+body+"\n}")
		float, simulated := oddsOf(t, rules, OddsOptions{}), oddsOf(t, rules, OddsOptions{Simulate: trials})
		total, chances := float.Unresolved, map[string]float64{}
		for _, outcome := range float.Outcomes {
			total, chances[stdlib.Literal(outcome.Value)] = total+outcome.P, outcome.P
		}
		if float.Method != "exact" || math.Abs(total-1) > 1e-12 || float.Unresolved > 1e-15 {
			t.Fatalf("%s odds total %v, with %v unresolved", float.Method, total, float.Unresolved)
		}
		exact := oddsOf(t, rules, OddsOptions{Exact: true})
		sum := exact.UnresolvedFraction
		for _, outcome := range exact.Outcomes {
			if sum.Add(sum, outcome.Fraction); math.Abs(outcome.P-chances[stdlib.Literal(outcome.Value)]) > 1e-12 {
				t.Fatalf("in fractions %v, in floating point %v", outcome, chances)
			}
		}
		if sum.Cmp(big.NewRat(1, 1)) != 0 {
			t.Fatalf("the fractions total %v", sum)
		}
		for _, outcome := range simulated.Outcomes {
			p := chances[stdlib.Literal(outcome.Value)]
			if p == 0 || math.Abs(outcome.P-p) > 5*math.Sqrt(math.Abs(p*(1-p))/trials)+3.0/trials {
				t.Fatalf("simulated %v, exactly %v", outcome, p)
			}
		}
	})
}
