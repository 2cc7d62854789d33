package lang

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // the command line may still set another
		panic(err)
	}
	os.Exit(m.Run())
}

// tree prints nodes without their places and their empty fields, so that trees can be compared.
func tree(node any) string { return dump(reflect.ValueOf(node)) }

func dump(v reflect.Value) string {
	switch n := v.Interface().(type) {
	case *Name:
		return n.Text
	case *Number:
		return n.Digits
	case *Binary:
		return "(" + tree(n.Left) + " " + n.Op + " " + tree(n.Right) + ")"
	case *Unary:
		return "(" + n.Op + " " + tree(n.Operand) + ")"
	case string:
		return fmt.Sprintf("%q", n)
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return dump(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, dump(v.Index(i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	case reflect.Struct:
		for field, value := range v.Fields() {
			switch {
			case value.IsZero() || field.Type == reflect.TypeFor[Span]():
			case value.Kind() == reflect.Bool:
				parts = append(parts, field.Name)
			default:
				parts = append(parts, dump(value))
			}
		}
		return v.Type().Name() + "(" + strings.Join(parts, " ") + ")"
	}
	return fmt.Sprint(v.Interface())
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func mustParse(t failer, text string) []Decl {
	t.Helper()
	file, faults := Parse(&Source{Text: text})
	if len(faults) > 0 {
		t.Fatalf("%s at %q in\n%s", faults[0].Message, faults[0].Written(), text)
	}
	return file.Decls
}

func mustRead(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func spanOver(text string) Span { return (&Source{Text: text}).whole() }

// checkPlaces fails unless each node lies within its parent and after its elder sibling.
func checkPlaces(t failer, parent Node) {
	t.Helper()
	outer := parent.Place()
	end, first := outer.Start, true
	Inspect(parent, func(child Node) bool {
		if first {
			first = false
			return true
		}
		span := child.Place()
		if span.Start < end || span.End < span.Start || span.End > outer.End {
			t.Fatalf("%T at %d..%d is out of place in %T %q", child, span.Start, span.End, parent, outer.Written())
		}
		end = span.End
		checkPlaces(t, child)
		return false
	})
}

// checkFormat fails unless formatting a sound text keeps its tree and its words, and is then stable.
func checkFormat(t failer, text string) {
	t.Helper()
	before := tree(mustParse(t, text))
	once, _ := Format(&Source{Text: text})
	if after := tree(mustParse(t, once)); after != before {
		t.Fatalf("the tree changed\nfrom %s\nto   %s\nin\n%s", before, after, once)
	}
	if twice, _ := Format(&Source{Text: once}); twice != once {
		t.Fatalf("formatting again changed\n%s\nto\n%s", once, twice)
	}
	ink := func(r rune) rune {
		if isBlank(r) || strings.ContainsRune("\n|-,", r) {
			return -1
		}
		return r
	}
	if strings.Map(ink, text) != strings.Map(ink, once) {
		t.Fatalf("something was lost from\n%s\nin\n%s", text, once)
	}
}
