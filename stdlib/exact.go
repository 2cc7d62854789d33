package stdlib

// Arithmetic on two numbers, once the int fast paths have not applied.
//
// big.Rat reduces every result by the common divisor of its two long parts,
// which takes quadratic time. The long sums and products here cancel first
// (Knuth, TAOCP 4.5.1), so a long number meets a short one in linear time and
// a runaway loop reaches the limit on digits quickly.

import (
	"math/big"
)

// calculate gives a op b for two numbers, where op is one of + - * / %.
func calculate(op byte, a, b Value) (Value, error) {
	if (op == '/' || op == '%') && isZero(b) {
		return nil, dividedByZero()
	}
	if an, ad, ok := smallParts(a); ok {
		if bn, bd, ok := smallParts(b); ok {
			return calculateSmall(op, an, ad, bn, bd), nil
		}
	}
	x, y := ratOf(a), ratOf(b)
	switch op {
	case '+':
		return limited(longSum(x, y))
	case '-':
		return limited(longSum(x, new(big.Rat).Neg(y)))
	case '*':
		return limited(longProduct(x, y))
	case '/':
		return limited(longProduct(x, new(big.Rat).Inv(y)))
	}
	times := new(big.Rat).SetInt(floorOf(longProduct(x, new(big.Rat).Inv(y))))
	return limited(longSum(x, longProduct(times.Neg(times), y)))
}

func calculateSmall(op byte, an, ad, bn, bd int64) Value {
	switch op {
	case '+':
		return ratio(an*bd+bn*ad, ad*bd)
	case '-':
		return ratio(an*bd-bn*ad, ad*bd)
	case '*':
		return ratio(an*bn, ad*bd)
	case '/':
		return ratio(an*bd, ad*bn)
	}
	return ratio(modulo(an*bd, bn*ad), ad*bd)
}

// modulo is the remainder with the sign of y.
func modulo[N int | int64](x, y N) N {
	rest := x % y
	if rest != 0 && (rest < 0) != (y < 0) {
		rest += y
	}
	return rest
}

func longSum(x, y *big.Rat) *big.Rat {
	common := gcd(x.Denom(), y.Denom())
	xRest, yRest := quotient(x.Denom(), common), quotient(y.Denom(), common)
	num := product(x.Num(), yRest)
	num.Add(num, product(y.Num(), xRest))
	common = gcd(num, common)
	return lowestTerms(quotient(num, common), product(xRest, quotient(y.Denom(), common)))
}

func longProduct(x, y *big.Rat) *big.Rat {
	first, second := gcd(x.Num(), y.Denom()), gcd(y.Num(), x.Denom())
	return lowestTerms(
		product(quotient(x.Num(), first), quotient(y.Num(), second)),
		product(quotient(x.Denom(), second), quotient(y.Denom(), first)))
}

// lowestTerms makes num/den of two parts known to have no common divisor.
func lowestTerms(num, den *big.Int) *big.Rat {
	r := new(big.Rat).SetInt(num)
	r.Denom().Set(den)
	return r
}

func gcd(a, b *big.Int) *big.Int      { return new(big.Int).GCD(nil, nil, a, b) }
func product(a, b *big.Int) *big.Int  { return new(big.Int).Mul(a, b) }
func quotient(a, b *big.Int) *big.Int { return new(big.Int).Quo(a, b) }
func floorOf(r *big.Rat) *big.Int     { return new(big.Int).Div(r.Num(), r.Denom()) }

// longPower gives base^exponent, and refuses a result that is too long before
// working it out.
func longPower(base *big.Rat, exponent *big.Int) (Value, error) {
	if exponent.Sign() < 0 {
		if base.Sign() == 0 {
			return nil, dividedByZero()
		}
		base, exponent = new(big.Rat).Inv(base), new(big.Int).Neg(exponent)
	}
	bitsEach := max(base.Num().BitLen(), base.Denom().BitLen()) - 1
	if bitsEach == 0 && exponent.Sign() > 0 { // 0, 1 or -1: only odd or even matters
		exponent = big.NewInt(2 - int64(exponent.Bit(0)))
	}
	if product(exponent, big.NewInt(int64(bitsEach))).Cmp(big.NewInt(maxBits)) > 0 {
		return nil, tooManyDigits()
	}
	return limited(lowestTerms(
		new(big.Int).Exp(base.Num(), exponent, nil),
		new(big.Int).Exp(base.Denom(), exponent, nil)))
}

func negateNumber(number Value) Value {
	if num, den, ok := smallParts(number); ok {
		v, _ := compact(-num, den)
		return v
	}
	return adopt(new(big.Rat).Neg(ratOf(number)))
}

// rounding is a way to choose a whole number near a fraction.
type rounding int

const (
	down rounding = iota
	up
	towardZero
	toNearest // halves go away from zero
)

// step says what to add to a fraction that was cut toward zero, given the
// fraction's sign and whether at least a half was cut off.
func (way rounding) step(sign int, half bool) int {
	if way == down && sign < 0 || way == up && sign > 0 || way == toNearest && half {
		return sign
	}
	return 0
}

func (way rounding) apply(number Value) Value {
	if isWhole(number) {
		return number
	}
	if num, den, ok := smallParts(number); ok {
		rest, sign := num%den, 1
		if num < 0 {
			rest, sign = -rest, -1
		}
		return Int(int(num/den) + way.step(sign, 2*rest >= den))
	}
	r := ratOf(number)
	cut, rest := new(big.Int).QuoRem(r.Num(), r.Denom(), new(big.Int))
	step := way.step(r.Sign(), rest.Lsh(rest, 1).CmpAbs(r.Denom()) >= 0)
	return adopt(new(big.Rat).SetInt(cut.Add(cut, big.NewInt(int64(step)))))
}

// squareRoot is exact if it can be, and otherwise rounded to decimalPlaces.
func squareRoot(r *big.Rat) Value {
	num, den := new(big.Int).Sqrt(r.Num()), new(big.Int).Sqrt(r.Denom())
	if product(num, num).Cmp(r.Num()) == 0 && product(den, den).Cmp(r.Denom()) == 0 {
		return adopt(lowestTerms(num, den))
	}
	// Count in halves of the last place, so as to round and not cut.
	halves := big.NewInt(2 * decimalScale)
	root := quotient(product(r.Num(), product(halves, halves)), r.Denom())
	root.Sqrt(root).Add(root, big.NewInt(1)).Rsh(root, 1)
	return adopt(new(big.Rat).SetFrac(root, big.NewInt(decimalScale)))
}
