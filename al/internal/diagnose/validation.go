package diagnose

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/leak"
	"github.com/querist-al/querist/al/metric"
)

// Validation is a plan for cross-validation.
type Validation struct {
	Folds int
	// Labels is about the most that the folds share out. Past it, models learn from a
	// sample, though from all of a class that has few.
	Labels int
}

// Past manyLabels, a fold is a run of each class's labels, and the last has the first ones. The
// other folds' models then start from the same labels as the campaign's, and a GP fits those just once.
const manyLabels = 1000

// HeldOut is labels, each with the prediction of a model that did not learn from it.
type HeldOut struct {
	leak.Labels
	Outputs *mat.Dense // probabilities or estimates, a row for each of Rows
}

// Run cross-validates labels that come in random order. Each class is spread over
// the folds, and each group, if there are groups, stays in one.
func (v Validation) Run(fit Fit, known leak.Labels) (HeldOut, error) {
	h := HeldOut{Labels: known}
	counts, folds := h.counts(), v.deal(known)
	const fewestThinned = 10 // labels that thinning must leave a class
	share := 1.0             // of a class, that a model may learn from
	if len(known.Rows) > v.Labels {
		share = float64(v.Labels*(v.Folds-1)) / float64(len(known.Rows)*v.Folds)
	}
	for fold := range slices.Max(folds) + 1 {
		var kept, held, places []int
		taken := make([]int, len(counts))
		for i, class := range known.Classes {
			if folds[i] == fold {
				held, places = append(held, known.Rows[i]), append(places, i)
			} else if float64(taken[class]) < max(fewestThinned, share*float64(counts[class])) {
				kept = append(kept, known.Rows[i])
				taken[class]++
			}
		}
		p, err := fit(kept)(held)
		if err != nil {
			return h, err
		}
		if h.Outputs == nil {
			h.Outputs = mat.NewDense(len(known.Rows), p.RawMatrix().Cols, nil)
		}
		for at, i := range places {
			h.Outputs.SetRow(i, p.RawRowView(at))
		}
	}
	return h, nil
}

// deal returns the fold of each label.
func (v Validation) deal(known leak.Labels) []int {
	units := known.Groups
	if units == nil {
		units = known.Rows
	}
	members := make([][]int, len(known.Names))
	for i, class := range known.Classes {
		members[class] = append(members[class], i)
	}
	folds, ofUnit := make([]int, len(units)), map[int]int{}
	for _, class := range members {
		var dealt []int
		for _, i := range class {
			if _, seen := ofUnit[units[i]]; !seen {
				ofUnit[units[i]] = len(ofUnit) % v.Folds
			}
			dealt = append(dealt, ofUnit[units[i]])
		}
		if known.Groups == nil && len(units) > manyLabels {
			slices.SortFunc(dealt, func(a, b int) int { return b - a })
		}
		for at, i := range class {
			folds[i] = dealt[at]
		}
	}
	return folds
}

func (h HeldOut) counts() []int {
	counts := make([]int, len(h.Names))
	for _, class := range h.Classes {
		counts[class]++
	}
	return counts
}

// Evaluate measures the predictions. Its intervals take rows to be independent, so
// of each group it uses only as many as nearly are.
func (h HeldOut) Evaluate() (*metric.Evaluation, error) {
	answers, classes := h.Answers()
	outcomes, err := Outcomes(classes, answers, h.Outputs, index.UpTo(len(answers)))
	if err == nil && h.Groups != nil {
		var kept []int
		most, taken := h.independentPerGroup(outcomes), map[int]float64{}
		for i, group := range h.Groups {
			if taken[group]++; taken[group] <= most {
				kept = append(kept, i)
			}
		}
		outcomes, err = Outcomes(classes, answers, h.Outputs, kept)
	}
	if err != nil {
		return nil, err
	}
	return metric.Evaluate(outcomes), nil
}

// independentPerGroup returns the m at which the design effect 1 + (m − 1)·ρ is still
// small, where ρ is the correlation within groups of being of one class, or
// of being predicted wrongly, whichever is greater. A number counts as wrong if it is too high.
func (h HeldOut) independentPerGroup(o *metric.Outcomes) float64 {
	const designEffect = 1.2
	wrong := h.correlation(func(i int) bool {
		if o.Numeric() {
			mean, _, _ := o.Estimate(i)
			return mean > o.Value(i)
		}
		return o.Predicted(i) != o.Truth(i)
	})
	alike := h.correlation(func(i int) bool { return h.Classes[i] == h.Classes[0] })
	return 1 + (designEffect-1)/max(0, wrong, alike)
}

// correlation returns that of a property between two labels of one group, or 0 if
// it does not vary.
func (h HeldOut) correlation(has func(i int) bool) float64 {
	sizes, having, share := make([]float64, slices.Max(h.Groups)+1), make([]float64, slices.Max(h.Groups)+1), 0.0
	for i, group := range h.Groups {
		if sizes[group]++; has(i) {
			having[group]++
			share++
		}
	}
	share /= float64(len(h.Groups))
	var products, pairs float64
	for group, m := range sizes {
		k := having[group]
		products += k*(k-1) - 2*share*k*(m-1) + share*share*m*(m-1)
		pairs += m * (m - 1)
	}
	return products / cmp.Or(pairs*share*(1-share), 1)
}
