package al

import (
	"cmp"
	"maps"
	"slices"

	"github.com/querist-al/querist/al/internal/advice"
	"github.com/querist-al/querist/al/internal/diagnose"
	"github.com/querist-al/querist/al/internal/experiment"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/report"
)

// Best is how far a search for the largest or smallest number has come.
type Best struct {
	Smallest bool
	Rows     []int     // the labelled ones, in the order of their answers
	Values   []float64 // their labels
	// Promising counts the unanswered rows whose 90% interval reaches past the best label.
	// A campaign has it once two labels differ.
	Promising int
}

func (b *Best) direction() float64 {
	if b.Smallest {
		return -1
	}
	return 1
}

// leaders returns the positions of the labels, the best first and ties by age.
func (b *Best) leaders() []int {
	order := index.UpTo(len(b.Values))
	slices.SortStableFunc(order, func(i, j int) int { return int(b.direction()) * cmp.Compare(b.Values[j], b.Values[i]) })
	return order
}

// Report draws each label and the best so far, and lists the five best rows.
func (b *Best) Report() (r report.Report) {
	if b == nil || len(b.Values) == 0 {
		r.Say("No search for extreme numbers has a label yet.")
		return r
	}
	m := experiment.Best(b.direction())
	x, soFar := make([]float64, len(b.Values)), slices.Clone(b.Values)
	for i := range x {
		if x[i] = float64(i + 1); i > 0 && b.direction()*(soFar[i]-soFar[i-1]) < 0 {
			soFar[i] = soFar[i-1]
		}
	}
	t := report.Table{Caption: "The best rows so far", Header: []string{"Row", "Label", "Found at label"}}
	for _, i := range b.leaders()[:min(5, len(x))] {
		t.AddRow(b.Rows[i], name.Number(b.Values[i]), i+1)
	}
	r.Add(report.Scatter{
		Title: m.Name, XAxis: report.Axis{Name: "Labels"}, YAxis: report.Axis{Name: "Value"},
		Lines: []report.Curve{report.Line("Best so far", x, soFar)}, Groups: []report.Points{{Name: "Each label", X: x, Y: b.Values}},
	}, t)
	return r
}

// String returns the report as text.
func (b *Best) String() string { return b.Report().String() }

// best returns the state of the campaign's search, or nil if it is not one.
func (c *Campaign) best() *Best {
	direction := loop.Method(c.settings.method).Seeks()
	if direction == 0 || !c.store.Numeric() {
		return nil
	}
	rows := c.store.InOrderGiven(slices.Sorted(maps.Keys(c.store.Labels())))
	return &Best{Smallest: direction < 0, Rows: rows, Values: diagnose.Known(c.store, rows).Values}
}

// leader returns the best label, having counted the free rows that may beat it.
func (b *Best) leader(now diagnose.Predict, free []int) (*advice.Leader, error) {
	first, end := b.leaders()[0], learner.Upper
	if b.Smallest {
		end = learner.Lower
	}
	if len(free) > 0 {
		estimates, err := now(free)
		if err != nil {
			return nil, err
		}
		for i := range free {
			if b.direction()*(estimates.At(i, end)-b.Values[first]) > 0 {
				b.Promising++
			}
		}
	}
	return &advice.Leader{Row: b.Rows[first], Value: b.Values[first], Since: len(b.Values) - 1 - first, Promising: b.Promising}, nil
}
