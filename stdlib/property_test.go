package stdlib

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// integers cluster round the edges where a number changes its form.
var integers = rapid.Custom(func(t *rapid.T) *big.Int {
	edge := rapid.SampledFrom([]int64{0, 0, math.MaxInt32, math.MinInt32, math.MaxInt64, math.MinInt64, rapid.Int64().Draw(t, "any")})
	n := big.NewInt(edge.Draw(t, "edge"))
	return n.Add(n, big.NewInt(rapid.Int64Range(-12, 12).Draw(t, "beside")))
})

var rationals = rapid.Custom(func(t *rapid.T) *big.Rat {
	num, den := integers.Draw(t, "num"), integers.Draw(t, "den")
	if den.Sign() == 0 || rapid.Bool().Draw(t, "whole") {
		return new(big.Rat).SetInt(num)
	}
	return new(big.Rat).SetFrac(num, den)
})

func TestArithmeticAgreesWithBigRat(t *testing.T) {
	floor := func(r *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom())) }
	rapid.Check(t, func(t *rapid.T) {
		for range 30 {
			x, y := rationals.Draw(t, "x"), rationals.Draw(t, "y")
			a, b := FromRat(x), FromRat(y)
			agree := func(name string, want *big.Rat, args ...Value) {
				if got, err := call(name, args...); err != nil || !Same(got, FromRat(want)) {
					t.Fatalf("%s%v is %s, want %v", name, args, outcome(got, err), want)
				}
			}
			agree("+", new(big.Rat).Add(x, y), a, b)
			agree("-", new(big.Rat).Sub(x, y), a, b)
			agree("*", new(big.Rat).Mul(x, y), a, b)
			agree("<>", big.NewRat(int64(x.Cmp(y)), 1), a, b)
			agree("negate", new(big.Rat).Neg(x), a)
			agree("^", new(big.Rat).Mul(x, new(big.Rat).Mul(x, x)), a, 3)
			agree("floor", floor(x), a)
			agree("ceil", new(big.Rat).Neg(floor(new(big.Rat).Neg(x))), a)
			rounded, _ := new(big.Rat).SetString(x.FloatString(0)) // also takes halves away from zero
			agree("round", rounded, a)
			if y.Sign() != 0 {
				times := new(big.Rat).Quo(x, y)
				agree("/", times, a, b)
				agree("%", new(big.Rat).Sub(x, new(big.Rat).Mul(floor(times), y)), a, b)
			}
		}
	})
}

// drawValue draws from few enough values that equal ones are common.
func drawValue(t *rapid.T, depth int) Value {
	atoms := []string{"none", "true", "false", "0", "3", "1/3", "2^70", "2^-70", "0D", "1D", `"a"`, `"A"`, "'a'", "'B'", "1d6", "2d6", "1..3", "1..", "..3", "1D..", "@a", "@b"}
	shape := rapid.IntRange(0, 2*min(depth, 1)).Draw(t, "shape")
	if shape == 0 {
		return read(rapid.SampledFrom(atoms).Draw(t, "atom"))
	}
	items := make([]Value, rapid.IntRange(0, 2).Draw(t, "length"))
	for i := range items {
		items[i] = drawValue(t, depth-1)
	}
	if shape == 1 {
		return must(NewList(items))
	}
	keys := rapid.Permutation([]string{"a", "b"}).Draw(t, "keys")
	return must(newRecord(keys[:len(items)], items, rapid.Bool().Draw(t, "keyed")))
}

func drawValues(t *rapid.T) []Value {
	values := make([]Value, 40)
	for i := range values {
		values[i] = drawValue(t, 2)
	}
	return values
}

func TestHashesFollowSameAndEqual(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := drawValues(t)
		for _, a := range values {
			for _, b := range values {
				if Same(a, b) && (Hash(a) != Hash(b) || !equal(a, b)) {
					t.Fatalf("%v and %v are the same, but differ by hash or by ==", a, b)
				}
				if equal(a, b) && (!equal(b, a) || equalHash(a, true) != equalHash(b, true)) {
					t.Fatalf("%v == %v, but not the other way round or not by hash", a, b)
				}
			}
		}
	})
}

func TestOrderIsTotal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := drawValues(t)
		slices.SortFunc(values, Order)
		for i, a := range values {
			for _, b := range values[i:] {
				if order := Order(a, b); order > 0 || order != -Order(b, a) || (order == 0) != Same(a, b) {
					t.Fatalf("%v comes before %v, but their order is %d and back %d", a, b, order, Order(b, a))
				}
			}
		}
	})
}

func TestChangedCopiesKnowTheirSize(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list := must(NewList([]Value{drawValue(t, 3), drawValue(t, 3)}))
		changed := must(Add(must(SetIndex(list, 1, drawValue(t, 3))), list)).(*List)
		if fresh := must(NewList(changed.Items())); changed.extent != fresh.extent {
			t.Fatalf("%v has the extent %v, want %v", changed, changed.extent, fresh.extent)
		}
	})
}

func TestCellsReadWhatTextPrints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := FromRat(rationals.Draw(t, "number"))
		pool := must(call("dice", rapid.IntRange(0, 20).Draw(t, "count"), rapid.IntRange(1, 100).Draw(t, "sides")))
		op := rapid.SampledFrom([]string{"+", "-", "*"}).Draw(t, "op")
		for _, v := range []Value{number, Code(rapid.Int32().Draw(t, "pips")), pool, must(call(op, pool, number)), must(call(op, number, pool))} {
			if got, err := ParseCell(Text(v)); err != nil || !Same(got, v) {
				t.Fatalf("%s reads back as %s", Text(v), outcome(got, err))
			}
		}
	})
}
