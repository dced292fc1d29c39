package diagnose

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	maxSuspects = 10
	suspectOdds = 2 // how much likelier than a label another class must be
)

// Suspect is al.Suspect.
type Suspect struct {
	Row              int
	Given, Predicted string
	Probability      float64
}

// Suspects returns the labels that are most at odds with their predictions, other than confirmed ones.
func (h HeldOut) Suspects(confirmed func(row int) bool) (suspects []Suspect) {
	if h.Values != nil {
		suspects = h.numberSuspects()
	} else {
		suspects = h.classSuspects()
	}
	suspects = slices.DeleteFunc(suspects, func(s Suspect) bool { return confirmed(s.Row) })
	slices.SortFunc(suspects, func(x, y Suspect) int { return cmp.Or(cmp.Compare(x.Probability, y.Probability), x.Row-y.Row) })
	return suspects[:min(maxSuspects, len(suspects))]
}

func (h HeldOut) classSuspects() (suspects []Suspect) {
	counts := h.counts()
	for i, class := range h.Classes {
		p := h.Outputs.RawRowView(i)
		// Without its one or two labels, no model could predict a class.
		if best := floats.MaxIdx(p); counts[class] >= LeastPerClass && p[best] >= suspectOdds*p[class] {
			suspects = append(suspects, Suspect{h.Rows[i], h.Names[class], h.Names[best], p[class]})
		}
	}
	return suspects
}
