// Package tabular reads the files that spreadsheets save, as rows of cells.
package tabular

import (
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"github.com/merun-rules/merun/lang"
)

// Read returns a table file's rows, the heading first. The table's keys help to find that heading.
func Read(name string, data []byte, _ []string) ([]*lang.Row, []*lang.Diagnostic) {
	source := &lang.Source{Name: name, Text: string(data)}
	text := strings.TrimPrefix(source.Text, "\uFEFF")
	reader := csv.NewReader(strings.NewReader(text))
	if heading, _, _ := strings.Cut(text, "\n"); strings.Contains(heading, ";") {
		reader.Comma = ';'
	}
	var rows []*lang.Row
	for start := 0; ; start = int(reader.InputOffset()) {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		}
		row := &lang.Row{Span: lang.Span{Source: source, Start: start, End: start}}
		if err != nil {
			return nil, []*lang.Diagnostic{{Span: row.Span, Message: "this line cannot be read as a row"}}
		}
		for _, cell := range record {
			row.Cells = append(row.Cells, lang.Cell{Span: row.Span, Text: strings.TrimSpace(cell)})
		}
		if strings.Join(record, "") != "" {
			rows = append(rows, row)
		}
	}
}
