package lang

import "slices"

func isStatementWord(word string) bool { return slices.Contains(statementWords, word) }

// leadingWord makes the first word of a line a keyword, unless what follows shows that it is a name.
func (l *layout) leadingWord(t token) token {
	word, next := l.src.span(t).Written(), l.peek(0)
	topOfFile := l.mode == modeFile && len(l.frames) == 0
	switch {
	case t.kind == "if":
		if l.mode == modeInput && len(l.frames) == 0 && l.thenFollows() {
			return t
		}
		word = kindIfBlock
	case t.kind == "for" || isTag(t.kind):
	case t.kind != kindName:
		return t
	case isStatementWord(word):
		if l.usedAsName(t, word) {
			return t
		}
	case word == "input" || word == "column" || slices.Contains(declarationWords, word):
		if !topOfFile && (next.newline || next.class != classAtom) {
			return t
		}
	default:
		return t
	}
	t.kind, t.class = word, classOther
	switch word {
	case "return", "say", "expect", "rolls", "break", "continue", "title", "use", "@source", "@ruling":
		t.class = classVerb
	case kindIfBlock, "for", "while":
		l.wantsBlock = true
	case "rule", "procedure", "table", "sheet", "create", "gauge", "example", "input", "column":
		l.header = true
		l.inSheet = l.inSheet || word == "sheet"
	case "replace":
		t.class = classModifier
	case "amend":
		if slices.Contains(declarationWords, l.src.span(next).Written()) && l.peek(1).class == classAtom {
			t.class = classModifier
		} else {
			t.kind, l.header = kindAmendStored, true
		}
	}
	l.lead = t.kind
	return t
}

// usedAsName reports whether a line such as "rolls[1] = 6" only happens to start with a statement's word.
func (l *layout) usedAsName(t token, word string) bool {
	next := l.peek(0)
	switch {
	case next.newline:
		return l.mode == modeInput && len(l.frames) == 0 && word != "return" && word != "break" && word != "continue"
	case word == "let" && (next.kind == "[" || wordLength(next.kind) > 0 && l.peek(1).kind == "="):
		return false
	case next.kind == "[":
		return t.touches(next) && (l.assignmentFollows() || word == "rolls")
	case next.kind == "-" || next.kind == "+":
		return word == "rolls" && !next.touches(l.peek(1))
	}
	return next.class == classSeparator && next.kind != "," || next.class == classOperator && next.kind != ".."
}

func (l *layout) assignmentFollows() bool {
	depth := 0
	for _, t := range l.raw {
		switch {
		case depth <= 0 && (t.newline || t.kind != "[" && t.kind != "." && t.kind != kindName):
			return t.kind == "="
		case t.class == classOpen:
			if depth++; depth > maxNesting {
				return false
			}
		case t.class == classClose:
			depth--
		}
	}
	return false
}

// thenFollows reports whether the if just read has a then, rather than a block.
func (l *layout) thenFollows() bool {
	depth, inner, afterOperand := 0, 0, false
	for _, t := range l.raw {
		switch {
		case depth == 0 && t.kind == "{" && afterOperand:
			return false
		case t.class == classOpen:
			depth++
		case t.class == classClose:
			depth--
		case depth == 0 && t.kind == "if":
			inner++
		case depth == 0 && t.kind == "then":
			if inner--; inner < 0 {
				return true
			}
		}
		afterOperand = t.class == classAtom || t.class == classClose || t.kind == ".."
	}
	return true
}

// headerWord picks out the keywords that follow a table's or a sheet's name.
func (l *layout) headerWord(t token) token {
	if t.kind != kindName || l.last.kind == l.lead || l.last.kind == "gives" {
		return t
	}
	word := l.src.span(t).Written()
	if l.lead == "table" && slices.Contains(tableOptions, word) || l.lead == "sheet" && word == "extends" {
		t.kind, t.class = word, classOther
	}
	return t
}

// label makes a name of any word that stands before the colon of an entry or an argument.
func (l *layout) label(t token) token {
	if word := l.src.span(t).Written(); !isDigit(word[0]) && t.class != classBad && wordLength(word) == len(word) {
		t.kind, t.class = kindName, classAtom
	}
	return t
}

// startsDeclaration reports whether tokens, which start a line, can only be a declaration.
// Reading starts afresh there, whatever went wrong before.
func startsDeclaration(src *Source, tokens []token) bool {
	if len(tokens) < 2 || tokens[0].kind != kindName || tokens[1].newline {
		return false
	}
	third := ""
	if len(tokens) > 2 && !tokens[2].newline {
		third = tokens[2].kind
	}
	switch second := tokens[1]; src.span(tokens[0]).Written() {
	case "rule", "procedure", "table", "sheet", "create", "amend":
		return second.kind == kindName
	case "title", "use", "gauge", "example":
		return second.kind == kindText
	case "remove":
		return second.kind == kindName && third == "("
	case "replace":
		word := src.span(second).Written()
		return third == kindName && (word == "rule" || word == "procedure" || word == "table")
	}
	return false
}
