package experiment

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

func TestIntervalsEndWhereTheMetricDoes(t *testing.T) {
	const half = 12.706204736 * 0.25 // t(0.975, 1) standard errors
	for _, tc := range []struct {
		m         metric.Metric
		low, high float64
	}{
		{metric.Error, 0, 1}, {metric.Recall("a"), 0, 1}, {metric.ROCAUC, 0, 1}, {metric.F1Of("a"), 0, 1}, {Found, 0, 1},
		{metric.LogLoss, 0, 0.5 + half}, {metric.RMSE, 0, 0.5 + half}, {metric.R2, 0.5 - half, 1},
		{metric.Metric{Name: "Cost", Max: math.Inf(1)}, 0, 0.5 + half}, {metric.Metric{Name: "Profit"}, 0.5 - half, 0.5 + half},
	} {
		path := t.TempDir() + "/c"
		c := &Comparison{Metric: tc.m, Metrics: []metric.Metric{tc.m}, Labels: []int{5}, Results: []Result{
			{Name: "A", Baseline: "B", ByLabels: Measures{tc.m.Name: {{0.25}, {0.75}}}},
			{Name: "B", ByLabels: Measures{tc.m.Name: {{0.5}, {0.5}}}},
		}}
		if err := c.Save(path); err != nil {
			t.Fatal(err)
		}
		c, err := Load(path)
		if err != nil || c.Export(path+".csv") != nil {
			t.Fatal("cannot go on", err)
		}
		want := report.Interval{Mean: 0.5, Low: tc.low, High: tc.high}
		if band, cell := c.Curves(c.Metric).Lines[0].Y[0], c.Final().Rows[0][1]; band.String() != want.String() || cell != c.cell(want) {
			t.Errorf("%s has the band %v and the cell %s, want %v", tc.m, band, cell, want)
		}
		exported, _ := os.ReadFile(path + ".csv")
		if difference := c.Differences(c.Metric).Lines[0].Y[0]; tc.low == 0 && tc.high == 1 && (difference.High != 1 || !strings.Contains(string(exported), "0.5,0,1,")) {
			t.Errorf("%s differs by %v, and is exported as\n%s", tc.m, difference, exported)
		}
	}
}
