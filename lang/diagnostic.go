package lang

// Diagnostic is one thing wrong with a text.
type Diagnostic struct {
	Span
	Message string // a plain sentence, in lower case and without a full stop
	Hint    string // the likely mend, shown beside the caret
	Notes   []Note // other places involved, or the chain of calls
}

// Note points at a further place that a Diagnostic involves.
type Note struct {
	Span
	Message string
}

func (d *Diagnostic) Error() string { return d.Message }
