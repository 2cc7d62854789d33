package lang

// indenter follows the brackets and conditionals, to say how far each line is indented.
type indenter struct {
	levels     []level
	afterBlock bool // the last token closed a block
}

// level is the file, or one open bracket or block.
type level struct {
	block        bool
	inner        int // the indent of its items or statements
	item         int // the indent of the line on which the current one began
	conditionals []conditional
}

// conditional is an open if-then-else formula.
type conditional struct {
	keywords int // the indent of a line that starts with its else
	branches int // the indent of the other lines that continue it
	inElse   bool
}

func (in *indenter) top() *level { return &in.levels[len(in.levels)-1] }

func (in *indenter) inBracket() bool { return len(in.levels) > 1 && !in.top().block }

func (in *indenter) startsItem(before token) bool {
	return before.kind == kindEnd || before.kind == kindBlock || before.class == classOpen || in.inBracket() && before.kind == ","
}

// owner drops the conditionals that have ended, and returns the one that a then or an else belongs to.
func (l *level) owner() *conditional {
	for n := len(l.conditionals); n > 0; n-- {
		if l.conditionals = l.conditionals[:n]; !l.conditionals[n-1].inElse {
			return &l.conditionals[n-1]
		}
	}
	l.conditionals = nil
	return nil
}

func isElse(t token) bool { return t.kind == "else" || t.kind == kindElseIf }

// indentOf returns the indent of a line that starts with t.
func (in *indenter) indentOf(t, before token) int {
	top := in.top()
	switch {
	case t.class == classClose:
		return top.inner - 1
	case in.startsItem(before):
		return top.inner
	case t.kind == kindBlock, isElse(t) && in.afterBlock:
		return top.item
	case in.inBracket() && (t.kind == "for" || isFilter(t, before)):
		return top.inner
	case t.kind == "then" || isElse(t):
		owner := top.owner()
		if owner == nil {
			return top.item + 1
		}
		if t.kind == "then" {
			owner.keywords = max(owner.keywords, owner.branches)
			owner.branches = owner.keywords
		}
		return owner.keywords
	case len(top.conditionals) > 0:
		last := top.conditionals[len(top.conditionals)-1]
		return max(last.branches, min(last.keywords+1, top.item+2))
	}
	return top.item + 1
}

func isFilter(t, before token) bool {
	return t.kind == "if" && (before.class == classAtom || before.class == classClose)
}

// note takes account of t, which stands on a line with the given indent.
func (in *indenter) note(t, before token, indent int) {
	top := in.top()
	if in.startsItem(before) || t.kind == "for" && in.inBracket() {
		top.item, top.conditionals = indent, nil
	}
	in.afterBlock = t.class == classClose && top.block
	switch {
	case t.kind == kindBlock:
		in.levels = append(in.levels, level{block: true, inner: top.item + 1})
	case t.class == classOpen:
		in.levels = append(in.levels, level{inner: indent + 1})
	case t.class == classClose:
		in.levels = in.levels[:len(in.levels)-1]
	case t.kind == "if" && before.kind == kindElseIf && len(top.conditionals) > 0:
		top.conditionals[len(top.conditionals)-1].inElse = false
	case t.kind == "if" && !isFilter(t, before):
		opened := conditional{keywords: indent + 1, branches: indent + 1}
		if t.newline {
			opened.keywords = indent
		}
		top.conditionals = append(top.conditionals, opened)
	case isElse(t):
		if owner := top.owner(); owner != nil {
			owner.inElse = true
		}
	}
}
