package diagnose

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Watch looks at enough rows to see watchedPerClass of each class, within limits.
const (
	fewestWatched, mostWatched = 2000, 20000
	watchedPerClass            = 100
)

// Class is how a model treats one class, over a sample of the table.
type Class struct {
	Predicted float64 // the share of rows that are predicted as it
	// Recall is the recall that the model expects of itself: the share of the class's
	// summed probability that lies in those rows.
	Recall float64
	// Changed is the number of rows that one model predicts as the class and an earlier
	// does not, or the reverse, over the sum of the rows that each does: 1 less their F1.
	Changed float64
}

// Watch compares a model with an earlier one, class by class. The function first
// returns a uniform sample of up to n rows.
func Watch(now, earlier Predict, first func(n int) []int) ([]Class, error) {
	rows := first(fewestWatched)
	p, err := now(rows)
	if err != nil {
		return nil, err
	}
	if rarest := floats.Min(predictedCounts(p)); rarest < watchedPerClass/2 && len(rows) == fewestWatched {
		rows = first(min(mostWatched, fewestWatched*watchedPerClass/max(1, int(rarest))))
		if p, err = now(rows); err != nil {
			return nil, err
		}
	}
	before, err := earlier(rows)
	if err != nil {
		return nil, err
	}
	counts, countsBefore := predictedCounts(p), predictedCounts(before)
	mass, found, kept := make([]float64, len(counts)), make([]float64, len(counts)), make([]float64, len(counts))
	for i := range rows {
		k := floats.MaxIdx(p.RawRowView(i))
		floats.Add(mass, p.RawRowView(i))
		if found[k] += p.At(i, k); k == floats.MaxIdx(before.RawRowView(i)) {
			kept[k]++
		}
	}
	classes := make([]Class, len(counts))
	for k, count := range counts {
		either := count + countsBefore[k]
		classes[k] = Class{Predicted: count / float64(len(rows)), Changed: (either - 2*kept[k]) / max(1, either)}
		if count > 0 {
			classes[k].Recall = found[k] / mass[k]
		}
	}
	return classes, nil
}

// predictedCounts returns the number of rows for which each class is the likeliest.
func predictedCounts(p *mat.Dense) []float64 {
	rows, classes := p.Dims()
	counts := make([]float64, classes)
	for i := range rows {
		counts[floats.MaxIdx(p.RawRowView(i))]++
	}
	return counts
}
