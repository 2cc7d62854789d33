package dice_test

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"testing"

	"github.com/merun-rules/merun/stdlib/dice"
)

func oddsOf(t failer, text string, exact bool) *dice.Odds[dice.Number] {
	t.Helper()
	odds, err := parse(t, text).Odds(exact, nil)
	if err != nil {
		t.Fatalf("the odds of %s: %v", text, err)
	}
	return odds
}

func floatMean(odds *dice.Odds[dice.Number]) float64 {
	mean := 0.0
	for i, total := range odds.Outcomes {
		value, _ := rat(total).Float64()
		mean += value * odds.Chances[i].Float
	}
	return mean
}

func TestMeans(t *testing.T) {
	for text, written := range map[string]string{
		"d20": "21/2", "2D6+1d8-1": "21/2", "1d6*10": "35", "3d6×10": "105", "(2d6+6)*5": "65", "d%": "101/2", "4dF": "0", "0d6": "0",
		"1d6/2": "7/4", "2d20kh1": "553/40", "2d20kl": "287/40", "4d6k3": "15869/1296", "4d6dl1": "15869/1296", "4d6dh1": "11347/1296",
		"1d6!": "21/5", "3d6x": "63/5", "1d10!>=9": "55/8", "2d6!!kh1": "29/5", "1d6!p": "4", "1d6xo": "49/12", "2d6ro1": "47/6", "2d6rr1": "8",
		"8d6min2": "88/3", "10d10cs>=8": "3", "10d10!cs>=8": "10/3", "10d10cs>=8cf1": "2", "100d6": "350", "3d20dl1dh1": "21/2",
		"20d10kh5": "45.19059741117352", "100d10kh10": "98.80964443871416",
	} {
		want, _ := new(big.Rat).SetString(written)
		wantFloat, _ := want.Float64()
		exact := oddsOf(t, text, true)
		for _, odds := range []*dice.Odds[dice.Number]{exact, oddsOf(t, text, false)} {
			if got := floatMean(odds); !(math.Abs(got-wantFloat) < 1e-12) {
				t.Errorf("the mean of %s is %v, want %s", text, got, written)
			}
		}
		if !exact.Unresolved.IsZero() || want.Denom().BitLen() > 32 {
			continue
		}
		mean := new(big.Rat)
		for i, total := range exact.Outcomes {
			mean.Add(mean, new(big.Rat).Mul(rat(total), exact.Chances[i].Rat()))
		}
		if mean.Cmp(want) != 0 {
			t.Errorf("the exact mean of %s is %v, want %s", text, mean, written)
		}
	}
}

func TestFloatTailsAreRightInRelativeTerms(t *testing.T) {
	for _, text := range []string{"100d6", "1000d6", "30d100", "700d2", "100d6ro1", "600d10cs>=8", "100d10kh10", "2000d6kh3", "50d6+50d8"} {
		floats, at := oddsOf(t, text, false), 0
		exact := oddsOf(t, text, true)
		for i, total := range exact.Outcomes {
			want, got := exact.Chances[i].Float, 0.0
			if at < len(floats.Outcomes) && floats.Outcomes[at] == total {
				got, at = floats.Chances[at].Float, at+1
			}
			if (got != 0 || want > 2e-280) && !(math.Abs(got-want) <= 1e-11*want) {
				t.Fatalf("%s comes to %v with chance %v, want %v", text, total, got, want)
			}
		}
	}
}

func TestLargePoolsAnswerInFloats(t *testing.T) {
	for text, want := range map[string]float64{"10000d6": 35_000, "1000d6!": 4200, "10000d10cs>=8": 3000, "10000d6kh3": 18} {
		if got := floatMean(oddsOf(t, text, false)); !(math.Abs(got/want-1) < 1e-11) {
			t.Errorf("the mean of %s is %v, want %v", text, got, want)
		}
	}
}

func TestExplosionsPastTheLimitAreUnresolved(t *testing.T) {
	want := math.Pow(199.0/200, 1001)
	if got := oddsOf(t, "1d200!>1cs1", false).Unresolved.Float; !(math.Abs(got/want-1) < 1e-9) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTooManyIsJudgedBeforehand(t *testing.T) {
	for _, exact := range []bool{false, true} {
		for _, text := range []string{"10000d1000000", "3d1000000", "10000d1000ro1", "5000d100kh2500", "10000d6!kh3", "2d10000*2d10000"} {
			if _, err := parse(t, text).Odds(exact, new(allowance(5e7))); !errors.Is(err, dice.ErrTooMany) {
				t.Errorf("the odds of %s: %v", text, err)
			}
		}
		if _, err := parse(t, "30d20").FaceOdds(exact, new(allowance(1e6))); !errors.Is(err, dice.ErrTooMany) {
			t.Errorf("the faces of 30d20: %v", err)
		}
	}
}

// Whichever call of the Budget fails, the work stops there with that error.
func TestBudgetStopsTheWork(t *testing.T) {
	for _, text := range []string{"300d6", "20d6!", "60d10kh20", "6d6ro1!kh3", "5d10!!kh2", "9d20*9d20-1d6", "1d30/1d30", "1d50000"} {
		for _, exact := range []bool{false, true} {
			d := parse(t, text)
			for _, work := range []func(dice.Budget) error{
				func(b dice.Budget) error { _, err := d.Odds(exact, b); return err },
				func(b dice.Budget) error { _, err := d.FaceOdds(exact, b); return err },
			} {
				for limit := allowance(0); limit < 3e6; limit = 2*limit + 50_000 {
					left := limit
					if err := work(&left); errors.Is(err, errSpent) != (left < 0) || left < -1e6 {
						t.Errorf("%s with %d to spend: %v, and %d left", text, limit, err, left)
					}
				}
			}
		}
	}
}

func TestOddsOfDividingByZero(t *testing.T) {
	d := parse(t, "1d6/1dF")
	_, err := d.Odds(false, nil)
	wantMessage(t, "odds", err, "1dF can come to zero")
	_, _, _, err = d.Bounds()
	wantMessage(t, "bounds", err, "1dF can come to zero")
}

func TestBounds(t *testing.T) {
	for text, want := range map[string]string{
		"2d6+6": "8..18", "-1d4": "-4..-1", "10000d1000000": "10000..10000000000", "1d6/1d4": "0.25..6", "1d6/(1d4*2-5)": "-6..6",
		"2d6rr1": "4..12", "1d6xo": "1..12", "1d6!": "1..", "1-1d6!": "..0", "1d6!-1d6!": "..", "4d6!kh3": "3..18", "4d6!kl3": "3..15",
		"4d6!dl1": "3..", "2d6!!max10": "2..20", "5d10cs>=8cf1": "-5..5", "2d6!kh30": "2..180",
	} {
		d := parse(t, text)
		low, high, _, err := d.Bounds()
		below, above, _ := d.OpenEnds()
		got := ".."
		if !below {
			got = low.String() + got
		}
		if !above {
			got += high.String()
		}
		if err != nil || got != want {
			t.Errorf("%s runs %s (%v), want %s", text, got, err, want)
		}
	}
}

func BenchmarkOdds(b *testing.B) {
	for _, text := range []string{"3d6", "4d6kh3", "100d6", "20d10kh5", "100d10kh10", "10d6!", "4d6!kh3", "1000d6", "10000d6"} {
		for _, exact := range []bool{false, true} {
			if exact && text == "10000d6" {
				continue
			}
			b.Run(fmt.Sprintf("%s/exact=%v", text, exact), func(b *testing.B) {
				for b.Loop() {
					oddsOf(b, text, exact)
				}
			})
		}
	}
}
