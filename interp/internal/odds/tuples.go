package odds

import "github.com/merun-rules/merun/stdlib"

// tuples numbers the distinct lists of values that it is given, each under a tag. It is an open-addressed
// table over flat slices, because a large fight holds millions of states.
type tuples struct {
	values  []Value
	entries []tuple
	buckets []int32 // an entry's number plus 1, or 0
}

type tuple struct {
	tag   uint64
	hash  uint32
	start int32
}

func (t *tuples) len() int { return len(t.entries) }

func (t *tuples) at(id int) (tag uint64, values []Value) {
	end := len(t.values)
	if id+1 < len(t.entries) {
		end = int(t.entries[id+1].start)
	}
	return t.entries[id].tag, t.values[t.entries[id].start:end]
}

func (t *tuples) reset() {
	clear(t.values)
	t.values, t.entries, t.buckets = t.values[:0], t.entries[:0], t.buckets[:0]
}

// intern returns the number of the values in some slots of a frame. One tag always has the same slots.
func (t *tuples) intern(tag uint64, frame []Value, slots []int) (id int, fresh bool) {
	const multiplier = 0x9e3779b97f4a7c15
	wide := tag * multiplier
	for _, slot := range slots {
		if n, ok := frame[slot].(int); ok {
			wide ^= uint64(n)
		} else {
			wide ^= stdlib.Hash(frame[slot])
		}
		wide = (wide ^ wide>>29) * multiplier
	}
	hash := uint32(wide >> 32)
	if 2*len(t.entries) >= len(t.buckets) {
		t.grow()
	}
	mask := uint32(len(t.buckets) - 1)
	i := hash & mask
	for ; t.buckets[i] != 0; i = (i + 1) & mask {
		if known := &t.entries[t.buckets[i]-1]; known.hash == hash && known.tag == tag && t.holds(known, frame, slots) {
			return int(t.buckets[i] - 1), false
		}
	}
	t.entries = append(t.entries, tuple{tag, hash, int32(len(t.values))})
	for _, slot := range slots {
		t.values = append(t.values, frame[slot])
	}
	t.buckets[i] = int32(len(t.entries))
	return len(t.entries) - 1, true
}

var firstSlot = []int{0}

func (t *tuples) internValue(v Value) (id int, fresh bool) { return t.intern(0, []Value{v}, firstSlot) }

func (t *tuples) holds(known *tuple, frame []Value, slots []int) bool {
	for i, slot := range slots {
		if !stdlib.Same(t.values[int(known.start)+i], frame[slot]) {
			return false
		}
	}
	return true
}

func (t *tuples) grow() {
	size := max(2*len(t.buckets), 16)
	t.buckets = append(t.buckets[:0], make([]int32, size)...)
	for id, entry := range t.entries {
		i := entry.hash & uint32(size-1)
		for t.buckets[i] != 0 {
			i = (i + 1) & uint32(size-1)
		}
		t.buckets[i] = int32(id + 1)
	}
}
