package stdlib

import "testing"

func TestNumbers(t *testing.T) {
	transcript(t, `
		+(0.1, 0.2) => 0.3
		+(9223372036854775807, 1) => 9223372036854775808
		-(-9223372036854775808, 1) => -9223372036854775809
		-(2^64, 2^64) => 0
		*(1/3, 3) => 1
		*(4294967296, 4294967296) => 18446744073709551616
		*(-1, -9223372036854775808) => 9223372036854775808
		/(-9223372036854775808, -1) => 9223372036854775808
		/(10, 4) => 2.5
		/(1, -3) => -1/3
		/(1, 0) => ! cannot divide by zero
		/(2^70, 0) => ! cannot divide by zero
		%(-1, 6) => 5
		%(7, -2) => -1
		%(5.5, 2) => 1.5
		%(1, 0) => ! cannot divide by zero
		%("a", 2) => ! cannot find the remainder of the text "a" divided by the number 2
		^(2, 64) => 18446744073709551616
		^(2, -2) => 0.25
		^(-2/3, -3) => -3.375
		^(0, 0) => 1
		^(0, -1) => ! cannot divide by zero
		^(-1, 3^100) => -1
		^(0, 2^100) => 0
		^(4, 0.5) => ! must be a whole number, but it is 0.5 | for a square root, write sqrt(4)
		^(none, 2) => ! an empty cell is none
		negate(-9223372036854775808) => 9223372036854775808
		negate(1/3) => -1/3
		negate("a") => ! cannot put a minus sign before the text "a"
	`)
}

func TestCodes(t *testing.T) {
	transcript(t, `
		+(3D+2, 1) => 4D
		+(1, 3D) => 3D+1
		+(3D+1, 2D) => 5D+1
		-(5D, 4D+1) => 0D+2
		-(1D, 2D+1) => -(1D+1)
		-(0, 1D) => -1D
		*(1D+1, 3) => 4D
		*(0.5, 4D) => 2D
		/(3D, 3) => 1D
		/(3D, 2D) => 1.5
		/(3D, 2) => ! not a whole number of pips | say how to round: code(0, floor(pips(3D) / 2))
		/(3D, 0D) => ! cannot divide by zero
		/(6, 1D) => ! cannot divide the number 6 by the die code 1D
		+(0.5, 1D) => ! code(0, floor(0.5 + pips(1D)))
		/(1D, 2/3) => ! code(0, floor(pips(1D) / (2/3)))
		*(1D, 1D) => ! cannot multiply the die code 1D by the die code 1D
		*(1D, 2^62) => ! limit
		+(1D, 1d6) => ! a die code has no sides
		negate(0D+1) => -(0D+1)
		field(4D+1, "dice") => 4
		field(4D+1, "extra") => 1
		field(-1D+2, "dice") => -1
		field(-1D+2, "extra") => -2
		field(1D, "pips") => ! a die code has .dice and .extra
	`)
}

func TestDiceAsValues(t *testing.T) {
	transcript(t, `
		+(2d6+6, 1) => 2d6+7
		-(1d8, 1d4) => 1d8-1d4
		*(2d6+6, 5) => (2d6+6)*5
		/(1d6, 2) => 1d6/2
		/(1d6, 0) => ! cannot divide by zero
		negate(1d4) => -1d4
		%(2d6, 2) => ! 2d6 is dice that have not been rolled, and a number is needed here | roll them once first: let x = roll(2d6)
		^(2, 2d6) => ! not been rolled
		<>(2d6, 8) => ! not been rolled
		==(7, 2d6) => ! not been rolled
		==(0d6+2, 2) => true
		==(2d6, 2D6) => true
		==(2d6, none) => false
		==([2d6], [7]) => false
		has([1, 2d6], 2d6) => true
		has(1..6, 1d6) => ! not been rolled
		index([1, 2], 1d2) => ! not been rolled
		..(1, 1d6) => ! not been rolled
		field(2d6+3, "count") => 2
		field(2d6+3, "sides") => 6
		field(2d6-3, "bonus") => -3
		field(1d6+1d4, "sides") => ! same number of sides
	`)
}

func TestJoiningAndMismatches(t *testing.T) {
	transcript(t, `
		+([1], [2, 3]) => [1, 2, 3]
		+("Wood ", 'Elf') => "Wood Elf"
		+({a: 1, b: 2}, {c: 4, a: 3}) => {a: 3, b: 2, c: 4}
		+(<Swim: 1>, {swim: 2}) => {Swim: 2}
		+({a: 1}, {A: 2}) => {a: 1, A: 2}
		+("Elf", 3) => ! cannot add the text "Elf" and the number 3 | to put values into text, write "{a}{b}"
		+(none, 3) => ! cannot add none and the number 3 | an empty cell is none
		+([1], 2) => ! list + [item]
		+(true, 1) => ! if condition then 1 else 0
		-([1], 1) => ! cannot subtract the number 1 from a list of 1 item | to take something out
		*([1], 2) => ! repeat(item, times)
		/(@Gimli, 2) => ! cannot divide the sheet Gimli by the number 2
	`)
}

func TestComparing(t *testing.T) {
	transcript(t, `
		<>(1/3, 0.33) => 1
		<>(2^70, 2^71) => -1
		<>(2D+2, 3D) => -1
		<>(0, -1D) => 1
		<>(2D, 6) => ! write both as die codes
		<>("elf", "Ent") => -1
		<>("Elf", "elf") => -1
		<>('Elf', "elf") => 0
		<>([1, "b"], [1, "a"]) => 1
		<>([1], [1, 0]) => -1
		<>(none, 1) => ! an empty cell is none
		<>(true, false) => ! cannot compare the flag true with the flag false
		==(1, "1") => false
		==(1D, 3) => false
		==(none, none) => true
		==("Elf", "elf") => false
		==("dunadan", 'Dúnadan') => true
		==(['Wood Elf'], ["wood_elf"]) => true
		==({a: 1, b: 2}, {b: 2, a: 1}) => true
		==({a: 1}, {a: 1, b: 2}) => false
		==({swim: 1}, <Swim: 1>) => true
		==({a: 1, A: 1}, <a: 1, b: 1>) => false
		==(1..2, 1..2) => true
		==(@a, @a) => true
		==(@a, "a") => false
	`)
}

func TestSameIsStricterThanEqual(t *testing.T) {
	for a, b := range map[string]string{`"a"`: "'a'", "{a: 1, b: 2}": "{b: 2, a: 1}", "{a: 1}": "<a: 1>", `["a", 2^70]`: "['A', 2^70]"} {
		if !equal(read(a), read(b)) || Same(read(a), read(b)) || !Same(read(a), read(a)) {
			t.Errorf("%s should equal %s, and be the same only as itself", a, b)
		}
	}
}

func TestRanges(t *testing.T) {
	transcript(t, `
		..(0, 2D) => 0D..2D
		..(none, 3) => ..3
		..(1, 2D) => ! make both ends numbers, or both die codes
		..("a", 2) => ! a range needs a number or a die code at each end
		has(1..5, 2.5) => true
		has(1..5, 6) => false
		has(3.., 2^70) => true
		has(1..5, 1D) => false
		has(1..5, "3") => false
		has(..2D, 1D+2) => true
		field(3.., "low") => 3
		field(3.., "high") => none
		take(1D..2D, 9) => [1D, 1D+1, 1D+2, 2D]
		take(1..2.5, 9) => [1, 2]
		len(1..0) => 0
		len(1..) => ! open end
		len(0.5..2) => ! does not start at a whole number
		len(-9223372036854775808..9223372036854775807) => ! limit
	`)
}

func TestLookingInside(t *testing.T) {
	transcript(t, `
		index([10, 20], 1) => 10
		index([10, 20], 0) => ! lists count from 1
		index([10, 20], -1) => ! last(list)
		index([10, 20], 3) => ! there is no item 3 in a list of 2 items
		index([10, 20], 1.5) => ! must be a whole number
		index("Éowyn", 2) => "o"
		index(5..9, 2) => 6
		index({3: 1, 1D: 2}, 1D) => 2
		index({swim: 1}, 'Swim') => 1
		index(<Wood Elf: 1>, "wood-elf") => 1
		index({stamina: 1}, "stamena") => ! no key "stamena" | did you mean "stamina"?
		index({a: 1, b: 2}, "size") => ! it has "a", "b"
		index({}, "size") => ! it is empty
		index({a: 1}, [1]) => ! a record's key must be
		index(none, 1) => ! an empty cell is none
		field({a: 1}, "a") => 1
		field({hp: 1}, "HP") => ! did you mean "hp"?
		field(3, "a") => ! there is no field "a" in the number 3
		set([1, 2], 2, "b") => [1, "b"]
		set([1, 2], 3, 0) => ! there is no item 3
		set({a: 1}, "b", 2) => {a: 1, b: 2}
		set(<Swim: 1>, "swim", 2) => {Swim: 2}
		set("ab", 1, "c") => ! cannot change
		has([1, 'Elf'], "elf") => true
		has({a: 1}, "a") => true
		has({a: 1}, 1) => false
		has({a: 1}, none) => false
		has("Wood Elf", "Elf") => true
		has("12", 1) => ! only text can be found in text
		has(5, 5) => ! "in" needs a list
	`)
}
