package dice_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/merun-rules/merun/stdlib/dice"
)

// record writes each die as its face, then >value if that differs, and a letter for each mark.
func record(throw *dice.Throw) string {
	var parts []string
	for _, pool := range throw.Pools {
		for _, die := range pool.Dice {
			part := fmt.Sprint(die.Face)
			if die.Value != die.Face {
				part += fmt.Sprint(">", die.Value)
			}
			for i, marked := range []bool{die.Rerolled, die.Exploded, die.Dropped, die.Success, die.Failure} {
				if marked {
					part += "r!dsf"[i : i+1]
				}
			}
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, " ")
}

func TestThrowsOfKnownDice(t *testing.T) {
	for _, c := range []struct {
		text          string
		given         []int
		total, record string
		faces         []int
	}{
		{"0d6", nil, "0", "", nil},
		{"4d6kh3", []int{2, 5, 2, 6}, "13", "2d 5 2 6", []int{6, 5, 2}},
		{"2d6kh5", []int{2, 5}, "7", "2 5", []int{5, 2}},
		{"2d6dl5", []int{2, 5}, "0", "2d 5d", nil},
		{"3d20dl1dh1", []int{20, 3, 11}, "11", "20d 3d 11", []int{11}},
		{"2d6ro<3", []int{2, 3, 1}, "4", "2r 3 1", []int{3, 1}},
		{"2d6rr1", []int{1, 3, 1, 4}, "7", "1r 3 1r 4", []int{4, 3}},
		{"2d6!", []int{6, 3, 6, 2}, "17", "6! 3 6! 2", []int{6, 6, 3, 2}},
		{"2d6!kh1", []int{6, 3, 2}, "6", "6! 3d 2d", []int{6}},
		{"2d6!!kh1", []int{6, 3, 2}, "8", "6! 3d 2", []int{8}},
		{"2d6!!kl1", []int{6, 3, 2}, "3", "6!d 3 2d", []int{3}},
		{"1d6xo", []int{6, 6}, "12", "6! 6", []int{6, 6}},
		{"1d6!p", []int{6, 6, 1}, "11", "6! 6>5! 1>0", []int{6, 5, 0}},
		{"1d6ro1!", []int{1, 6, 1}, "7", "1r 6! 1", []int{6, 1}},
		{"3d6min2max5", []int{1, 6, 3}, "10", "1>2 6>5 3", []int{5, 3, 2}},
		{"4d10cs>=8cf1", []int{8, 1, 10, 4}, "1", "8s 1f 10s 4", []int{10, 8, 4, 1}},
		{"3d10cf<3", []int{2, 1, 3}, "2", "2f 1f 3", []int{3, 2, 1}},
		{"3d10kh1cs>=8", []int{8, 9, 2}, "1", "8d 9s 2d", []int{9}},
		{"1d4/3-2dF", []int{2, -1, 0}, "5/3", "2 -1 0", []int{2, 0, -1}},
		{"1d4*9223372036854775807", []int{2}, "18446744073709551614", "2", []int{2}},
	} {
		given := &dice.Given{Faces: c.given}
		throw, err := parse(t, c.text).Throw(given)
		if err != nil || len(given.Faces) > 0 {
			t.Errorf("%s: %v, with %v left", c.text, err, given.Faces)
		} else if throw.Total.String() != c.total || record(throw) != c.record || !slices.Equal(throw.Faces(), c.faces) {
			t.Errorf("%s: got %v from %q, with faces %v", c.text, throw.Total, record(throw), throw.Faces())
		}
	}
}

func TestThrowKeepsLabelsApart(t *testing.T) {
	throw, err := parse(t, "2d6[fire]+1").Throw(dice.NewRandom(1, 0))
	if err != nil || throw.Notation != "2d6[fire]+1" || throw.Pools[0].Notation != "2d6" || throw.Pools[0].Label != "fire" {
		t.Errorf("got %+v, %v", throw, err)
	}
}

func TestRollsThatFail(t *testing.T) {
	for _, c := range []struct {
		text  string
		given []int
		want  string
	}{
		{"2d6", []int{3}, "ran out"},
		{"2d6kh1", []int{3, 7}, "a d6 cannot show 7"},
		{"d%", []int{0}, "printed as zero as 100"},
		{"1dF", []int{2}, "from -1 to 1 cannot show 2"},
		{"1d6/(1d2-1)", []int{3, 1}, "1d2-1 came to zero"},
		{"1d6!", slices.Repeat([]int{6}, 1001), "1,000 explosions"},
		{"1d6rr1", slices.Repeat([]int{1}, 1_000_001), "million rerolls"},
	} {
		_, err := parse(t, c.text).Roll(&dice.Given{Faces: c.given})
		wantMessage(t, c.text, err, c.want)
	}
	total, err := parse(t, "1d6!").Roll(&dice.Given{Faces: append(slices.Repeat([]int{6}, 1000), 5)})
	if err != nil || total.Int != 6005 {
		t.Errorf("1,000 explosions give %v, %v", total, err)
	}
}

func draws(r *dice.Random, n, low, high int) []int {
	faces := make([]int, n)
	for i := range faces {
		faces[i], _ = r.Face(low, high)
	}
	return faces
}

// People keep seeds to repeat a run, so these faces must never change.
func TestSeedsGiveTheSameRollsForEver(t *testing.T) {
	r := dice.NewRandom(9, 9)
	for _, c := range []struct {
		seed, stream uint64
		sides        int
		want         string
	}{
		{1, 0, 6, "[6 6 3 6 6 1 4 6]"},
		{1, 1, 6, "[3 3 2 6 1 4 1 5]"},
		{42, 0, 1_000_000, "[349330 102007 719816 241978 769819 449913 96911 908648]"},
	} {
		r.Reseed(c.seed, c.stream)
		if got := fmt.Sprint(draws(r, 8, 1, c.sides)); got != c.want {
			t.Errorf("seed %d, stream %d: got %s", c.seed, c.stream, got)
		}
	}
}

// wantFit applies a chi-squared test at about one chance in 30,000, by the Wilson-Hilferty approximation.
func wantFit(t *testing.T, what string, n int, chances map[int]float64, sample func() int) {
	t.Helper()
	seen := map[int]float64{}
	for range n {
		seen[sample()]++
	}
	misfit := func(seen, expected float64) float64 { return (seen - expected) * (seen - expected) / expected }
	var chi2, rareSeen, rareExpected, freedom float64
	for outcome, chance := range chances {
		if expected := chance * float64(n); expected < 10 {
			rareSeen, rareExpected = rareSeen+seen[outcome], rareExpected+expected
		} else {
			chi2, freedom = chi2+misfit(seen[outcome], expected), freedom+1
		}
		delete(seen, outcome)
	}
	if rareExpected > 0 {
		chi2 += misfit(rareSeen, rareExpected)
	} else {
		freedom--
	}
	variance := 2 / (9 * freedom)
	if z := (math.Cbrt(chi2/freedom) - 1 + variance) / math.Sqrt(variance); z > 4 || len(seen) > 0 {
		t.Errorf("%s: chi-squared is %.1f with %v degrees of freedom; impossible outcomes: %v", what, chi2, freedom, seen)
	}
}

func uniform(low, high int) map[int]float64 {
	chances := map[int]float64{}
	for face := low; face <= high; face++ {
		chances[face] = 1 / float64(high-low+1)
	}
	return chances
}

func TestRandomIsFair(t *testing.T) {
	r := dice.NewRandom(7, 0)
	face := func(low, high int) int { return draws(r, 1, low, high)[0] }
	for _, die := range [][2]int{{1, 2}, {1, 6}, {1, 20}, {-1, 1}, {0, 999}} {
		wantFit(t, fmt.Sprint(die), 60_000, uniform(die[0], die[1]), func() int { return face(die[0], die[1]) })
	}
	wantFit(t, "one die and the next", 60_000, uniform(0, 99), func() int { return 10*face(0, 9) + face(0, 9) })

	var n uint64
	first := func(seed, stream uint64) int {
		r.Reseed(seed, stream)
		return face(0, 9)
	}
	wantFit(t, "neighbouring seeds", 60_000, uniform(0, 99), func() int { n += 2; return 10*first(n, 0) + first(n+1, 0) })
	wantFit(t, "neighbouring streams", 60_000, uniform(0, 99), func() int { n += 2; return 10*first(0, n) + first(0, n+1) })
}

// These pools are too large to enumerate.
func TestRollsFitTheOdds(t *testing.T) {
	r := dice.NewRandom(3, 0)
	for _, text := range []string{"20d10kh5", "40d6dl3dh7", "8d6ro1!p>=5kh4", "10d10!>=8dl2cs>=8cf1", "7d10!!kh3", "6d6xodh2", "12d6rr1!"} {
		d := parse(t, text)
		odds := oddsOf(t, text, false)
		chances := map[int]float64{}
		for i, total := range odds.Outcomes {
			chances[total.Int] = odds.Chances[i].Float
		}
		wantFit(t, text, 20_000, chances, func() int {
			total, _ := d.Roll(r)
			return total.Int
		})
	}
}

var rolled = []string{"1d20+5", "3d6", "4d6kh3", "4d6ro1dl1", "10d10!cs>=8", "20d10kh5"}

func TestRollDoesNotAllocate(t *testing.T) {
	r := dice.NewRandom(1, 0)
	for _, text := range append(rolled, "1000d6") {
		d := parse(t, text)
		if n := testing.AllocsPerRun(100, func() { _, _ = d.Roll(r) }); n > 0 {
			t.Errorf("%s allocates %v times", text, n)
		}
	}
}

func BenchmarkRoll(b *testing.B) {
	for _, text := range rolled {
		b.Run(text, func(b *testing.B) {
			d, r := parse(b, text), dice.NewRandom(1, 0)
			b.ReportAllocs()
			for b.Loop() {
				if _, err := d.Roll(r); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
