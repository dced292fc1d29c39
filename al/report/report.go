// Package report describes what a result has to say, apart from how it is shown.
//
// A [Report] is a title and a list of blocks: sentences, tables and charts.
// Every result in Querist has a Report method. A notebook draws the report with
// nb.Show and a plain program prints it, so a type of your own can be shown in
// both by implementing [Reporter]. All strings are plain text, never markup.
package report

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// Reporter is a value that can describe itself.
type Reporter interface {
	Report() Report
}

// Report is a titled list of blocks, in reading order.
type Report struct {
	Title  string
	Blocks []Block
}

// Block is one part of a report: a [Text], a [Table], [Curves], a [Scatter], [Bars] or a [Confusion].
type Block interface {
	fmt.Stringer
	block()
}

// Add appends blocks to the report.
func (r *Report) Add(blocks ...Block) { r.Blocks = append(r.Blocks, blocks...) }

// Say appends a paragraph, formatted as by [fmt.Sprintf].
func (r *Report) Say(format string, args ...any) { r.Add(Text(fmt.Sprintf(format, args...))) }

// Report returns r, so that a Report is a [Reporter].
func (r Report) Report() Report { return r }

// String returns the report as plain text, with an empty line between blocks.
func (r Report) String() string {
	var parts []string
	if r.Title != "" {
		parts = append(parts, r.Title)
	}
	for _, b := range r.Blocks {
		parts = append(parts, b.String())
	}
	return strings.Join(parts, "\n\n")
}

// Text is one paragraph.
type Text string

func (Text) block() {}

// String returns the paragraph.
func (t Text) String() string { return string(t) }

// Table is a grid of formatted cells under an optional caption.
type Table struct {
	Caption string
	Header  []string
	Rows    [][]string
}

func (Table) block() {}

// AddRow appends a row, formatting each cell as by [fmt.Sprint].
func (t *Table) AddRow(cells ...any) {
	row := make([]string, len(cells))
	for i, c := range cells {
		row[i] = fmt.Sprint(c)
	}
	t.Rows = append(t.Rows, row)
}

// Report returns a report that holds the table alone.
func (t Table) Report() Report { return Report{Blocks: []Block{t}} }

// String returns the table in aligned columns.
func (t Table) String() string {
	var grid strings.Builder
	w := tabwriter.NewWriter(&grid, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{t.Header}, t.Rows...) {
		for _, cell := range row {
			fmt.Fprint(w, oneLine.Replace(cell), "\t")
		}
		if len(row) > 0 {
			fmt.Fprintln(w)
		}
	}
	_ = w.Flush() // a strings.Builder cannot fail
	var lines []string
	if t.Caption != "" {
		lines = append(lines, t.Caption)
	}
	for line := range strings.Lines(grid.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return strings.Join(lines, "\n")
}

// oneLine keeps a cell from ending its column or its row.
var oneLine = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ", "\t", " ", "\v", " ", "\f", " ")
