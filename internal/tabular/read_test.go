package tabular

import (
	"fmt"
	"strings"
	"testing"

	"github.com/merun-rules/merun/lang"
)

var gear = Shape{Name: "gear", Keys: []string{"name"}, Verbatim: []string{"tags"}}

// outcome shows rows as "a|b / c|d", with forced text in «» and formulas in (), or else the first fault.
func outcome(rows []*lang.Row, faults []*lang.Diagnostic) string {
	if len(faults) > 0 {
		line, column := faults[0].Source.Position(faults[0].Start)
		return fmt.Sprintf("%s:%d:%d: %s", faults[0].Source.Name, line, column, faults[0].Message)
	}
	var lines []string
	for _, row := range rows {
		var cells []string
		for _, c := range row.Cells {
			switch {
			case c.Formula != nil:
				c.Text = "(" + c.Formula.Place().Written() + ")"
			case c.Quoted:
				c.Text = "«" + c.Text + "»"
			}
			cells = append(cells, c.Text)
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, " / ")
}

var savedAlike = map[string]string{
	"plain":               "name,weight\nRope,1.5\n\"Axe, war\",3\n",
	"Windows":             "\uFEFFname,weight\r\nRope,1.5\r\n\"Axe, war\",3\r\n",
	"old Mac":             "name,weight\rRope,1.5\r\"Axe, war\",3",
	"semicolons":          "name;weight\nRope;1,5\nAxe, war;3\n",
	"tabs":                "name\tweight\nRope\t1.5\nAxe, war\t3\n",
	"sep line":            "sep=;\r\nname;weight\nRope;1,5\nAxe, war;3\n",
	"all quoted":          "\"name\",\"weight\"\n\"Rope\",\"1.5\"\n\"Axe, war\",\"3\"\n",
	"stray spaces":        " name , weight \nRope\u00A0,  1.5\n  \"Axe, war\"  , 3\n",
	"title":               "Gear, by weight\n\nname;weight\nRope;1,5\nAxe, war;3\n",
	"title like the key":  "Name,\nname,weight\nRope,1.5\n\"Axe, war\",3\n",
	"blank rows, columns": ",,,,\n,name,,weight,\n,Rope,,1.5,\n\n,,,,\n,\"Axe, war\",,3\n",
	"heading again":       "name,weight\nRope,1.5\nname,weight\n\"Axe, war\",3\n",
	"line break":          "name,weight\nRope,1.5\n\"Axe,\r\nwar\",3\n",
	"apostrophe":          "name,weight\nRope,'1.5\n\"Axe, war\",'3\n",
	"code fence":          "```csv\nname,weight\nRope,1.5\n\"Axe, war\",3\n```\n",
	"wide digits":         "name,weight\nRope,１．５\n\"Axe, war\",3\n",
	"exponent":            "name,weight\nRope,1.50E+00\n\"Axe, war\",3\n",
}

func TestEveryWayOfSavingReadsAlike(t *testing.T) {
	const want = "name|weight / Rope|1.5 / Axe, war|3"
	for form, text := range savedAlike {
		if got := outcome(Read("t.csv", []byte(text), gear)); got != want {
			t.Errorf("%s, for rules: %s", form, got)
		}
		if sheets, faults := Sheets("t.csv", []byte(text)); len(sheets) != 1 || outcome(sheets[0].Rows, nil) != want {
			t.Errorf("%s, for import: %v %v", form, sheets, faults)
		}
	}
}

func TestCells(t *testing.T) {
	for text, want := range map[string]string{
		"name;a\nx;WAHR\ny;FAUX":                "x|yes / y|no",
		"name,a\nx,1\ny,2\nTotal,7":             "x|1 / y|2 / Total|7",
		"name,a,b\nx,1":                         "x|1|",
		"name,a\nx,6\" blade":                   `x|6" blade`,
		"name,a\nx,\"12\"":                      "x|12",
		"name,a\nx,\"\"\"12\"\"\"":              "x|«12»",
		"name,a\nx,\"\"\"Halt!\"\"\"":           `x|"Halt!"`,
		"name,a\n'2-12,'+1d4\n'Tis,'=x":         "2-12|+1d4 / 'Tis|«=x»",
		"name,a\nx,=b + 1":                      "x|(b + 1)",
		"name,a\nx,\"=f(\"\"a\"\", 2)\"\ny,=3":  `x|(f("a", 2)) / y|(3)`,
		"name,a\nx,\"1,234\"\ny,1.234":          "x|1,234 / y|1.234",
		"name;a\nx;1.234,5\ny;0,125\nz;1 234":   "x|1234.5 / y|0.125 / z|1234",
		"name;a\n0,5-1,5;-2,25":                 "0.5-1.5|-2.25",
		"name;tags\nx;1,2\ny;12-Feb":            "x|1,2 / y|12-Feb",
		"name,a\nx,10/20/30\ny,#1\nz,May 2nd":   "x|10/20/30 / y|#1 / z|May 2nd",
		"name\nx;y\nz;w":                        "x;y / z;w",
		"name,a\nx,\"a\x1b[2Jb\"\nE\u0301a,yes": "x|a [2Jb / Éa|yes",
	} {
		if _, got, _ := strings.Cut(outcome(Read("t.csv", []byte(text), gear)), " / "); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestFaultsNameTheirCauseAndPlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "1:1: this file is empty",
		"name,a\nD\xFAnadan,1":                 "2:2: this file is not saved as UTF-8",
		"\xFF\xFEn\x00a\x00":                   "1:1: this file is saved as UTF-16",
		"name,a\nx,1\ny,2\nTotal,3":            "4:1: this row adds up",
		"name,a\nx,1\ny,(2)":                   "3:3: (2) may be a negative number",
		"PK\x03\x04":                           "1:1: this is a spreadsheet's own file",
		"name,a\n12-Feb,1":                     "2:1: 12-Feb is a date",
		"name;a\n02. Dez;1":                    "2:1: 02. Dez is a date",
		"name,a\nJan-39,1":                     "2:1: Jan-39 is a date",
		"name,a\n02/12/2026,1":                 "2:1: 02/12/2026 is a date",
		"name,a\n2026-02-12 00:00:00,1":        "2:1: 2026-02-12 00:00:00 is a date",
		"name,a\n11/12/26,1\n13-24,2":          "2:1: 11/12/26 is a date",
		"name,a\n46065,1\n13-24,2":             "2:1: 46065 is how a spreadsheet counts a date",
		"name,a\nÉa,  2-Jan":                   "2:6: 2-Jan is a date",
		"name,a\n\"x\ny\",#NAME?":              "3:4: #NAME? is a spreadsheet's error",
		"name,a\nx,Err:509":                    "2:3: Err:509 is a spreadsheet's error",
		"\uFEFFname;a\r\nx;1.234\r\n":          "2:3: 1.234 could be a whole number or a decimal",
		"name;a\nx;1,234":                      "2:3: 1,234 could be a whole number or a decimal",
		"name,a\nx,\"1,5\"":                    "2:3: 1,5 has a decimal comma",
		"name,a\nAxe, war,3":                   "2:10: this row has 3 cells, and the heading has 2",
		"name,,a\nx,note,1":                    "2:3: this cell has no heading above it",
		"name,a\nx,\"open\ny,2\n":              "2:3: this cell starts with a quote",
		"name,a\nx,1\n\nFrom the second book,": "4:1: this looks like a note",
		"name,a\nx,\"=1 + * \"\"a\"\"\"":       "2:9: ",
	} {
		if got := outcome(Read("t.csv", []byte(text), gear)); !strings.HasPrefix(got, "t.csv:"+want) {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestHeadingsThatNeedNotNameTheKeys(t *testing.T) {
	rolled, grid := Shape{Keys: []string{"2d6"}, Dice: true}, Shape{Keys: []string{"down", "across"}, Grid: true}
	for _, c := range []struct {
		shape      Shape
		text, want string
	}{
		{rolled, "Weather\nRoll,Sky\n2-12,Fair", "Roll|Sky / 2-12|Fair"},
		{rolled, "Author,Ann\n\nRoll,Sky,Wind\n2-12,Fair,no", "Roll|Sky|Wind / 2-12|Fair|no"},
		{rolled, "2-6,Rain\n7-12,Fair", "t.csv:1:1: this is a row of the table, and there is no heading above it"},
		{grid, ",1-4,5+\nroad,1,2", "|1-4|5+ / road|1|2"},
		{grid, "down,4-Jan,5+\nroad,1,2", "t.csv:1:6: 4-Jan is a date"},
	} {
		if got := outcome(Read("t.csv", []byte(c.text), c.shape)); !strings.HasPrefix(got, c.want) {
			t.Errorf("%q gave %q, want %q", c.text, got, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range savedAlike {
		f.Add([]byte(text))
	}
	f.Add([]byte("name,a\n'2-12,\"=f(\"\"a\"\")\"\n12-Feb,\"1,5\""))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, shape := range []Shape{gear, {Keys: []string{"a", "b"}, Grid: true}} {
			rows, faults := Read("t.csv", data, shape)
			checkSound(t, rows, faults)
		}
	})
}

// checkSound fails unless there are rows of one width or else faults, and panics on a place outside the file.
func checkSound(t *testing.T, rows []*lang.Row, faults []*lang.Diagnostic) {
	if (len(rows) == 0) == (len(faults) == 0) {
		t.Fatalf("%d rows and %d faults", len(rows), len(faults))
	}
	for _, fault := range faults {
		line, _ := fault.Source.Position(fault.Start)
		_ = fault.Written() + fault.Source.Line(line)
	}
	for _, row := range rows {
		if len(row.Cells) != len(rows[0].Cells) {
			t.Fatalf("%q is not as wide as the heading", row.Written())
		}
		for _, c := range row.Cells {
			if strings.ContainsAny(c.Text, "\r\n\x1b") {
				t.Fatalf("%q is read as %q", c.Written(), c.Text)
			}
		}
	}
}
