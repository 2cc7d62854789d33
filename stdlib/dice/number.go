package dice

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"strconv"
)

// Number is an exact total. Rat is nil when it is a whole number that fits Int, and is never changed.
type Number struct {
	Int int
	Rat *big.Rat
}

func zeroDivisor(divisor *Dice) error {
	return fmt.Errorf("%s can come to zero, and nothing can be divided by zero", divisor)
}

func fromRat(r *big.Rat) Number {
	if r.IsInt() && r.Num().IsInt64() {
		if n := r.Num().Int64(); int64(int(n)) == n {
			return Number{Int: int(n)}
		}
	}
	return Number{Rat: r}
}

func (n Number) rat() *big.Rat {
	if n.Rat != nil {
		return n.Rat
	}
	return new(big.Rat).SetInt64(int64(n.Int))
}

func (n Number) is(whole int) bool { return n.Rat == nil && n.Int == whole }

func (n Number) sign() int {
	if n.Rat != nil {
		return n.Rat.Sign()
	}
	return cmp.Compare(n.Int, 0)
}

func (n Number) compare(m Number) int {
	if n.Rat == nil && m.Rat == nil {
		return cmp.Compare(n.Int, m.Int)
	}
	if a, b, ok := n.smallFraction(); ok {
		if c, d, ok := m.smallFraction(); ok {
			return cmp.Compare(a*d, c*b)
		}
	}
	return n.rat().Cmp(m.rat())
}

// smallFraction returns n's two parts, if they can be cross-multiplied without overflow.
func (n Number) smallFraction() (num, den int64, ok bool) {
	if n.Rat == nil {
		return int64(n.Int), 1, n.small()
	}
	top, bottom := n.Rat.Num(), n.Rat.Denom()
	return top.Int64(), bottom.Int64(), top.BitLen() < 32 && bottom.BitLen() < 32
}

func (n Number) negated() Number { return apply('-', Number{}, n) }

// bits is the length of n in binary digits, above and below the line.
func (n Number) bits() int {
	if n.Rat == nil {
		return strconv.IntSize / 4 // small numbers are held in check by the limit on terms
	}
	return n.Rat.Num().BitLen() + n.Rat.Denom().BitLen()
}

// String gives n as a decimal if that ends within twelve places, and otherwise as a fraction.
func (n Number) String() string {
	if n.Rat == nil {
		return strconv.Itoa(n.Int)
	}
	if places, exact := n.Rat.FloatPrec(); exact && places <= 12 {
		return n.Rat.FloatString(places)
	}
	return n.Rat.RatString()
}

// small reports whether n can meet another small number in any operation without overflow.
func (n Number) small() bool {
	const limit = math.MaxInt >> (strconv.IntSize / 2)
	return n.Rat == nil && -limit <= n.Int && n.Int <= limit
}

// apply returns a op b. A divisor is not zero.
func apply(op byte, a, b Number) Number {
	if a.small() && b.small() {
		switch {
		case op == '+':
			return Number{Int: a.Int + b.Int}
		case op == '-':
			return Number{Int: a.Int - b.Int}
		case op == '*':
			return Number{Int: a.Int * b.Int}
		case a.Int%b.Int == 0:
			return Number{Int: a.Int / b.Int}
		}
	}
	r := new(big.Rat)
	switch op {
	case '+':
		r.Add(a.rat(), b.rat())
	case '-':
		r.Sub(a.rat(), b.rat())
	case '*':
		r.Mul(a.rat(), b.rat())
	default:
		r.Quo(a.rat(), b.rat())
	}
	return fromRat(r)
}
