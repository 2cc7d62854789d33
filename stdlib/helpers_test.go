package stdlib

import (
	"errors"
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	// Set before the flags are parsed, so that -rapid.seed still overrides it.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// token stands in for the engine's rules, rows and sheets.
type token string

func (token) Kind() string        { return "sheet" }
func (t token) String() string    { return string(t) }
func (t token) Hash() uint64      { return uint64(len(t)) }
func (t token) Same(v Value) bool { return v == Value(t) }
func (token) Size() int           { return 10 }

// reader reads the tests' shorthand for values: cells, ranges, none, "text",
// 'Key', [lists], {records}, <keyed records>, @opaque and powers such as 2^64.
type reader struct{ rest string }

func read(text string) Value { return (&reader{text}).value() }

func (r *reader) until(stops string) string {
	end := strings.IndexAny(r.rest, stops)
	if end < 0 {
		end = len(r.rest)
	}
	word := r.rest[:end]
	r.rest = r.rest[end:]
	return word
}

func (r *reader) each(closing string, item func()) {
	for r.rest = r.rest[1:]; !strings.HasPrefix(r.rest, closing); r.rest = strings.TrimPrefix(r.rest, ", ") {
		item()
	}
	r.rest = r.rest[1:]
}

func (r *reader) values(closing string) (items []Value) {
	r.each(closing, func() { items = append(items, r.value()) })
	return items
}

func (r *reader) value() Value {
	switch opening := r.rest[:1]; opening {
	case `"`, "'":
		var text string
		text, r.rest, _ = strings.Cut(r.rest[1:], opening)
		if opening == "'" {
			return Key(text)
		}
		return text
	case "[":
		return must(NewList(r.values("]")))
	case "{", "<":
		var keys []string
		var values []Value
		r.each(map[string]string{"{": "}", "<": ">"}[opening], func() {
			keys = append(keys, r.until(":"))
			r.rest = r.rest[len(": "):]
			values = append(values, r.value())
		})
		return must(newRecord(keys, values, opening == "<"))
	}
	word := r.until(",)]}>")
	if base, exponent, ok := strings.Cut(word, "^"); ok {
		return must(Power(read(base), read(exponent)))
	}
	if band, ok := ParseBand(word); ok && strings.Contains(word, "..") {
		return band
	}
	if name, ok := strings.CutPrefix(word, "@"); ok {
		return token(name)
	}
	return must(ParseCell(strings.TrimPrefix(word, "none")))
}

func binary[T any](f func(a, b Value) (T, error)) func([]Value) (Value, error) {
	return func(args []Value) (Value, error) { return f(args[0], args[1]) }
}

var operators = map[string]func([]Value) (Value, error){
	"+": binary(Add), "-": binary(Subtract), "*": binary(Multiply), "/": binary(Divide),
	"%": binary(Remainder), "^": binary(Power), "==": binary(Equal), "<>": binary(Compare),
	"has": binary(Contains), "index": binary(Index), "..": binary(NewRange),
	"negate": func(a []Value) (Value, error) { return Negate(a[0]) },
	"field":  func(a []Value) (Value, error) { return Field(a[0], a[1].(string)) },
	"set":    func(a []Value) (Value, error) { return SetIndex(a[0], a[1], a[2]) },
}

// call applies an operator or a built-in function, filling in defaults as the engine does.
func call(name string, args ...Value) (Value, error) {
	if operator := operators[name]; operator != nil {
		return operator(args)
	}
	b := Builtins[slices.IndexFunc(Builtins, func(b *Builtin) bool { return b.Name == name })]
	if missing := len(b.Params) - len(args); missing > 0 {
		args = slices.Concat(args, b.Defaults[len(b.Defaults)-missing:])
	}
	return b.Call(args)
}

// outcome is a result's Literal, or "! message | hint".
func outcome(v Value, err error) string {
	var e *Error
	switch {
	case errors.As(err, &e):
		return "! " + e.Message + " | " + e.Hint
	case err != nil:
		return "! " + err.Error()
	}
	return Literal(v)
}

// expect compares an outcome with a literal, or with "! " and part of a fault.
func expect(t *testing.T, what, got, want string) {
	t.Helper()
	part, isFault := strings.CutPrefix(want, "! ")
	if got != want && (!isFault || !strings.HasPrefix(got, "! ") || !strings.Contains(got, part)) {
		t.Errorf("%s\n got: %.300s\nwant: %s", what, got, want)
	}
}

// transcript checks lines of the form "name(arguments) => outcome", and that
// no call changes its arguments.
func transcript(t *testing.T, lines string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		question, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		r := reader{question}
		name := r.until("(")
		untouched := reader{r.rest}
		args := r.values(")")
		expect(t, question, outcome(call(name, args...)), want)
		if !slices.EqualFunc(args, untouched.values(")"), Same) {
			t.Errorf("%s changed its arguments", question)
		}
	}
}
