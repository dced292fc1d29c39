// Budget back-tests the forecast behind a comparison's LabelsFor:
//
//	go run ./al/bench/budget DIR [TABLE.csv ...]
//
// It records long comparisons on the tables, whose classes are in the column
// "label", unless DIR has them already. It then cuts every recording in DIR short,
// forecasts the labels needed for levels past the cut, and looks up the answers.
// Each table is forecast with the settings that make the most forecasts on the others
// while covering 95% of them.
package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

// farthest is how many times the cut a recording must run on for.
const farthest = 4

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: budget DIR [TABLE.csv ...]")
	}
	if err := record(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
	curves, err := read(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	t := report.Table{
		Caption: fmt.Sprintf("Forecasts on %d tables, each left out of the choice of settings", len(curves)),
		Header:  []string{"Horizon", "Best settings", "Forecasts", "Covered", "Worst table", "Within a factor 2", "With an upper bound", "Covered by the library's settings"},
	}
	for _, horizon := range []float64{1.5, 2, 3, farthest} {
		t.AddRow(backTest(curves, horizon)...)
	}
	fmt.Println(t)
}

// curve is one method's losses by one metric.
type curve struct {
	x     []float64
	runs  stats.Runs
	floor float64 // the ceiling's loss, from the two repeats that the default plan gives a large table
}

// read returns the recorded curves by table.
func read(dir string) (map[string][]curve, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.json"))
	curves := map[string][]curve{}
	for _, path := range paths {
		c, err := al.LoadComparison(path)
		if err != nil {
			return nil, err
		}
		for _, r := range c.Results {
			for _, m := range []al.Metric{al.Error, al.BalancedError, al.LogLoss, metric.ROCAUC} {
				runs, ceiling := stats.Runs(r.Values(m)), stats.Runs(c.Ceiling.Values[m.Name][:2])
				if m.HigherIsBetter {
					runs, ceiling = runs.Times(-1), ceiling.Times(-1)
				}
				curves[c.Table] = append(curves[c.Table], curve{stats.Floats(c.Labels), runs, ceiling.Means()[0]})
			}
		}
	}
	return curves, err
}

// tally counts forecasts.
type tally struct {
	made, covered, near, closed float64
}

func (t *tally) add(more tally, sign float64) {
	*t = tally{t.made + sign*more.made, t.covered + sign*more.covered, t.near + sign*more.near, t.closed + sign*more.closed}
}

// try forecasts from the first repeats of a curve, cut at several budgets. The truth
// is the mean of all the repeats. Targets lie beyond the cut by multiples of what its
// last doubling gained, so that some are never reached.
func try(f stats.Forecast, c curve) (t tally) {
	truth := c.runs.Means()
	upTo := func(labels float64) int { n, _ := slices.BinarySearch(c.x, labels); return n + 1 }
	for _, cut := range []float64{stats.ForecastLabels, 50, 100} {
		n, end := upTo(cut), upTo(farthest*cut)
		if end > len(c.x) {
			continue
		}
		seen := c.runs[:stats.ForecastRepeats].First(n)
		needs, y := f.Needs(c.x[:n], seen, c.floor), seen.Means()
		for _, multiple := range []float64{0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1, 1.25, 1.5, 2} {
			target := y[n-1] - multiple*math.Abs(y[upTo(cut/2)-1]-y[n-1])
			said := needs.For(target)
			if said.Mean <= c.x[n-1] || said.Mean > needs.Limit {
				continue
			}
			actual, reached := stats.Reach(c.x[:end], truth[:end], target)
			if actual = math.Ceil(actual); !reached {
				actual = math.Inf(1)
			}
			t.add(judge(said, actual), 1)
		}
	}
	return t
}

func judge(said report.Interval, actual float64) tally {
	t := tally{made: 1}
	if !math.IsInf(said.High, 1) {
		t.closed = 1
	}
	if !said.Excludes(actual) {
		t.covered = 1
	}
	if max(actual/said.Mean, said.Mean/actual) <= 2 {
		t.near = 1
	}
	return t
}

// backTest returns the row of results for one horizon.
func backTest(curves map[string][]curve, horizon float64) []any {
	byTable, totals := map[stats.Forecast]map[string]tally{}, map[stats.Forecast]tally{}
	library := stats.BackTested
	library.Horizon = horizon
	settings := []stats.Forecast{library}
	for _, decay := range []float64{0.3, 0.5, 0.8} {
		for _, spread := range []float64{0.3, 0.6} {
			settings = append(settings, stats.Forecast{Decay: decay, Spread: spread, Horizon: horizon})
		}
	}
	tables := slices.Sorted(maps.Keys(curves))
	for _, f := range settings {
		var total tally
		byTable[f] = map[string]tally{}
		for _, table := range tables {
			var sum tally
			for _, c := range curves[table] {
				sum.add(try(f, c), 1)
			}
			byTable[f][table] = sum
			total.add(sum, 1)
		}
		totals[f] = total
	}
	bestWithout := func(table string) stats.Forecast {
		score := func(f stats.Forecast) float64 {
			others := totals[f]
			others.add(byTable[f][table], -1)
			if others.covered <= 0.95*others.made {
				return 1 - others.covered/max(1, others.made)
			}
			return -others.made
		}
		return slices.MinFunc(settings, func(a, b stats.Forecast) int { return cmp.Compare(score(a), score(b)) })
	}
	var all tally
	worst := 1.0
	for _, table := range tables {
		t := byTable[bestWithout(table)][table]
		if all.add(t, 1); t.made >= 20 {
			worst = min(worst, t.covered/t.made)
		}
	}

	best := bestWithout("")
	return []any{
		horizon, fmt.Sprintf("decay %g, spread %g", best.Decay, best.Spread), all.made,
		name.Percent(all.covered / all.made), name.Percent(worst), name.Percent(all.near / all.made), name.Percent(all.closed / all.made),
		name.Percent(totals[library].covered / totals[library].made),
	}
}
