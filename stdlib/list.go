package stdlib

import (
	"slices"
	"sync/atomic"
)

// List is an immutable list of values.
type List struct{ contents }

// contents is what lists and records have in common.
type contents struct {
	items []Value
	extent
	hash atomic.Uint64 // 0 until it is first asked for
	// spareTaken is set once a longer value has the capacity beyond items.
	spareTaken atomic.Bool
}

// followedBy gives the items and then more. The first caller gets the spare
// capacity, which no reader of c can see, so growing a value in a loop takes
// linear time.
func (c *contents) followedBy(more []Value) []Value {
	if len(more) <= cap(c.items)-len(c.items) && c.spareTaken.CompareAndSwap(false, true) {
		return append(c.items, more...)
	}
	return append(slices.Clip(c.items), more...)
}

// replaced gives a copy of the items with v at position i, and its extent.
func (c *contents) replaced(i int, v Value, keys []string) ([]Value, extent) {
	items := make([]Value, len(c.items))
	copy(items, c.items)
	items[i] = v
	return items, c.replacing(c.items[i], v, keys, items)
}

// NewList makes a list that keeps items. It fails only past the limits on
// size and nesting.
func NewList(items []Value) (*List, error) {
	return listOf(slices.Clip(items), measure(nil, items))
}

func listOf(items []Value, size extent) (*List, error) {
	if err := size.check(); err != nil {
		return nil, err
	}
	return &List{contents{items: items, extent: size}}, nil
}

func listValue(items []Value) (Value, error) { return orNone(NewList(items)) }

// Items gives the list's items, which the caller must not change.
func (l *List) Items() []Value { return slices.Clip(l.items) }

// String gives the [Literal] of l.
func (l *List) String() string { return Literal(l) }

func (l *List) join(other *List) (*List, error) {
	if len(other.items) == 0 {
		return l, nil
	}
	size := l.plus(other.extent)
	if err := size.check(); err != nil {
		return nil, err
	}
	return listOf(l.followedBy(other.items), size)
}
