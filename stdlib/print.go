package stdlib

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/merun-rules/merun/stdlib/dice"
)

// Text gives v as it appears in "{v}": text bare, and the rest as its [Literal].
func Text(v Value) string { return textUpTo(v, math.MaxInt) }

// textUpTo is Text, but may stop anywhere after limit bytes.
func textUpTo(v Value, limit int) string {
	if text, ok := AsText(v); ok {
		return text
	}
	return literalUpTo(v, limit)
}

// Literal gives v as a formula that reads back.
func Literal(v Value) string { return literalUpTo(v, math.MaxInt) }

func literalUpTo(v Value, limit int) string {
	if n, ok := v.(int); ok {
		return strconv.Itoa(n)
	}
	p := printer{limit: limit}
	p.value(v)
	return p.String()
}

type printer struct {
	strings.Builder
	limit int
}

func (p *printer) value(v Value) {
	switch v := v.(type) {
	case nil:
		p.WriteString("none")
	case int:
		p.WriteString(strconv.Itoa(v))
	case string:
		p.quoted(v)
	case Key:
		p.quoted(string(v))
	case *Range:
		if v.Low != nil {
			p.value(v.Low)
		}
		p.WriteString("..")
		if v.High != nil {
			p.value(v.High)
		}
	case *List:
		p.items("[", nil, v.items, "]")
	case *Record:
		p.items("{", v.keys, v.items, "}")
	case fmt.Stringer:
		p.WriteString(v.String())
	default:
		fmt.Fprint(p, v)
	}
}

func (p *printer) items(opening string, keys []string, items []Value, closing string) {
	p.WriteString(opening)
	for i, item := range items {
		if p.Len() > p.limit {
			return
		}
		if i > 0 {
			p.WriteString(", ")
		}
		if keys != nil {
			p.key(keys[i])
		}
		p.value(item)
	}
	p.WriteString(closing)
}

func (p *printer) key(key string) {
	if isPlainName(key) {
		p.WriteString(key)
	} else {
		p.quoted(key)
	}
	p.WriteString(": ")
}

func (p *printer) quoted(text string) {
	p.WriteByte('"')
	for _, r := range text {
		switch {
		case p.Len() > p.limit:
			return
		case r == '"' || r == '\\' || r == '{':
			p.WriteByte('\\')
			p.WriteRune(r)
		case r == '\n':
			p.WriteString(`\n`)
		case r == '\t':
			p.WriteString(`\t`)
		case !unicode.IsGraphic(r):
			fmt.Fprintf(p, `\u{%x}`, r)
		default:
			p.WriteRune(r)
		}
	}
	p.WriteByte('"')
}

var reservedWords = strings.Fields("and or not in if then else for with true false none")

func isPlainName(key string) bool {
	for i, r := range key {
		if r != '_' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	if len(key) > 1 && key[0]|' ' == 'd' {
		if _, err := dice.Parse(key); isDigit(key[1]) || !errors.Is(err, dice.ErrNotDice) {
			return false
		}
	}
	return key != "" && !slices.Contains(reservedWords, key)
}

// Describe names v for a message, cut short: the number 5, the text "Elf", a
// list of 3 items.
func Describe(v Value) string {
	switch v := v.(type) {
	case nil:
		return "none"
	case bool:
		return "the flag " + strconv.FormatBool(v)
	case Code:
		return "the die code " + v.String()
	case *List:
		return counted(len(v.items), "an empty list", "a list of 1 item", "a list of %d items")
	case *Record:
		return counted(len(v.keys), "an empty record", "a record with 1 key", "a record with %d keys")
	}
	return "the " + Kind(v) + " " + brief(v)
}

func counted(n int, none, one, many string) string {
	switch n {
	case 0:
		return none
	case 1:
		return one
	}
	return fmt.Sprintf(many, n)
}

// briefLength is how many characters of a value a message shows.
const briefLength = 60

// brief is Literal, cut short for a message.
func brief(v Value) string {
	if text, ok := AsText(v); ok {
		return quoteShort(text)
	}
	return shorten(literalUpTo(v, 4*briefLength))
}

func quoteShort(text string) string { return Literal(shorten(text)) }

func shorten(text string) string {
	characters := 0
	for i := range text {
		if characters++; characters > briefLength {
			return text[:i] + "…"
		}
	}
	return text
}
