package audit

import (
	"cmp"
	"math"

	"github.com/querist-al/querist/al/internal/binomial"
	"github.com/querist-al/querist/al/report"
)

// Row is a row that an audit drew.
type Row struct {
	Row         int     // −1 if the table has lost it
	Chance      float64 // of being drawn, so that it stands for 1/Chance rows
	Predicted   string
	Given       string // "" if it has no label
	Outstanding bool   // it is still to be answered
}

// Sample is the rows of one audit.
type Sample []Row

// Population returns the number of rows from which the sample was drawn.
func (s Sample) Population() int {
	rows := 0.0
	for _, r := range s {
		rows += 1 / r.Chance
	}
	return int(math.Round(rows))
}

// Tally counts the labelled rows by whether the prediction matched, and those still to answer.
func (s Sample) Tally() (right, wrong, outstanding int) {
	for _, r := range s {
		switch {
		case r.Outstanding:
			outstanding++
		case r.Given == r.Predicted:
			right++
		case r.Given != "":
			wrong++
		}
	}
	return right, wrong, outstanding
}

// Accuracy estimates the share of the population that is predicted rightly.
func (s Sample) Accuracy() report.Interval {
	return s.share("", func(predicted, given string) outcome { return judge(true, predicted == given) })
}

// Precision estimates the share of the rows predicted as the class that belong to it.
func (s Sample) Precision(class string) report.Interval {
	return s.share(class, func(predicted, given string) outcome { return judge(predicted == class, given == class) })
}

// Recall estimates the share of the class's rows that are predicted as it.
func (s Sample) Recall(class string) report.Interval {
	return s.share(class, func(predicted, given string) outcome { return judge(given == class, predicted == class) })
}

// Count estimates how many rows of the population are of the class.
func (s Sample) Count(class string) report.Interval {
	share, rows := s.share(class, func(_, given string) outcome { return judge(true, given == class) }), float64(s.Population())
	least, most := 0.0, rows // the labels themselves rule out the rest
	for _, r := range s {
		if r.Given == class {
			least++
		} else if r.Given != "" {
			most--
		}
	}
	within := func(share float64) float64 { return min(max(share*rows, least), most) }
	return report.Interval{Mean: within(share.Mean), Low: within(share.Low), High: within(share.High)}
}

// outcome is how a row counts in a share. Outcomes are ordered by how they move it.
type outcome int

const (
	failure outcome = iota
	uncounted
	success
)

func judge(counts, succeeds bool) outcome {
	switch {
	case !counts:
		return uncounted
	case succeeds:
		return success
	}
	return failure
}

// share estimates successes/(successes + failures) in the population, where the
// outcome turns only on whether a label is the class, the prediction or neither.
//
// Rows without a label may be the hard ones, so each end of the interval gives them
// the label that takes it furthest. For the estimate, the labelled rows of the same
// chance stand in for them. Each end also allows for one more row of the heaviest
// kind that could move it, which is what makes an interval Clopper and Pearson's.
func (s Sample) share(class string, of func(predicted, given string) outcome) report.Interval {
	drawn, labelled := map[float64]float64{}, map[float64]float64{} // by chance
	for _, r := range s {
		if drawn[r.Chance]++; r.Given != "" {
			labelled[r.Chance]++
		}
	}
	var low, high [success + 1]binomial.Total
	var estimate, heaviest [success + 1]float64
	anyRow := 0.0
	for _, r := range s {
		weight := 1 / r.Chance
		a, b, c := of(r.Predicted, class), of(r.Predicted, r.Predicted), of(r.Predicted, "")
		worst, best := min(a, b, c), max(a, b, c)
		heaviest[worst], heaviest[best], anyRow = max(heaviest[worst], weight), max(heaviest[best], weight), max(anyRow, weight)
		if r.Given != "" {
			worst = of(r.Predicted, r.Given)
			best = worst
			estimate[best] += weight * drawn[r.Chance] / labelled[r.Chance]
		}
		low[worst].Add(weight)
		high[best].Add(weight)
	}
	low[failure].AddUnseen(cmp.Or(heaviest[failure], anyRow))
	high[success].AddUnseen(cmp.Or(heaviest[success], anyRow))
	return report.Interval{
		Mean: estimate[success] / (estimate[success] + estimate[failure]),
		Low:  binomial.WeightedLower(low[success], low[failure]),
		High: 1 - binomial.WeightedLower(high[failure], high[success]),
	}
}
