package prob_test

import (
	"flag"
	"math"
	"math/big"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/merun-rules/merun/internal/prob"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // the command line can still choose another
		panic(err)
	}
	os.Exit(m.Run())
}

func TestArithmeticAgreesWithBigRat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		exact := rapid.Bool().Draw(t, "exact")
		type pair struct {
			got  prob.P
			want *big.Rat
		}
		made := []pair{{prob.Zero, new(big.Rat)}, {prob.One, big.NewRat(1, 1)}}
		for range 3 {
			den := rapid.IntRange(1, 36).Draw(t, "den")
			num := rapid.IntRange(0, den).Draw(t, "num")
			made = append(made, pair{ratio(num, den, exact), big.NewRat(int64(num), int64(den))})
		}
		for range 10 {
			// One side is never Zero or One, which carry no mode of their own.
			a, b := rapid.SampledFrom(made[2:]).Draw(t, "a"), rapid.SampledFrom(made).Draw(t, "b")
			if rapid.Bool().Draw(t, "swap") {
				a, b = b, a
			}
			switch op := rapid.IntRange(0, 3).Draw(t, "op"); {
			case op == 0:
				made = append(made, pair{a.got.Plus(b.got), new(big.Rat).Add(a.want, b.want)})
			case op == 1:
				made = append(made, pair{a.got.Times(b.got), new(big.Rat).Mul(a.want, b.want)})
			case op == 2 && b.want.Sign() != 0:
				made = append(made, pair{a.got.Over(b.got), new(big.Rat).Quo(a.want, b.want)})
			default:
				made = append(made, pair{a.got.Reduced(), a.want})
			}
		}
		// Checking only at the end also shows that no operation changed its operands.
		for _, p := range made {
			want, _ := p.want.Float64()
			if !(math.Abs(p.got.Float-want) <= 1e-12*want) || p.got.IsZero() != (want == 0) {
				t.Fatalf("got %v, want %v", p.got.Float, want)
			}
			if exact && p.got.Rat().Cmp(p.want) != 0 || !exact && p.got.Exact != nil {
				t.Fatalf("got %v, want %v", p.got.Rat(), p.want)
			}
		}
	})
}

func TestTinyExactChanceIsNotZero(t *testing.T) {
	tiny := prob.BigRatio(big.NewInt(1), new(big.Int).Lsh(big.NewInt(1), 5000))
	if tiny.Float != 0 || tiny.IsZero() {
		t.Errorf("got float %v and IsZero %v", tiny.Float, tiny.IsZero())
	}
	if half := tiny.Over(tiny.Plus(tiny)); half.Float != 0.5 {
		t.Errorf("x / 2x is %v", half.Float)
	}
}

func TestSumsKeepTheLeastDenominator(t *testing.T) {
	sum := prob.Zero
	for range 200 {
		sum = sum.Plus(ratio(1, 1296, true)).Plus(ratio(1, 400, true))
	}
	if sum.Words() != 1 {
		t.Errorf("the denominator has grown to %d words", sum.Words())
	}
}

func TestReducedShrinksAFraction(t *testing.T) {
	huge := new(big.Int).Lsh(big.NewInt(1), 640)
	half := prob.BigRatio(huge, new(big.Int).Lsh(huge, 1))
	if half.Words() < 10 || half.Reduced().Words() != 1 || ratio(1, 2, false).Words() != 0 {
		t.Errorf("%d words reduce to %d", half.Words(), half.Reduced().Words())
	}
}

func ratio(num, den int, exact bool) prob.P {
	if exact {
		return prob.BigRatio(big.NewInt(int64(num)), big.NewInt(int64(den)))
	}
	return prob.P{Float: float64(num) / float64(den)}
}
