package tabular

// A cell can be guarded in two ways. An apostrophe in front keeps a spreadsheet's hands off it, and
// changes nothing for merun unless = follows. Quotes that are part of the cell make it text. Both count
// only round something that needs them, so 'Tis and "Halt!" stay as they are.

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/merun-rules/merun/lang"
	"github.com/merun-rules/merun/stdlib"
)

// Clean makes text fit in a row: one line, with plain spaces and none at its ends.
func Clean(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return strings.TrimSpace(text)
	}
	lines := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' })
	for i, line := range lines {
		lines[i] = strings.TrimSpace(plainSpaces.Replace(line))
	}
	return norm.NFC.String(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), " "))
}

var plainSpaces = strings.NewReplacer("\u00A0", " ", "\u202F", " ", "\u2007", " ", "\u200B", "", byteOrderMark, "")

// SpellText gives the cell that a spreadsheet leaves alone and that is read back as this text.
func SpellText(text string) string {
	switch {
	case !needsGuard(strings.Trim(text, `"'`)):
		return text
	case startsFormula(text) && !readsAsOther(text):
		return "'" + text
	}
	return `"` + text + `"`
}

// SpellValue does the same for a number, dice or a band, as a rule file spells them.
func SpellValue(written string) string {
	if negativeNumber().MatchString(written) || !startsFormula(written) && !strings.Contains(written, "/") {
		return written
	}
	return "'" + written
}

var negativeNumber = pattern(`^-\d+(?:\.\d+)?$`)

// Quote gives text in the quotes that it needs, if any, where no spreadsheet will see it.
func Quote(text string) string {
	if core := strings.Trim(text, `"'`); readsAsOther(core) || core != text && needsGuard(core) {
		return `"` + text + `"`
	}
	return text
}

// Unguard takes a guard off a cell, and reports whether that has made it text.
func Unguard(c *lang.Cell) bool {
	text := c.Text
	if len(text) > 1 && text[0] == '"' && text[len(text)-1] == '"' && needsGuard(strings.Trim(text, `"'`)) {
		c.Text, c.Quoted = text[1:len(text)-1], true
	} else if len(text) > 1 && text[0] == '\'' && text[1] != ' ' && needsGuard(text[1:]) {
		c.Text, c.Quoted = text[1:], text[1] == '='
	}
	return c.Quoted
}

func needsGuard(text string) bool { return startsFormula(text) || readsAsOther(text) }

func startsFormula(text string) bool { return text != "" && strings.ContainsAny(text[:1], "=+-@") }

// readsAsOther reports whether a table file's cell would be taken for anything but this text.
func readsAsOther(text string) bool {
	return !IsPlainText(text) || localFlags[text] != "" || isAmount(width.Fold.String(text)) || slices.ContainsFunc(
		[]func() *regexp.Regexp{sureDate, likelyDate, errorValue, commaDecimal, groupedDigits, exponent, accounting},
		func(p func() *regexp.Regexp) bool { return p().MatchString(text) })
}

// IsPlainText reports whether the cell rules read text as itself, and not as a number, dice, a flag or a band.
func IsPlainText(text string) bool {
	value, err := stdlib.ParseCell(text)
	_, band := stdlib.ParseBand(text)
	return err == nil && value == text && !band
}
