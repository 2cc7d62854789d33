package stdlib

import (
	"strconv"
	"strings"
	"sync"
	"testing"
)

func TestLimits(t *testing.T) {
	transcript(t, `
		^(9, 9^9) => ! 10,000 digits
		^(1/9, 9^9) => ! 10,000 digits
		^(2, 2^70) => ! 10,000 digits
		^(10, 10000) => ! 10,000 digits
		*(10^9999, 10) => ! 10,000 digits
		/(10^-9999, 10) => ! 10,000 digits
		/(10^9999, 10^9998) => 10
		round(1, 2^70) => ! 10,000 digits
		repeat(0, 1000001) => ! a million items
		repeat([1, 2], 2^70) => ! a million items
		repeat(10^9999, 100000) => ! a million items
		sum(1..1000000000000) => ! a million items
		sort(1..1000000000000) => ! a million items
		drop(1..1000000000000, 1) => ! a million items
		join(1..1000000) => ! 1 MB
		sum(1..1000000) => 500000500000
	`)
	expect(t, "long digits", outcome(ParseNumber(strings.Repeat("9", 10_001))), "! 10,000 digits")
	long := strings.Repeat("a", maxText)
	expect(t, "copies of long text", outcome(call("repeat", long, 1000)), "! a million items")
	expect(t, "text of a long list", outcome(call("text", must(call("repeat", long, 2)))), "! 1 MB")
	expect(t, "split", outcome(call("split", long, "")), "! a million items")
}

func TestRunawayLoopsMeetALimit(t *testing.T) {
	for _, c := range []struct {
		start string
		step  func(Value) (Value, error)
		turns int
		want  string
	}{
		{"[1]", func(x Value) (Value, error) { return Add(x, x) }, 19, "a million items"},
		{"[1]", func(x Value) (Value, error) { return listValue([]Value{x, x}) }, 18, "a million items"},
		{"[]", func(x Value) (Value, error) { return listValue([]Value{x}) }, 199, "nesting limit of 200"},
		{"[1]", func(x Value) (Value, error) { return SetIndex(x, 1, x) }, 199, "nesting limit of 200"},
		{"{a: 1}", func(x Value) (Value, error) { return SetIndex(x, "a", x) }, 199, "nesting limit of 200"},
		{`"a"`, func(x Value) (Value, error) { return Add(x, x) }, 20, "1 MB"},
		{"3", func(x Value) (Value, error) { return Multiply(x, x) }, 14, "10,000 digits"},
		{"1", func(x Value) (Value, error) { return Multiply(x, ratio(9, 10)) }, 9999, "10,000 digits"},
	} {
		x, turns := read(c.start), -1
		var err error
		for ; err == nil && turns <= c.turns; turns++ {
			x, err = c.step(x)
		}
		if turns != c.turns || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("from %s: %v after %d turns, want %s after %d", c.start, err, turns, c.want, c.turns)
		}
	}
}

// These sizes would take many minutes if any step were quadratic.
func TestLargeValues(t *testing.T) {
	const n = 200_000
	list, record := read("[]"), read("<>")
	for i := range n {
		list = must(Add(list, must(NewList([]Value{i % (n / 2)}))))
		record = must(SetIndex(record, "Key "+strconv.Itoa(i), i))
	}
	expect(t, "unique", outcome(call("len", must(call("unique", list)))), "100000")
	expect(t, "sort", outcome(call("last", must(call("sort", list)))), "99999")
	expect(t, "merge", outcome(call("len", must(Add(record, record)))), "200000")
	expect(t, "look-up", outcome(Index(record, "key_123456")), "123456")
}

// Lists and records that grow from one value share its storage where they can.
func TestGrowingFromASharedValue(t *testing.T) {
	list, record := read("[]"), read("<>")
	for i := range 100 {
		list = must(Add(list, read("[0]")))
		record = must(SetIndex(record, i, i))
	}
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			mine := "Mine " + strconv.Itoa(i)
			longer := must(Add(list, must(NewList([]Value{i}))))
			wider := must(SetIndex(record, mine, i)).(*Record)
			if Hash(list) == Hash(longer) || Hash(record) == Hash(wider) {
				t.Error("a longer value kept the hash of the shorter")
			}
			expect(t, "own item", outcome(call("last", longer)), strconv.Itoa(i))
			expect(t, "own key", outcome(Index(wider, strings.ToLower(mine))), strconv.Itoa(i))
			expect(t, "another's key", outcome(Contains(wider, "Mine "+strconv.Itoa((i+1)%8))), "false")
			expect(t, "key in the original", outcome(Contains(record, mine)), "false")
		})
	}
	group.Wait()
	expect(t, "the original", outcome(call("len", list)), "100")
}
