package model

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/merun-rules/merun/stdlib"
)

// Scale is what a key is measured in.
type Scale byte

// Keys on one of the two scales may be bands. All others match as a whole.
const (
	Unscaled Scale = 0
	Numbers  Scale = '#'
	Codes    Scale = 'D'
)

// Key is one key of a row, or a value being looked up.
type Key struct {
	Value     stdlib.Value
	Scale     Scale
	Match     string  // if it has no scale
	Low, High float64 // if it has; both count

	// An amendment cut it off at this end, so it keeps the fractions up to the next whole number.
	cutBelow, cutAbove bool
}

// KeyOf returns the key that a value or a band is.
func KeyOf(v stdlib.Value) Key {
	switch value := v.(type) {
	case int:
		return Key{Value: v, Scale: Numbers, Low: float64(value), High: float64(value)}
	case stdlib.Code:
		return Key{Value: v, Scale: Codes, Low: float64(value), High: float64(value)}
	case bool: // a key cell that says Yes or No is also found by that word
		if value {
			return Key{Value: v, Match: "yes"}
		}
		return Key{Value: v, Match: "no"}
	case string:
		return Key{Value: stdlib.Key(value), Match: stdlib.Fold(value)}
	case stdlib.Key:
		return Key{Value: v, Match: stdlib.Fold(string(value))}
	case *stdlib.Range:
		band := Key{Value: v, Scale: Numbers, Low: math.Inf(-1), High: math.Inf(1)}
		if value.Low != nil {
			low := KeyOf(value.Low)
			band.Scale, band.Low = low.Scale, low.Low
		}
		if value.High != nil {
			high := KeyOf(value.High)
			band.Scale, band.High = high.Scale, high.High
		}
		if band.Low == band.High {
			band.Value = value.Low
		}
		return band
	}
	if number, ok := stdlib.Float(v); ok {
		return Key{Value: v, Scale: Numbers, Low: number, High: number}
	}
	return Key{Value: v, Match: "\x01" + stdlib.Literal(v)}
}

// IsBand reports whether more than one value matches.
func (k Key) IsBand() bool { return k.Low != k.High }

func (k Key) holds(other Key) bool { return k.Low <= other.Low && other.High <= k.High }

func (k Key) holdsFraction(other Key) bool {
	return k.holds(other) || k.cutBelow && k.Low-1 < other.Low && other.High < k.Low || k.cutAbove && k.High < other.Low && other.High < k.High+1
}

// String returns the key as a cell would spell it.
func (k Key) String() string {
	band, ok := k.Value.(*stdlib.Range)
	if !ok || k.Scale == Codes || k.Low < 0 {
		return stdlib.Text(k.Value)
	}
	if band.High == nil {
		return stdlib.Text(band.Low) + "+"
	}
	return stdlib.Text(band.Low) + "-" + stdlib.Text(band.High)
}

// Ends returns the lowest and highest values that match; an open end is nil.
func (k Key) Ends() (low, high stdlib.Value) {
	if band, ok := k.Value.(*stdlib.Range); ok {
		return band.Low, band.High
	}
	return k.Value, k.Value
}

// band returns the key from the start of low to the end of high.
func band(low, high Key) Key {
	from, _ := low.Ends()
	_, to := high.Ends()
	joined := Key{Value: &stdlib.Range{Low: from, High: to}, Scale: low.Scale, Low: low.Low, High: high.High}
	joined.cutBelow, joined.cutAbove = low.cutBelow, high.cutAbove
	if !joined.IsBand() {
		joined.Value = from
	}
	return joined
}

// beyond returns the first key below (-1) or above (+1) cut, for a piece of within. Bands of whole
// numbers stay whole, as a book prints them.
func beyond(cut, within Key, direction int) Key {
	end, high := cut.Ends()
	at := cut.Low
	if direction > 0 {
		end, at = high, cut.High
	}
	if at == math.Trunc(at) && within.Low == math.Trunc(within.Low) && within.High == math.Trunc(within.High) {
		if next, err := stdlib.Add(end, direction); err == nil {
			key := KeyOf(next)
			key.cutBelow, key.cutAbove = direction > 0, direction < 0
			return key
		}
	}
	at = math.Nextafter(at, math.Inf(direction))
	return Key{Value: end, Scale: cut.Scale, Low: at, High: at}
}

// familyOf is the same for two lists of keys if only their bands could tell them apart.
func familyOf(keys []Key) string {
	if len(keys) == 1 {
		switch keys[0].Scale {
		case Numbers:
			return "\x02#"
		case Codes:
			return "\x02D"
		}
		return keys[0].Match
	}
	var name strings.Builder
	for _, key := range keys {
		name.WriteString(key.Match)
		name.WriteByte(byte(key.Scale))
	}
	return name.String()
}

// Identity is the same for two lists of keys exactly if they match the same values.
func Identity(keys []Key) string {
	name := []byte(familyOf(keys))
	for _, key := range keys {
		if key.Scale != Unscaled {
			name = strconv.AppendFloat(append(name, 0), key.Low, 'g', -1, 64)
			name = strconv.AppendFloat(append(name, 0), key.High, 'g', -1, 64)
		}
	}
	return string(name)
}

// Overlap reports whether some values match both lists of keys.
func Overlap(a, b []Key) bool {
	for i := range a {
		if a[i].Scale != b[i].Scale || a[i].Match != b[i].Match || a[i].High < b[i].Low || b[i].High < a[i].Low {
			return false
		}
	}
	return true
}

// split divides keys that overlap cut into the pieces before it, the piece inside it and those after it.
func split(keys, cut []Key) (before [][]Key, inside []Key, after [][]Key) {
	inside = slices.Clone(keys)
	for i := range inside {
		if key := inside[i]; key.Low < cut[i].Low {
			piece := slices.Clone(inside)
			piece[i], inside[i] = band(key, beyond(cut[i], key, -1)), band(cut[i], key)
			before = append(before, piece)
		}
		if key := inside[i]; key.High > cut[i].High {
			piece := slices.Clone(inside)
			piece[i], inside[i] = band(beyond(cut[i], key, 1), key), band(key, cut[i])
			after = slices.Insert(after, 0, piece)
		}
	}
	return before, inside, after
}
