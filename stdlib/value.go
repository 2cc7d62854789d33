// Package stdlib holds the values of the merun language, the operators on
// them and the built-in functions.
//
// Every value is immutable and may be shared between goroutines. A slice that
// a value is made from, or that it hands out, must not be changed.
package stdlib

import "github.com/merun-rules/merun/stdlib/dice"

// Value is nil (none), a bool, an int, a [Fraction], a string, a [Key], a
// [Code], a *[dice.Dice], a *[Range], a *[List], a *[Record] or an [Opaque].
type Value = any

// Key is text that came from a table's key. It prints as text, and equals any
// text with the same [Fold].
type Key string

// Opaque is a value that the engine defines: a rule, table, row or sheet.
type Opaque interface {
	// Kind is "rule", "table", "row" or "sheet".
	Kind() string
	String() string
	Hash() uint64
	Same(other Value) bool
	Size() int
}

const leastBoxed = -256

var boxedInts = func() (boxes [4096 - leastBoxed]Value) {
	for i := range boxes {
		boxes[i] = i + leastBoxed
	}
	return boxes
}()

// Int makes a Value of n, without allocating for the numbers that games use.
func Int(n int) Value {
	if i := uint(n - leastBoxed); i < uint(len(boxedInts)) {
		return boxedInts[i]
	}
	return n
}

// AsText gives the text of a string or a [Key].
func AsText(v Value) (string, bool) {
	switch v := v.(type) {
	case string:
		return v, true
	case Key:
		return string(v), true
	}
	return "", false
}

// Kind names what v is: none, flag, number, text, code, dice, range, list,
// record, or the kind of an [Opaque].
func Kind(v Value) string {
	switch v := v.(type) {
	case nil:
		return "none"
	case bool:
		return "flag"
	case int, Fraction:
		return "number"
	case string, Key:
		return "text"
	case Code:
		return "code"
	case *dice.Dice:
		return "dice"
	case *Range:
		return "range"
	case *List:
		return "list"
	case *Record:
		return "record"
	case Opaque:
		return v.Kind()
	}
	return "value"
}

func isKey(v Value) bool {
	_, ok := v.(Key)
	return ok
}

func isText(v Value) bool {
	_, ok := AsText(v)
	return ok
}
