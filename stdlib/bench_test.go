package stdlib

import "testing"

func BenchmarkOperations(b *testing.B) {
	for _, c := range []struct{ name, operation, args string }{
		{"AddInts", "+", "[1000, 24]"},
		{"AddFractions", "+", "[1/3, 1/4]"},
		{"AddCodes", "+", "[3D+1, 2]"},
		{"MaxOfTwo", "max", "[3, 0]"},
		{"SetInList", "set", "[[1, 2, 3, 4], 2, 9]"},
		{"SetInRecord", "set", `[{hp: 1, mp: 2, down: false}, "mp", 9]`},
		{"FoldedKey", "index", `[<Climb: 1, Search: 2, Swim: 3>, "swim"]`},
	} {
		args, operation := read(c.args).(*List).Items(), operators[c.operation]
		if operation == nil {
			operation = extreme(c.operation, 1)
		}
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(operation(args))
			}
		})
	}
}

func BenchmarkHashNewList(b *testing.B) {
	items := []Value{12, 7, true, "standing"}
	b.ReportAllocs()
	for b.Loop() {
		Hash(must(NewList(items)))
	}
}
