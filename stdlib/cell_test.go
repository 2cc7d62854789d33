package stdlib

import (
	"encoding/json"
	"strings"
	"testing"
)

var cells = map[string]string{
	"": "none", " \u00a0\u200b": "none", "YES": "true", "no": "false", "True": "true", "false": "false", "None": `"None"`,
	"+3": "3", "−1": "-1", "–2": "-2", "- 2": "-2", "\u00a012 ": "12", "007": "7", "1.5": "1.5", ".5": "0.5", "-0": "0",
	"1,000": "1000", "12,345,678.5": "12345678.5", "99999999999999999999": "99999999999999999999",
	"1/2": "0.5", "1/3": "1/3", "1 1/2": "1.5", "-1\u00a01/2": "-1.5", "½": "0.5", "1½": "1.5", "−2 ⅓": "-7/3", "-½": "-0.5", "1⁄4": "0.25",
	"2D6+6": "2d6+6", "-1d4": "-1d4", "+1d4": "1d4", "1d6 + 1d4 − 1": "1d6+1d4-1", "3d6×10": "3d6*10", "d%": "1d100", "1d6/2": "1d6/2",
	"3D+1": "3D+1", "3d+1": "3D+1", "3D + 1": "3D+1", "+1D": "1D", "−2D": "-2D", "3D-1": "2D+2", "2D+3": "3D",
	"-(1D+1)": "-(1D+1)", "-1D+1": "-(1D+1)", "-1D-1": "-(1D+1)",
	" Wood Elf\u00a0": `"Wood Elf"`, "10%": `"10%"`, "1e5": `"1e5"`, "1,5": `"1,5"`, "0,123": `"0,123"`, "1/0": `"1/0"`,
	"1/2/3": `"1/2/3"`, "2 10/5": `"2 10/5"`, "1.": `"1."`, "0x10": `"0x10"`, "1_000": `"1_000"`, "2-12": `"2-12"`,
	"—": `"—"`, "-": `"-"`, "-(": `"-("`, "D": `"D"`, "Dwarf": `"Dwarf"`, "1d6 days": `"1d6 days"`, "3D print": `"3D print"`,
	"2d6r1": "! ro1", "20000d6": "! 10,000 dice", "99999999999999999999D": "! limit",
}

var bands = map[string]string{
	"2-12": "2..12", "02 – 12": "2..12", "2\u00a0—\u00a012": "2..12", "-5..-1": "-5..-1", "−5 .. −1": "-5..-1",
	"57+": "57..", "57 +": "57..", "-5+": "-5..", "..3": "..3", "1.5-2.5": "1.5..2.5", "1,000-2,000": "1000..2000", "12-2": "12..2",
	"96-00": "96..100", "00": "100..100", "00-05": "0..5", "991-000": "991..1000", "-5..00": "-5..0",
	"1D..2D+2": "1D..2D+2", "5D..": "5D..", "0..1D": "0D..1D",
	"": "", "5": "", "-5": "", "+": "", "..": "", "5-": "", "-5--1": "", "1-2-3": "", "1...5": "", "3D-1": "", "1..2D": "", "Half-Elf": "", "A+": "", "1d6-1": "",
}

func TestParseCell(t *testing.T) {
	for text, want := range cells {
		expect(t, "cell "+text, outcome(ParseCell(text)), want)
	}
}

func TestParseBand(t *testing.T) {
	for text, want := range bands {
		got := ""
		if band, ok := ParseBand(text); ok {
			got = Literal(band)
		}
		expect(t, "band "+text, got, want)
	}
}

func FuzzCellsAndBands(f *testing.F) {
	for _, seeds := range []map[string]string{cells, bands} {
		for text := range seeds {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if band, ok := ParseBand(text); ok {
			if again, ok := ParseBand(Text(band)); !ok || !Same(band, again) {
				t.Errorf("the band %q prints as %s, which reads differently", text, Text(band))
			}
		}
		v, err := ParseCell(text)
		if err != nil || v == nil {
			return
		}
		if kept, ok := v.(string); ok && !strings.Contains(text, kept) {
			t.Errorf("the text %q became %q", text, kept)
		}
		if again, err := ParseCell(Text(v)); err != nil || !Same(v, again) {
			t.Errorf("the cell %q prints as %s, which reads as %s", text, Text(v), outcome(again, err))
		}
		if !json.Valid(JSON(v)) {
			t.Errorf("the cell %q gives the JSON %s", text, JSON(v))
		}
	})
}
