package stdlib

import (
	"bytes"
	"encoding/json"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// JSON gives v as JSON. Records keep their order, a fraction is a decimal
// number, and dice, codes, ranges and [Opaque] values are their [Text].
func JSON(v Value) []byte {
	var w jsonWriter
	w.encoder = json.NewEncoder(&w.Buffer)
	w.encoder.SetEscapeHTML(false)
	w.value(v)
	return w.Bytes()
}

type jsonWriter struct {
	bytes.Buffer
	encoder *json.Encoder
}

func (w *jsonWriter) value(v Value) {
	switch x := v.(type) {
	case nil:
		w.WriteString("null")
	case bool, int:
		w.WriteString(Literal(v))
	case Fraction:
		w.WriteString(x.decimal())
	case *List:
		w.items('[', nil, x.items, ']')
	case *Record:
		w.items('{', x.keys, x.items, '}')
	default:
		w.text(Text(v))
	}
}

func (w *jsonWriter) items(opening byte, keys []string, items []Value, closing byte) {
	w.WriteByte(opening)
	for i, item := range items {
		if i > 0 {
			w.WriteByte(',')
		}
		if keys != nil {
			w.text(keys[i])
			w.WriteByte(':')
		}
		w.value(item)
	}
	w.WriteByte(closing)
}

func (w *jsonWriter) text(text string) {
	_ = w.encoder.Encode(text) // a string into a buffer cannot fail
	w.Truncate(w.Len() - 1)    // Encode ends the line
}

// decimal is exact where Text is a decimal, and otherwise as precise as a float64.
func (f Fraction) decimal() string {
	if text := f.String(); !strings.Contains(text, "/") {
		return text
	}
	if nearest, _ := Float(f); nearest != 0 && !math.IsInf(nearest, 0) {
		return strconv.FormatFloat(nearest, 'g', -1, 64)
	}
	return new(big.Float).SetPrec(64).SetRat(f.rat()).Text('g', 17)
}
