package dice

import (
	"iter"
	"math/big"
)

// A series holds the weights of the whole numbers from low upward, in f or in n by the kind of arithmetic.
type series struct {
	low int
	f   []float64
	n   []big.Int
}

func (s *series) len() int  { return len(s.f) + len(s.n) }
func (s *series) high() int { return s.low + s.len() - 1 }

func (s *series) at(i int) weight {
	if s.n != nil {
		return weight{n: &s.n[i]}
	}
	return weight{f: s.f[i]}
}

// all yields the numbers whose weight is not zero, in ascending order.
func (s *series) all() iter.Seq2[int, weight] {
	return func(yield func(int, weight) bool) {
		for i := range s.len() {
			if w := s.at(i); !w.zero() && !yield(s.low+i, w) {
				return
			}
		}
	}
}

func (s *series) terms() int {
	terms := 0
	for range s.all() {
		terms++
	}
	return terms
}

// words is the size of a typical weight.
func (s *series) words() int {
	if len(s.n) == 0 {
		return 0
	}
	return max(s.at(0).words(), s.at(len(s.n)/2).words(), s.at(len(s.n)-1).words())
}

func (s *series) cut(from, to int) {
	s.low += from
	if s.n != nil {
		s.n = s.n[from:to]
	} else {
		s.f = s.f[from:to]
	}
}

// trim takes the empty ends off s and returns it.
func (s *series) trim() *series {
	empty := func(i int) bool { return s.at(i).zero() || s.f != nil && s.f[i] < tiniest }
	from, to := 0, s.len()
	for from < to && empty(from) {
		from++
	}
	for from < to && empty(to-1) {
		to--
	}
	s.cut(from, to)
	return s
}

// cover makes room in s for low to high, with some to spare if s is growing, and reports whether it could.
func (c *calc) cover(s *series, low, high int) bool {
	if s.len() == 0 {
		s.low = low
	} else if s.low <= low && high <= s.high() {
		return c.err == nil
	}
	spare := s.len() / 2
	if low < s.low {
		low -= spare
	}
	if high > s.high() {
		high += spare
	}
	low, high = min(low, s.low), max(high, s.high())
	size := high - low + 1
	// The spare room can nearly double a series that is within the limit.
	if !c.affords(float64(size)/2, float64(s.words()), 0) || !c.spend(size) {
		return false
	}
	if c.exact {
		grown := make([]big.Int, size)
		copy(grown[s.low-low:], s.n)
		s.n = grown
	} else {
		grown := make([]float64, size)
		copy(grown[s.low-low:], s.f)
		s.f = grown
	}
	s.low = low
	return true
}

// put adds w to the weight of value.
func (c *calc) put(s *series, value int, w weight) {
	if !c.cover(s, value, value) {
		return
	}
	if i := value - s.low; c.exact {
		s.n[i].Add(&s.n[i], w.n)
	} else {
		s.f[i] += w.f
	}
}

// point is the series that gives value the weight w.
func (c *calc) point(value int, w weight) *series {
	s := new(series)
	c.put(s, value, w)
	return s
}

// add adds src, moved up by shift and multiplied by w, to dst. Nearly all the time goes here.
func (c *calc) add(dst, src *series, shift int, w weight) {
	if src.len() == 0 || w.zero() || !c.spend(10+src.len()*c.cost(src.words(), w.words())) {
		return
	}
	if !c.cover(dst, src.low+shift, src.high()+shift) {
		return
	}
	offset := src.low + shift - dst.low
	if c.exact {
		out := dst.n[offset:]
		for i := range src.n {
			out[i].Add(&out[i], c.scratch.Mul(&src.n[i], w.n))
		}
		return
	}
	in, floor := src.f, tiniest/w.f
	for len(in) > 0 && in[0] < floor {
		in, offset = in[1:], offset+1
	}
	for len(in) > 0 && in[len(in)-1] < floor {
		in = in[:len(in)-1]
	}
	out := dst.f[offset:][:len(in)]
	for i, f := range in {
		out[i] += f * w.f
	}
}

// convolve returns the weights of the sum of a and b.
func (c *calc) convolve(a, b *series) *series {
	out := new(series)
	workA, workB := float64(a.terms())*float64(b.len()), float64(b.terms())*float64(a.len())
	if workB < workA {
		a, b = b, a
	}
	work := min(workA, workB) * float64(c.cost(a.words(), b.words()))
	if work == 0 || !c.affords(float64(a.len()+b.len()-1), float64(a.words()+b.words()), work) {
		return out
	}
	c.cover(out, a.low+b.low, a.high()+b.high())
	for value, w := range a.all() {
		c.add(out, b, value, w)
	}
	return out.trim()
}

// mapped returns the weights of f(x), where s has those of x.
func (c *calc) mapped(s *series, f func(int) int) *series {
	out := new(series)
	for value, w := range s.all() {
		c.put(out, f(value), w)
	}
	return out.trim()
}

func (c *calc) mass(s *series) weight {
	total := c.ratio(0, 1)
	for _, w := range s.all() {
		total = c.plus(total, w)
	}
	return total
}
