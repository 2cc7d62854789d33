package stdlib

import (
	"strings"
	"testing"
)

func TestPrinting(t *testing.T) {
	for _, c := range []struct{ value, text, described, json string }{
		{"none", "none", "none", "null"},
		{"true", "true", "the flag true", "true"},
		{"-5", "-5", "the number -5", "-5"},
		{"-1/8", "-0.125", "the number -0.125", "-0.125"},
		{"1/3", "1/3", "the number 1/3", "0.3333333333333333"},
		{"2^-12", "0.000244140625", "the number 0.000244140625", "0.000244140625"},
		{"2^-13", "1/8192", "the number 1/8192", "0.0001220703125"},
		{"10^20", "100000000000000000000", "the number 100000000000000000000", "100000000000000000000"},
		{"'<Elf>'", "<Elf>", `the text "<Elf>"`, `"<Elf>"`},
		{"3D+1", "3D+1", "the die code 3D+1", `"3D+1"`},
		{"2D6", "2d6", "the dice 2d6", `"2d6"`},
		{"1..", "1..", "the range 1..", `"1.."`},
		{`[1, "a", []]`, `[1, "a", []]`, "a list of 3 items", `[1,"a",[]]`},
		{"{z: 1, a: @Gimli}", "{z: 1, a: Gimli}", "a record with 2 keys", `{"z":1,"a":"Gimli"}`},
	} {
		v := read(c.value)
		expect(t, "Text of "+c.value, Text(v), c.text)
		expect(t, "Describe of "+c.value, Describe(v), c.described)
		expect(t, "JSON of "+c.value, string(JSON(v)), c.json)
	}
	expect(t, "tiny JSON", string(JSON(read("10^-400"))), "1e-400")
	expect(t, "escapes", Literal("\"\\{}\n\t\x1b\u202eé"), `"\"\\\{}\n\t\u{1b}\u{202e}é"`)
	expect(t, "keys", Literal(read("{Éowyn: 1, two words: 1, if: 1, d6: 1, dF: 1, dex: 1, 2: 1, a_2: 1}")),
		`{Éowyn: 1, "two words": 1, "if": 1, "d6": 1, "dF": 1, dex: 1, "2": 1, a_2: 1}`)
	expect(t, "long text", Describe(strings.Repeat("é", 500)), `the text "`+strings.Repeat("é", briefLength)+`…"`)
}

func TestFold(t *testing.T) {
	for _, pair := range [][2]string{
		{"Long lived", "long_lived"}, {"Dúnadan", "DUNADAN"}, {"Du\u0301nadan", "dunadan"}, {"Half–Elf", "half\u00a0elf"},
		{"Thieves’ Cant", "thieves' cant"}, {"Straße", "STRASSE"}, {"Bjørn", "bjorn"}, {"Level-1", "level 1"}, {"−1", "-1"}, {"ΟΔΟΣ", "οδός"},
	} {
		if Fold(pair[0]) != Fold(pair[1]) || !sameFold(pair[0], pair[1]) {
			t.Errorf("%q and %q should match", pair[0], pair[1])
		}
	}
	for _, pair := range [][2]string{{"-1", "1"}, {"Sword -1", "Sword 1"}, {"1-2", "12"}, {"A-", "A"}, {"-", ""}, {"か", "が"}} {
		if sameFold(pair[0], pair[1]) {
			t.Errorf("%q and %q should differ", pair[0], pair[1])
		}
	}
}

func TestNearest(t *testing.T) {
	among := []string{"floor", "Wood Elf", "High Elf", "hit_points", "CON", "x", "hp", "Stamina"}
	for word, want := range map[string]string{
		"flor": "floor", "Wod Elf": "Wood Elf", "hit_ponts": "hit_points", "CNO": "CON", "con": "CON", "ph": "hp",
		"Stam": "Stamina", "y": "", "Balrog": "", "floor": "", "": "",
	} {
		expect(t, "nearest to "+word, Nearest(word, among), want)
	}
}
