package al

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/querist-al/querist/al/internal/diagnose"
	"github.com/querist-al/querist/al/internal/experiment"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/leak"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

// The thresholds of the advice on numbers, which al/bench/numbers measures.
const (
	// If doubling the labels moved the predictions by a share s of their error, it
	// lowered that error by about s²/2.
	settledNumberChange = 0.45
	chanceR2            = 0.05 // a cross-validated R² under this is no signal
	fewestToEndSearch   = 30   // labels
	patience            = 15   // labels without a better value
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
		t.AddRow(b.Rows[i], exactly(b.Values[i]), i+1)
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

// examineNumbers is the part of examine that differs for numbers.
func (c *Campaign) examineNumbers(s *Status, known leak.Labels, now, earlier diagnose.Predict) error {
	change, err := diagnose.WatchNumbers(now, earlier, func(n int) []int { return c.pool.First(n, nil) })
	s.Changes = []Change{{From: len(known.Rows) / 2, To: len(known.Rows), Share: change}}
	b, free := s.Best, c.store.Free()
	if b == nil || len(free) == 0 || err != nil {
		return err
	}
	estimates, err := now(free)
	record, end := b.Values[b.leaders()[0]], learner.Upper
	if b.Smallest {
		end = learner.Lower
	}
	for i := 0; i < len(free) && err == nil; i++ {
		if b.direction()*(estimates.At(i, end)-record) > 0 {
			b.Promising++
		}
	}
	return err
}

// judgeNumbers is judgeModel for a numeric target.
func (s *Status) judgeNumbers(heldOut *metric.Regression) (Advice, string) {
	change := s.Changes[0]
	moved := fmt.Sprintf("the last %d labels moved the predictions by %s of their expected error", change.To-change.From, wholePercent(change.Share))
	switch {
	case s.Labelled >= fewestForNoSignal && heldOut.R2.Mean < chanceR2 && len(s.Suspects) > 0 && heldOut.MAE.Mean < heldOut.GuessMAE:
		return GoOn, "a few labels far from the rest hide how good the model is; check those listed below"
	case s.Labelled >= fewestForNoSignal && heldOut.R2.Mean < chanceR2:
		return NoSignal, fmt.Sprintf("the labels show no signal so far. Models of some of them predict the rest about as well as their mean would (an R² of %.2f). "+
			"Before you label more, check that the labels are consistent, and that the table has columns that bear on them", heldOut.R2.Mean)
	case s.Best != nil:
		return s.Best.advise(heldOut)
	case s.Labelled < fewestToStop:
		return GoOn, fmt.Sprintf("there are too few labels to tell whether the predictions have settled, which takes %d", fewestToStop)
	case change.Share > settledNumberChange:
		return GoOn, fmt.Sprintf("%s, and that should be %s or less", moved, wholePercent(settledNumberChange))
	case !hasSignal(heldOut):
		return GoOn, "the predictions have settled, but the labels show no clear signal, so the model may be guessing. An Audit can tell"
	}
	return Settled, moved + ", so more are unlikely to lower that error much"
}

// hasSignal goes by the absolute error too, which one wrong label does not swamp.
func hasSignal(heldOut *metric.Regression) bool {
	return heldOut.R2.Low > 0 || heldOut.MAE.High < heldOut.GuessMAE
}

func (b *Best) advise(heldOut *metric.Regression) (Advice, string) {
	leader := b.leaders()[0]
	since := len(b.Values) - 1 - leader
	found := fmt.Sprintf("the best label is %s, in row %d", exactly(b.Values[leader]), b.Rows[leader])
	switch {
	case b.Promising > 0:
		return GoOn, fmt.Sprintf("%s, and the 90%% intervals of %d unlabelled rows reach past it", found, b.Promising)
	case len(b.Values) < fewestToEndSearch || since < patience || !hasSignal(heldOut):
		return GoOn, found + ", and it is too early to trust the model that nothing better is left"
	}
	return Settled, fmt.Sprintf("%s. The %d labels since were no better, and no unlabelled row's 90%% interval reaches past it. A better row may remain where the model does not expect one", found, since)
}

// numberReport is the report of a finished audit of a numeric target.
func (a *AuditResult) numberReport() (r report.Report) {
	text := fmt.Sprintf("Audit: the model of %d labels was measured on %d rows drawn at random from the other %d.", a.Labels, a.Evaluation.Rows, a.Population)
	if passed := a.Drawn - a.Evaluation.Rows; passed > 0 {
		text += fmt.Sprintf(" Another %d got no label, and the figures hold only if those are like the rest.", passed)
	}
	r.Say("%s%s", text, a.since())
	r.Add(a.Evaluation.Report().Blocks...)
	return r
}
