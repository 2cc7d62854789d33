package stdlib

// A large record finds its keys through a keyIndex. Changed copies share the
// index, and so does a record that adds keys at its end: each record uses only
// the positions below its own length. A second record that grows from the same
// point starts an index of its own.

import (
	"slices"
	"sync"
)

// mostSearched is the most keys for which a search is quicker than an index.
const mostSearched = 32

type keyIndex struct {
	mu            sync.RWMutex
	keys          []string // of the longest record that shares the index
	exact, folded spellings
}

// spellings holds the first position of each spelling among keys[:done]. It
// is filled when first needed.
type spellings struct {
	positions map[string]int
	done      int
}

func indexFor(keys []string) *keyIndex {
	if len(keys) <= mostSearched {
		return nil
	}
	return &keyIndex{keys: keys}
}

// find gives the position of key among the first length keys, or -1.
func (x *keyIndex) find(key string, length int, folding bool) int {
	position := x.lookUp(&x.exact, key, length, func(key string) string { return key })
	if position < 0 && folding {
		return x.lookUp(&x.folded, key, length, Fold)
	}
	return position
}

func (x *keyIndex) lookUp(s *spellings, key string, length int, spell func(string) string) int {
	x.mu.RLock()
	if s.done < length {
		x.mu.RUnlock()
		x.fill(s, spell)
		x.mu.RLock()
	}
	position, found := s.positions[spell(key)]
	x.mu.RUnlock()
	if !found || position >= length {
		return -1
	}
	return position
}

func (x *keyIndex) fill(s *spellings, spell func(string) string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if s.positions == nil {
		s.positions = make(map[string]int, len(x.keys))
	}
	for ; s.done < len(x.keys); s.done++ {
		spelling := spell(x.keys[s.done])
		if _, known := s.positions[spelling]; !known {
			s.positions[spelling] = s.done
		}
	}
}

// extend gives keys followed by more, and the index for them. x is the index
// of keys, which is nil if they are few.
func (x *keyIndex) extend(keys, more []string) ([]string, *keyIndex) {
	if len(more) == 0 {
		return keys, x
	}
	if x != nil {
		x.mu.Lock()
		defer x.mu.Unlock()
		if len(x.keys) == len(keys) {
			x.keys = append(x.keys, more...)
			return slices.Clip(x.keys), x
		}
	}
	all := slices.Clip(slices.Concat(keys, more))
	return all, indexFor(all)
}
