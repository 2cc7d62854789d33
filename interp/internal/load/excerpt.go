package load

// Parsing a whole game takes far longer than answering one question about it. A bundled file is known to be
// sound and formatted, so its declarations can be told apart by their first lines, and those that nothing
// mentions can be blanked before it is parsed. Line numbers stay as they are.

import (
	"iter"
	"strings"
	"sync"
	"unicode"

	"github.com/merun-rules/merun/lang"
)

// section is a declaration in a bundled file, with the comments and tags above it.
type section struct {
	text string
	name string
	kept bool
}

func sectionsOf(text string) []*section {
	var sections []*section
	start, above, offset := 0, -1, 0
	current := &section{}
	for line := range strings.Lines(text) {
		switch first := line[0]; {
		case first == '#' || first == '@':
			if above < 0 {
				above = offset
			}
		case 'a' <= first && first <= 'z':
			if above < 0 {
				above = offset
			}
			current.text, start = text[start:above], above
			sections, current, above = append(sections, current), sectionFor(line), -1
		default:
			above = -1
		}
		offset += len(line)
	}
	current.text = text[start:]
	return append(sections, current)
}

func sectionFor(firstLine string) *section {
	words := strings.FieldsFunc(firstLine, outsideName)
	switch words[0] {
	case "rule", "procedure", "sheet", "table":
		return &section{name: words[1], kept: words[0] == "table" && strings.Contains(firstLine, `"`)}
	case "create":
		return &section{name: words[2]}
	}
	return &section{kept: words[0] != "example" && words[0] != "gauge"}
}

func outsideName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// words yields whatever could be a name, leaving out comments, tags and rows without formulas.
func (s *section) words() iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(s.text) {
			line = strings.TrimSpace(line)
			if line == "" || line[0] == '#' || line[0] == '@' || line[0] == '|' && !strings.Contains(line, "=") {
				continue
			}
			for word := range strings.FieldsFuncSeq(line, outsideName) {
				if !yield(word) {
					return
				}
			}
		}
	}
}

func parseExcerpt(name string, sections []*section) *lang.File {
	var text strings.Builder
	for _, s := range sections {
		if s.kept {
			text.WriteString(s.text)
		} else {
			text.WriteString(strings.Repeat("\n", strings.Count(s.text, "\n")))
		}
	}
	tree, _ := lang.Parse(&lang.Source{Name: name, Text: text.String()})
	return tree
}

// fillExcerpts parses the bundled declarations that a formula and the user's files can reach.
func (l *loader) fillExcerpts() {
	if l.only == nil {
		return
	}
	named := map[string][]*section{}
	for _, e := range l.known {
		for _, s := range e.sections {
			named[s.name] = append(named[s.name], s)
		}
	}
	var keep func(*section)
	want := func(name string) {
		sections := named[name]
		delete(named, name)
		for _, s := range sections {
			keep(s)
		}
	}
	keep = func(s *section) {
		s.kept = true
		for word := range s.words() {
			want(word)
		}
	}
	replaced := map[string]bool{}
	for node := range l.outsideSyntax() {
		switch node := node.(type) {
		case *lang.Name:
			want(node.Text)
		case lang.Decl:
			if name := reshaped(node); name != nil {
				replaced[name.Text] = true
			}
		}
	}
	var parsing sync.WaitGroup
	for _, e := range l.known {
		for _, s := range e.sections {
			if s.name != "" && (s.kept || len(replaced) > 0 && s.mentions(replaced)) {
				keep(s)
			}
		}
	}
	for _, e := range l.known {
		if e.sections != nil {
			parsing.Go(func() { e.Tree = parseExcerpt(e.Name, e.sections) })
		}
	}
	parsing.Wait()
}

func (s *section) mentions(names map[string]bool) bool {
	for word := range s.words() {
		if names[word] {
			return true
		}
	}
	return false
}

// reshaped returns the name of what a declaration changes, if the game's own uses of it could then be
// faults. Those must be reported whatever the question is.
func reshaped(decl lang.Decl) *lang.Name {
	switch decl := decl.(type) {
	case *lang.Table:
		return decl.Name
	case *lang.RemoveRow:
		return decl.Table
	case *lang.Sheet:
		return decl.Name
	}
	return nil
}

// outsideSyntax yields every node of the formula and of the user's files.
func (l *loader) outsideSyntax() iter.Seq[lang.Node] {
	return func(yield func(lang.Node) bool) {
		going := true
		visit := func(node lang.Node) bool {
			going = going && yield(node)
			return going
		}
		lang.Inspect(l.only, visit)
		for _, file := range l.order {
			if file.Bundled {
				continue
			}
			for _, decl := range file.Tree.Decls {
				lang.Inspect(decl, visit)
			}
			for _, rows := range file.TableRows {
				for _, row := range rows {
					lang.Inspect(row, visit)
				}
			}
		}
	}
}
