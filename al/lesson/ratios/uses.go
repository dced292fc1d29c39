package ratios

import (
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/density"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/report"
	"github.com/querist-al/querist/al/strategy"
)

// WeightAndScale fits three learners to the run's labels: one that ignores the
// ratio, one that weights by its reciprocal and one that scales by it. It returns
// their maps, with each marker's area as its weight, and a table of their scores.
func WeightAndScale(run *al.Run, c density.Coverage) (plot.Panels, report.Table, error) {
	maps := plot.Panels{Columns: 3}
	scores := report.Table{
		Caption: fmt.Sprintf("Scores on the whole pool, from the same %d labels", len(run.Rows)),
		Header:  []string{"Use of the ratio", "Log loss (bits)", "Error"},
	}
	ratio, err := ratioOf(run.Table.Matrix(), run.Rows, c)
	if err != nil {
		return maps, scores, err
	}
	for _, use := range []struct {
		name    string
		learner learner.Learner
	}{
		{"None", learner.Logistic{}},
		{"Weight 1/r", learner.Reweighted{Ratio: c}},
		{"Scale r (RBA)", learner.RBA{Ratio: c}},
	} {
		n := len(run.Rows)
		same, err := al.Trace(run.Table, al.Method{Learner: use.learner, Strategy: strategy.Random{}}, al.Plan{Labels: n}, run.Rows...)
		if err != nil {
			return maps, scores, err
		}
		score, err := same.Outcomes(n)
		if err != nil {
			return maps, scores, err
		}
		one, err := plot.Queries(same)
		if err != nil {
			return maps, scores, err
		}
		figure := one.Figures[0].(plot.XY)
		figure.Title = use.name
		if _, weighted := use.learner.(learner.Reweighted); weighted {
			sizeByWeight(figure.Points, run.Rows, ratio)
		}
		maps.Figures = append(maps.Figures, figure)
		scores.AddRow(use.name, fmt.Sprintf("%.2f", al.LogLoss.Of(score)), fmt.Sprintf("%.2f", al.Error.Of(score)))
	}
	return maps, scores, nil
}

// sizeByWeight gives each numbered marker an area in proportion to 1/r.
func sizeByWeight(groups []plot.Points, rows []int, ratio *density.PoolRatio) {
	weights := make([]float64, len(rows))
	for i, row := range rows {
		weights[i] = 1 / ratio.At(row)
	}
	const meanArea = 2.5 // as large as a numbered marker
	floats.Scale(meanArea*float64(len(rows))/floats.Sum(weights), weights)
	for g := range groups {
		for _, label := range groups[g].Labels {
			number, _ := strconv.Atoi(label) // a map numbers its queries from 1
			groups[g].Sizes = append(groups[g].Sizes, weights[number-1])
		}
		groups[g].Labels = nil
	}
}
