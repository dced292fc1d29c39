package rba

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/lesson"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/report"
)

// Bound draws the log loss of n fits against their entropy, both in bits, and
// counts those whose entropy bounds their loss. Its axes are fixed, so that two
// charts can be compared by eye, and a loss beyond them is drawn at the edge.
func Bound(method string, n int, fit func(i int) (entropy, loss float64)) lesson.Chart {
	const least, most = 0.01, 100
	held, failed := plot.Points{Name: "Bound holds"}, plot.Points{Name: "Bound fails"}
	for i := range n {
		entropy, loss := fit(i)
		group := &held
		if loss > entropy+1e-9 {
			group = &failed
		}
		group.X, group.Y = append(group.X, entropy), append(group.Y, min(max(loss, least), most))
	}
	diagonal := floats.LogSpan(make([]float64, 50), least, 1)
	title := fmt.Sprintf("%s: holds in %s of fits", method, name.Percent(float64(len(held.X))/float64(n)))
	chart := lesson.Lines(title, "Entropy (bits)", "Log loss (bits)", report.Reference("Loss = entropy", diagonal, diagonal)).LogY()
	chart.XRange, chart.YRange, chart.Points = plot.Range{Max: 1}, plot.Range{Min: least, Max: most}, []plot.Points{held, failed}
	return chart
}
