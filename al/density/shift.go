package density

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/progress"
	"github.com/querist-al/querist/al/internal/vec"
)

// shiftLevel is the chance of finding a shift between two samples of one
// population. The column tests and the joint test get half of it each.
const shiftLevel = 0.01

// ShiftReport says how a target table differs from a source table, and what that
// costs a model that is trained on the source.
type ShiftReport struct {
	SourceRows, TargetRows int

	// Shifted is whether a column moved or a classifier told the tables apart. For
	// two samples of one population it is true less than once in 100 times.
	Shifted bool

	// AUC is the chance that the classifier ranks a held-out source row as more
	// source-like than a held-out target row: 0.5 is guessing.
	AUC float64

	// Columns has every encoded column: those that moved, then the rest, each by distance.
	Columns []ColumnShift

	// Weights is w = target density / source density at each source row, from a
	// [Classifier], clipped at SourceRows and scaled to mean 1. Without a shift
	// they are all 1.
	Weights []float64
	Clipped float64 // the share of weights that were clipped

	// LargestWeight is the largest w at a row of either table, and so at least SecondMoment.
	LargestWeight float64

	// SecondMoment is E[w²] under the source, from 1 to SourceRows. It equals E[w]
	// under the target. The larger of the two estimates is used, since source rows
	// cannot reveal a region that they miss.
	SecondMoment float64

	// EffectiveSize is SourceRows/SecondMoment: about how many target rows the
	// weighted source is worth.
	EffectiveSize float64

	// Uncovered is the share of target rows whose weight exceeds every source row's.
	Uncovered float64

	// Bound is √E[w²]·((p·ln(n/p) + ln 20)/n)^(3/8), for n source rows and a linear
	// model with p = features + 1, and with ln(n/p) at least 1. Up to a constant, it
	// bounds at 95% confidence how far a loss between 0 and 1 on the target exceeds
	// the weighted training loss (Cortes, Mansour and Mohri 2010).
	Bound float64
}

// ColumnShift compares one encoded column in the two tables.
type ColumnShift struct {
	Name                   string
	SourceMean, TargetMean float64
	SourceSD, TargetSD     float64
	Distance               float64 // the largest difference between the two cumulative distributions, from 0 to 1
	P                      float64 // the p-value, multiplied by the number of columns and at most 1
	Moved                  bool
	Cause                  Cause // 0 unless it moved, and in one of those ways

	index int
}

// Shift compares the feature columns of two tables. Labels play no part. The
// target must have the source's columns, in any order. Each category, and each
// column's missing values, count as a column of zeros and ones. Tests and fits use
// at most 20,000 rows of each table.
func Shift(source, target data.Source) (*ShiftReport, error) {
	if source == nil || target == nil {
		return nil, errors.New("a shift report needs two tables, a source and a target")
	}
	from, err := source.Load()
	if err != nil {
		return nil, fmt.Errorf("source: %w", err)
	}
	defer progress.Busy("Looking for a shift from " + from.Name())()
	from, to, err := from.Pair(data.With(target, data.Unchecked()))
	if err != nil {
		return nil, fmt.Errorf("target: %w", err)
	}
	names, x := encode([2]*data.Table{from, to})
	whole, t, err := samplesOf(x[0].Dense(), x[1].Dense())
	if err != nil {
		return nil, err
	}
	r := &ShiftReport{SourceRows: whole.Rows(), TargetRows: t.Rows(), SecondMoment: 1, LargestWeight: 1}
	s, t := draw(whole, fitRows), draw(t, fitRows)
	r.Columns = compareColumns(s, t)
	for i, c := range r.Columns {
		r.Columns[i].Name = names[c.index]
	}
	explain(r.Columns, from, [2]*mat.Dense{x[0].Dense(), x[1].Dense()})
	joint, err := tellApart(s, t)
	if err != nil {
		return nil, err
	}
	r.AUC = joint.auc
	r.Shifted = r.Columns[0].Moved || joint.auc > 0.5 && joint.rankP/2 < shiftLevel/2
	if !r.Shifted {
		r.Weights = slices.Repeat([]float64{1}, r.SourceRows)
	} else if err := r.weigh(whole, s, t); err != nil {
		return nil, err
	}
	n, p := float64(r.SourceRows), float64(len(from.Features())+1)
	r.EffectiveSize = n / r.SecondMoment
	r.Bound = math.Sqrt(r.SecondMoment) * math.Pow((p*max(1, math.Log(n/p))+math.Log(20))/n, 3.0/8)
	return r, nil
}

// fitOdds fits a [Classifier] without its test for a shift, since the report has its own.
func fitOdds(s, t vec.Mat) (*fitted, error) {
	f := Classifier{}.family()
	f.untested = true
	return f.fit(s, t)
}

// tellApart fits a classifier on half of each sample, and compares its scores on the other halves.
func tellApart(s, t vec.Mat) (comparison, error) {
	halfS, halfT := s.Rows()/2, t.Rows()/2
	if halfS == 0 || halfT == 0 {
		return comparison{auc: 0.5, rankP: 1}, nil
	}
	ratio, err := fitOdds(s.Range(0, halfS), t.Range(0, halfT))
	if err != nil {
		return comparison{}, err
	}
	scores, err := ratio.SourceOverTarget(stack(s.Range(halfS, s.Rows()), t.Range(halfT, t.Rows())).Dense())
	if err != nil {
		return comparison{}, err
	}
	return compareValues(scores[:s.Rows()-halfS], scores[s.Rows()-halfS:]), nil
}

// weigh fills in what follows from the weights, given the whole source and a sample of each table.
func (r *ShiftReport) weigh(whole, s, t vec.Mat) error {
	ratio, err := fitOdds(s, t)
	if err != nil {
		return err
	}
	ratios, err := ratio.SourceOverTarget(whole.Dense())
	if err != nil {
		return err
	}
	n, least := float64(len(ratios)), floats.Min(ratios)
	floor := max(1/n, 1/ratioLimit)
	r.Clipped = float64(floats.Count(func(v float64) bool { return v <= floor }, ratios)) / n
	clip(ratios, floor, ratioLimit)

	var onTarget float64
	for _, v := range ratio.atTarget {
		onTarget += 1 / max(v, floor) / float64(t.Rows())
	}
	r.SecondMoment = max(1, n/effectiveSize(ratios), onTarget)
	r.Uncovered = float64(floats.Count(func(v float64) bool { return v < least }, ratio.atTarget)) / float64(t.Rows())

	r.Weights = ratios
	for i, v := range ratios {
		r.Weights[i] = 1 / v
	}
	floats.Scale(n/floats.Sum(r.Weights), r.Weights)
	r.LargestWeight = max(floats.Max(r.Weights), 1/max(floats.Min(ratio.atTarget), floor))
	return nil
}
