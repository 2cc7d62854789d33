package stdlib

import (
	"strings"
	"testing"
)

func TestNumberBuiltins(t *testing.T) {
	transcript(t, `
		min(3, 1.5, 2) => 1.5
		max(2D+2, 3D, 1D+1) => 3D
		max(-1D, 0) => 0
		max(["ent", "Orc"]) => "Orc"
		min(4..9) => 4
		max([]) => ! the list is empty
		max(3) => ! a list, or two or more values
		max([1d6]) => ! not been rolled
		min(1, "a") => ! cannot compare the number 1 with the text "a"
		sum([]) => 0
		sum(1..100) => 5050
		sum([1D+2, 1D+2]) => 3D+1
		sum([1d6, 2, 1]) => 1d6+3
		sum([[1], [2]]) => [1, 2]
		sum({a: 1}) => ! sum(values(record))
		sum([true]) => ! count(list, true)
		sum([1, none]) => ! an empty cell is none
		sum(3d6) => ! faces(3d6)
		abs(-2.5) => 2.5
		abs(-1D) => 1D
		floor(-0.5) => -1
		floor(1d6) => ! not been rolled
		floor(none) => ! floor needs a number, but was given none | an empty cell is none
		floor(3D+1) => ! code.dice
		ceil(-0.5) => 0
		ceil(10.1) => 11
		trunc(-2.7) => -2
		round(2.5) => 3
		round(-2.5) => -3
		round(-0.2) => 0
		round(2/3, 2) => 0.67
		round(1250, -2) => 1300
		round(1, 0.5) => ! a whole number of places
		clamp(7, 1, 5) => 5
		clamp(2, 1, 5) => 2
		clamp(1D, 2D, 4D) => 2D
		clamp(1, 5, 2) => ! the order is clamp(x, low, high)
		sqrt(4/9) => 2/3
		sqrt(2^80) => 1099511627776
		sqrt(2) => 1.414213562373
		sqrt(3) => 1.732050807569
		sqrt(-1) => ! 0 or more
	`)
}

func TestListBuiltins(t *testing.T) {
	transcript(t, `
		len([1, [2, 3]]) => 2
		len("Éowyn") => 5
		len({a: 1}) => 1
		len(5) => ! len needs a list, but was given the number 5
		sort([3, 1/2, 2]) => [0.5, 2, 3]
		sort(['b', 'A', 'B', 'a']) => ["A", "a", "b", "B"]
		sort([1, "a"]) => ! cannot compare
		reverse(1..3) => [3, 2, 1]
		any([false, true]) => true
		any([]) => false
		all([true, false]) => false
		all([]) => true
		all([1]) => ! this one holds the number 1
		get({a: 1}, "b", 7) => 7
		get({a: none}, "a", 7) => none
		get([5], 1) => 5
		get([5], 0) => none
		get([5], "a") => ! whole number
		get(5, 1) => ! a record or a list
		keys({a: 1, b: 2}) => ["a", "b"]
		keys([1]) => ! keys needs a record
		values({a: 1, b: 2}) => [1, 2]
		first([4, 5]) => 4
		last(1..1000000000000) => 1000000000000
		first([]) => ! the list is empty
		count([1, 2, 1, 1d6], 1) => 2
		position(<Elf: 1, Orc: 2>, "orc") => 2
		position([1], 2) => none
		take([1, 2, 3], 2) => [1, 2]
		take([1], 2^70) => [1]
		take(1..1000000000000, 2) => [1, 2]
		take([1], -1) => ! 0 or more items
		drop([1, 2, 3], 2) => [3]
		drop([1], 5) => []
		without([1, 2, 1], 1) => [2, 1]
		without([1], 2) => [1]
		without({a: 1, b: 2}, "a") => {b: 2}
		without({a: 1}, "z") => {a: 1}
		unique([1, "a", 1, "A", 1D, 3]) => [1, "a", "A", 1D, 3]
		unique(["elf", 'Elf', {a: 1, b: 2}, {b: 2, a: 1}]) => ["elf", {a: 1, b: 2}]
		flatten([[1, [2]], 3, []]) => [1, [2], 3]
		repeat(1d6, 2) => [1d6, 1d6]
		repeat(1, 0) => []
	`)
}

func TestTextAndDiceBuiltins(t *testing.T) {
	transcript(t, `
		join(["a", 1, 2D]) => "a, 1, 2D"
		join(1..3, "") => "123"
		join([1], 2) => ! join needs text
		split("a, b", ", ") => ["a", "b"]
		split("Éo", "") => ["É", "o"]
		split("", ",") => []
		upper('Éowyn') => "ÉOWYN"
		lower("ÉOWYN") => "éowyn"
		text([1/3, "a"]) => "[1/3, \"a\"]"
		signed(0) => "+0"
		signed(-3) => "-3"
		signed(1D) => "+1D"
		signed(1d4) => "+1d4"
		signed("a") => ! signed needs a number
		kind(none) => "none"
		kind('a') => "text"
		kind(@a) => "sheet"
		fail("too heavy") => ! too heavy
		pips(4D+1) => 13
		pips(0) => 0
		pips(2d6) => ! pips needs a die code
		code(3, 4) => 4D+1
		code(2) => 2D
		code(1.5) => ! whole numbers
		dice(2, 6) => 2d6
		dice(2, 0..9) => dice(2, 0..9)
		dice(-1, 6) => ! 0 or more dice
		dice(1.5, 6) => ! a whole number of dice
		dice(1, 0) => ! side
		dice(2^70, 6) => ! 10,000 dice
		dice(1, 2^70) => ! million
		dice(1, 1..) => ! one whole number to another
		lowest(2d6+1) => 3
		highest(2d6-1d4) => 11
		highest(4) => 4
		lowest(1d6!) => 1
		highest(1d6!) => ! explode without end
		highest(-1d6!) => -1
		lowest(-1d6!) => ! explode without end
		highest([1]) => ! max(list)
	`)
}

func TestBuiltinsAreDocumented(t *testing.T) {
	seen := map[string]bool{}
	for _, b := range Builtins[len(engineBuiltins):] {
		if seen[b.Name] || !strings.HasSuffix(b.Doc, ".") || strings.Contains(b.Doc, ". ") || len(b.Defaults) > len(b.Params) {
			t.Errorf("%s needs a name of its own, one sentence, and a parameter for each default", b.Name)
		}
		seen[b.Name] = true
	}
}

// Whatever it is given, a function answers with a printable value or a fault in our own words.
func TestEveryFunctionTakesEveryKind(t *testing.T) {
	samples := read(`[none, true, 0, -2, 1/3, 2^70, -9223372036854775808, "", 'Elf', 1D+1, 2d6, 1..3, 1.., [], [1, "a"], [none], {}, <a: 1>, @Gimli]`).(*List).Items()
	arity := map[string]int{"+": 2, "-": 2, "*": 2, "/": 2, "%": 2, "^": 2, "==": 2, "<>": 2, "has": 2, "index": 2, "..": 2, "negate": 1, "set": 3}
	for _, b := range Builtins[len(engineBuiltins):] {
		arity[b.Name] = len(b.Params)
	}
	var try func(name string, args []Value)
	try = func(name string, args []Value) {
		if len(args) < arity[name] {
			for _, v := range samples {
				try(name, append(args, v))
			}
		} else if got := outcome(call(name, args...)); got == "" || strings.Contains(got, "%!") || strings.Contains(got, "<nil>") {
			t.Errorf("%s%v gave %s", name, args, got)
		}
	}
	for name := range arity {
		try(name, nil)
	}
}
