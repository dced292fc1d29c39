package report

import (
	"math"
	"strconv"
)

// Confusion is a confusion matrix, with a row for each true class and a column
// for each predicted one. It is drawn shaded by share, in one colour where the
// row and the column have the same name and in another elsewhere.
type Confusion struct {
	Title            string
	Truth, Predicted []string
	Cells            [][]Cell // Cells[i][j] is for Truth[i] and Predicted[j]
}

// Cell is the rows of one class that were predicted as one class.
type Cell struct {
	Count float64  // it need not be whole, since ties are shared out
	Share Interval // of the rows of the true class
}

// String returns the count, to one decimal if it is not whole.
func (c Cell) String() string { return strconv.FormatFloat(math.Round(10*c.Count)/10, 'f', -1, 64) }

func (Confusion) block() {}

// Report returns a report that holds the matrix alone.
func (c Confusion) Report() Report { return Report{Blocks: []Block{c}} }

// String returns the counts as a table.
func (c Confusion) String() string {
	t := Table{Caption: c.Title, Header: append([]string{`True \ predicted`}, c.Predicted...)}
	for i := range min(len(c.Truth), len(c.Cells)) {
		row := []any{c.Truth[i]}
		for _, cell := range c.Cells[i] {
			row = append(row, cell)
		}
		t.AddRow(row...)
	}
	return t.String()
}
