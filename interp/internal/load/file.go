// Package load reads and parses rule files, and all that they use.
package load

import (
	"math/big"

	"github.com/merun-rules/merun/lang"
)

// File is one loaded .mer file.
type File struct {
	Name       string
	Game       string // what "use" calls it, if it is a bundled game or module
	Bundled    bool
	Named      bool // it was asked for by name, and not only used
	Tree       *lang.File
	Uses       []*File
	Index      int                        // its place in the load order, after all that it uses
	TableRows  map[*lang.Path][]*lang.Row // what each "from" clause read
	TableFiles []string

	reach big.Int // bit i is set if it uses file i, directly or not
}

// Sees reports whether f is other or uses it, directly or not.
func (f *File) Sees(other *File) bool {
	return f == other || f.reach.Bit(other.Index) == 1
}

func (f *File) use(other *File) {
	f.Uses = append(f.Uses, other)
	f.reach.Or(&f.reach, &other.reach)
	f.reach.SetBit(&f.reach, other.Index, 1)
}
