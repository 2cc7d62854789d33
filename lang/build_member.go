package lang

import (
	"slices"
	"strings"
)

// pendingPreface gathers the tags, and the comments above them, until what they are about has been read.
type pendingPreface struct {
	Preface
	docLines []string
	firstTag Span
}

// takeTag reports whether the line is an @source or an @ruling, and if so keeps it.
func (b *builder) takeTag(line *lineSyntax, above *pendingPreface) bool {
	tag := line.Tokens[0].Value
	if !isTag(tag) {
		return false
	}
	span, text := b.spanOf(line.Tokens), b.verbText(line).Text
	if above.firstTag.Source == nil {
		above.firstTag = span
	}
	above.docLines = append(above.docLines, b.commentAbove(line)...)
	if tag == "@source" {
		above.Sources = append(above.Sources, text)
	} else {
		above.Rulings = append(above.Rulings, Ruling{span, text})
	}
	return true
}

func (b *builder) attach(above *pendingPreface, line *lineSyntax, decl Decl) {
	above.Doc = strings.TrimSpace(strings.Join(append(above.docLines, b.commentAbove(line)...), "\n"))
	*decl.About(), *above = above.Preface, pendingPreface{}
}

func (b *builder) refuseTags(above *pendingPreface) {
	if above.firstTag.Source != nil {
		b.fail(above.firstTag, "nothing follows that this could be about", "put it directly above a declaration, an input, a field, a requirement or a column")
	}
	*above = pendingPreface{}
}

// commentAbove returns the unbroken run of comment lines directly above a line.
func (b *builder) commentAbove(line *lineSyntax) []string {
	first := b.token(line.Tokens[0])
	if !first.newline {
		return nil
	}
	var lines []string
	for end := b.src.lineStart(int(first.start)) - 1; end >= 0; {
		start := b.src.lineStart(end)
		comment := trimBlanks(b.src.Text[start:end])
		if !strings.HasPrefix(comment, "#") {
			break
		}
		lines, end = append(lines, strings.TrimPrefix(clean(strings.TrimLeft(comment, "#")), " ")), start-1
	}
	slices.Reverse(lines)
	return lines
}

// members builds each line of a body with member, which returns nil for a line that makes none.
func (b *builder) members(body *blockSyntax, member func(*lineSyntax) Decl) []Decl {
	var members []Decl
	var above pendingPreface
	for _, line := range body.Lines {
		if b.takeTag(line, &above) {
			continue
		}
		before := b.count
		switch decl := member(line); {
		case decl != nil:
			b.attach(&above, line, decl)
			members = append(members, decl)
		case b.count > before:
			above = pendingPreface{}
		default:
			b.refuseTags(&above)
		}
	}
	b.refuseTags(&above)
	return members
}

func (b *builder) sheetMember(line *lineSyntax) Decl {
	span := b.spanOf(line.Tokens)
	modifier, words := splitModifier(line)
	replace := modifier == "replace"
	switch word := words[0].Value; {
	case modifier == "amend":
	case word == "input":
		return &Input{Span: span, Replace: replace, Name: b.name(words[1]), Type: b.slotType(line.Slot), Default: b.formula(&line.Slot.Default)}
	case word == "require":
		name, check := b.require(line)
		if replace && name == nil {
			b.fail(b.spanOf(line.Tokens[:2]), "replace require needs the name of the requirement", "write replace require name: …")
		}
		return &Requirement{Span: span, Replace: replace, Name: name, Check: check}
	case word == "remove" && line.Remove == nil && !replace:
		return &RemoveRequirement{Span: span, Name: b.name(words[2])}
	case isAssignment(line):
		name, formula := b.definition(line.Plain)
		return &Derived{Span: span, Replace: replace, Name: name, Formula: formula}
	}
	b.failMisplaced(line, "in a sheet", "a sheet holds input name, name = formula, and require")
	return nil
}

func isAssignment(line *lineSyntax) bool { return line.Plain != nil && line.Plain.Right.Tokens != nil }

// definition reads "name = formula".
func (b *builder) definition(syntax *plainSyntax) (*Name, Expr) {
	if mark := b.before(syntax.Right.Tokens); mark.kind != "=" {
		b.fail(b.src.span(mark), "a formula is given with = here, not with a colon", "only an input or a column has a colon, before its type")
	}
	return b.asName(b.formula(&syntax.Left), "one plain name should stand before this ="), b.formula(&syntax.Right)
}

func (b *builder) storedMember(line *lineSyntax) Decl {
	span := b.spanOf(line.Tokens)
	switch modifier, words := splitModifier(line); {
	case modifier != "":
	case words[0].Value == "remove" && line.Remove == nil:
		return &RemoveRequirement{Span: span, Name: b.name(words[2])}
	case isAssignment(line):
		path, value := b.assignment(line.Plain)
		return &Setting{Span: span, Path: path, Value: value}
	}
	b.failMisplaced(line, "in a stored sheet", "write name = value; to change the sheet itself, use amend sheet")
	return nil
}

func (b *builder) tableBody(syntax *blockSyntax, body *TableBody) {
	columns := b.members(syntax, func(line *lineSyntax) Decl {
		span := b.spanOf(line.Tokens)
		switch modifier, words := splitModifier(line); {
		case modifier == "" && words[0].Value == kindRows:
			body.Rows = b.appendRows(body.Rows, span)
			return nil
		case modifier == "" && words[0].Value == "column":
			column := &Column{Span: span, Name: b.name(words[1]), Type: b.slotType(line.Slot), Formula: b.formula(&line.Slot.Default)}
			if len(words) == 2 {
				b.fail(span, "a column line gives a type, a default or both", "write it as in column cost: number = 0")
			}
			return column
		case modifier == "replace" && isAssignment(line):
			name, formula := b.definition(line.Plain)
			return &Column{Span: span, Replace: true, Name: name, Formula: formula}
		case modifier == "replace" && words[0].Value == "column":
			b.fail(b.spanOf(words[:1]), "a column is replaced without the word column", "write replace name = formula")
			return nil
		}
		b.failMisplaced(line, "in a table", "a row starts with |, and other lines with column or replace")
		return nil
	})
	for _, column := range columns {
		body.Columns = append(body.Columns, column.(*Column))
	}
}

func (b *builder) slotType(syntax *slotSyntax) *Type {
	if syntax.Type.Tokens == nil {
		return nil
	}
	return b.typeOf(b.formula(&syntax.Type))
}

// typeOf reads a formula as a type, since every type is spelled like one.
func (b *builder) typeOf(formula Expr) *Type {
	t := &Type{Span: formula.Place()}
	switch e := formula.(type) {
	case *Bad:
		return t
	case *Name:
		t.Name = e
	case *Range:
		t.Range = e
	case *Paren:
		return b.typeOf(e.Inner)
	case *List:
		if len(e.Items) == 1 {
			t.Items = b.typeOf(e.Items[0])
		}
	case *Record:
		if len(e.Entries) == 1 && len(e.Entries[0].Path) == 1 && e.Entries[0].Path[0].Name != nil {
			t.Keys, t.Values = b.typeOf(e.Entries[0].Path[0].Name), b.typeOf(e.Entries[0].Value)
		}
	case *Binary:
		if _, none := e.Right.(*None); none && e.Op == "or" {
			t = b.typeOf(e.Left)
			t.Span, t.OrNone = e.Span, true
			return t
		}
	}
	if t.Name == nil && t.Range == nil && t.Items == nil && t.Values == nil {
		b.fail(t.Span, "a type should follow the colon, such as number, text, 3..18, a table's name or [text]", "a default value goes after =")
	}
	return t
}
