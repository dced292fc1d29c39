package main

import (
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/metric"
)

// The measures. The first three are the peers' too.
const (
	errorRate = "error"
	logLoss   = "logloss" // in bits, with probabilities clipped at 1e-6
	rank      = "rank"    // 1 less the mean ROC AUC of the classes
	excess    = "excess"  // the log loss less that of the table's class shares
	rareCount = "rare"    // the sum of the rarest class's probabilities, over its expected count

	rmse     = "rmse"     // over the deviation of the test rows; the peers' too
	coverage = "coverage" // of the 90% intervals
)

// table is a file's cells, with the last column set apart.
type table struct {
	name    string
	header  []string
	rows    [][]string
	labels  []string
	classes []string
	shares  []float64
}

func readTable(name, path string) (table, error) {
	header, rows, err := data.Cells(path)
	if err != nil {
		return table{}, err
	}
	last := len(header) - 1
	t := table{name: name, header: header[:last]}
	for i, row := range rows {
		if last < 1 || len(row) <= last || row[last] == "" {
			return t, fmt.Errorf("%s: row %d needs inputs, and a label in the last column", path, i)
		}
		t.rows, t.labels = append(t.rows, row[:last]), append(t.labels, row[last])
	}
	t.classes = slices.Compact(slices.Sorted(slices.Values(t.labels)))
	t.shares = make([]float64, len(t.classes))
	for _, class := range t.labels {
		t.shares[sort.SearchStrings(t.classes, class)] += 1 / float64(len(t.labels))
	}
	return t, nil
}

// source returns the given rows without their labels, as a user has them.
func (t table) source(rows []int) data.Source {
	var records [][]string
	for _, row := range rows {
		records = append(records, t.rows[row])
	}
	return data.Records(t.header, records)
}

func (t table) score(predictions *al.Predictions, rows []int) (map[string]float64, error) {
	proba := predictions.Proba
	scores, truth, weight, rarest := map[string]float64{errorRate: 0}, make([]int, len(rows)), 1/float64(len(rows)), floats.MinIdx(t.shares)
	for i, row := range rows {
		p := proba.RawRowView(i)
		if truth[i] = slices.Index(t.classes, t.labels[row]); floats.MaxIdx(p) != truth[i] {
			scores[errorRate] += weight
		}
		loss := -math.Log2(max(1e-6, p[truth[i]]))
		scores[logLoss] += weight * loss
		scores[excess] += weight * (loss + math.Log2(t.shares[truth[i]]))
		scores[rareCount] += weight * p[rarest] / t.shares[rarest]
	}
	outcomes, err := metric.FromProba(t.classes, truth, proba)
	if err != nil {
		return nil, err
	}
	scores[rank] = 1 - metric.ROCAUC.Of(outcomes)
	return scores, nil
}

func (t table) scoreNumbers(predictions *al.Predictions, rows []int) (map[string]float64, error) {
	var truth [][]string
	for _, row := range rows {
		truth = append(truth, []string{t.labels[row]})
	}
	e, err := al.Evaluate(predictions, data.With(data.Records([]string{"truth"}, truth), data.Target("truth")))
	if err != nil {
		return nil, err
	}
	return map[string]float64{rmse: e.Regression.RMSE.Mean / e.Regression.GuessRMSE, coverage: e.Regression.Coverage.Mean}, nil
}
