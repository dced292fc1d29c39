// Package diagnose looks into labels and models by refitting and by shuffling:
// how far predictions still move, which labels look wrong, which columns matter.
package diagnose

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/labels"
	"github.com/querist-al/querist/al/internal/leak"
)

const (
	// LeastPerClass is the fewest labels from which a model can be said to know a class.
	LeastPerClass = 3
	// manyLabels is where a fit turns slow, so that there are fewer and smaller ones.
	manyLabels  = 2000
	maxSuspects = 10
)

// Refit returns the probabilities of some rows under a model of the labels of others.
type Refit func(labelled, rows []int) (*mat.Dense, error)

// Giveaway returns the feature column that gives the labels of some rows away, or "".
func Giveaway(s *labels.Store, labelled []int) string {
	known := leak.Labels{Table: s.Table(), Rows: labelled, Names: s.Classes()}
	for _, row := range labelled {
		known.Classes = append(known.Classes, s.Class(row))
	}
	if found := known.Giveaway(); found != nil {
		return found.Column
	}
	return ""
}

// Change is al.Change.
type Change struct {
	From, To int
	Share    float64
}

// Changes follows the predictions for the watched rows back through the last six
// stretches of labels, or through two if the labels are many. The labelled rows
// come in the order in which they were given.
func Changes(refit Refit, labelled, watched []int) ([]Change, error) {
	stretches, stretch := 6, max(10, len(labelled)/10)
	if len(labelled) > manyLabels {
		stretches = 2
	}
	var (
		changes []Change
		later   *mat.Dense
	)
	for n := len(labelled); n > 0 && len(changes) < stretches; n -= stretch {
		earlier, err := refit(labelled[:n], watched)
		if err != nil {
			return nil, err
		}
		if later != nil {
			changed := 0
			for i := range watched {
				if floats.MaxIdx(earlier.RawRowView(i)) != floats.MaxIdx(later.RawRowView(i)) {
					changed++
				}
			}
			changes = append(changes, Change{n, n + stretch, float64(changed) / float64(len(watched))})
		}
		later = earlier
	}
	slices.Reverse(changes)
	return changes, nil
}

// Suspect is al.Suspect.
type Suspect struct {
	Row              int
	Given, Predicted string
	Probability      float64
}

// Suspects cross-validates the labelled rows, which come in pool order.
func Suspects(refit Refit, s *labels.Store, labelled []int) ([]Suspect, error) {
	const folds = 5
	given, counts := s.Labels(), s.Counts()
	// Dealing the rows out class by class spreads each class over the folds.
	labelled = slices.SortedStableFunc(slices.Values(labelled), func(x, y int) int { return cmp.Compare(given[x], given[y]) })
	found, thinning := map[int]Suspect{}, 1+(len(labelled)-1)/manyLabels
	for fold := range min(folds, len(labelled)) {
		var kept, held []int
		for i, row := range labelled {
			if i%folds == fold {
				held = append(held, row)
			} else if i/folds%thinning == 0 || counts[s.Class(row)] < 10*thinning {
				kept = append(kept, row)
			}
		}
		p, err := refit(kept, held)
		if err != nil {
			return nil, err
		}
		for i, row := range held {
			class, proba := s.Class(row), p.RawRowView(i)
			// Without its one or two labels, no model could predict a class.
			if best := floats.MaxIdx(proba); counts[class] >= LeastPerClass && proba[best] >= 2*proba[class] {
				found[row] = Suspect{row, given[row], s.Classes()[best], proba[class]}
			}
		}
	}
	suspects := slices.SortedFunc(maps.Values(found), func(x, y Suspect) int {
		return cmp.Or(cmp.Compare(x.Probability, y.Probability), x.Row-y.Row)
	})
	return suspects[:min(maxSuspects, len(suspects))], nil
}
