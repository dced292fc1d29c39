package search

import (
	"fmt"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/report"
)

// Progress is al.SearchStatus.
type Progress struct {
	Class              string
	Recall, Confidence float64
	Found              int
	FoundAt            []int
	Left               float64
	MostLeft           int
	LeastRecall        float64
	Reached            bool
	LabelsToStop       int

	labels, open int
}

// Progress returns where a search stands. The open rows are those neither answered nor skipped.
func (g Goal) Progress(seed uint64, answers Answers, open []int) *Progress {
	p := &Progress{Class: g.Class, Recall: g.Recall, Confidence: g.Confidence, Found: answers.Found(), LeastRecall: 1, labels: len(answers), open: len(open)}
	for i, a := range answers {
		if a.Hit {
			p.FoundAt = append(p.FoundAt, i+1)
		}
	}
	draws := drawsOf(seed, answers, open)
	if p.MostLeft = g.mostLeft(draws, p.Found, len(open)); p.MostLeft > 0 {
		p.LeastRecall = float64(p.Found) / float64(p.Found+p.MostLeft)
	}
	p.Left = min(float64(p.MostLeft), p.extrapolate())
	if p.Reached = p.MostLeft <= g.mayMiss(p.Found); !p.Reached {
		p.LabelsToStop = p.labelsToStop(g.against(p.Found+g.mayMiss(p.Found)+1, draws), g.pace(answers, p.labels+p.open))
	}
	return p
}

// labelsToStop plays the search on, as if no other hit came, until the evidence suffices.
func (p *Progress) labelsToStop(e evidence, now pace) (labels int) {
	for ; p.Found+p.open-labels > e.total && !e.rejects(p.Confidence); labels++ {
		e.add(draw{among: p.open - labels, hitsOutside: p.Found}, now.missed(labels).drawShare())
	}
	return max(1, labels)
}

// Each doubling of the labels is taken to find a fixed multiple of what the one before
// found: that of the last two doublings, but no more than mostMultiple.
const (
	priorHits    = 2 // in the last doubling, and half as many in the one before
	mostMultiple = 0.8
	damping      = 0.8 // a factor on the multiple
)

// extrapolate returns the hits that the rest of the curve would bring, if it goes on as it began.
func (p *Progress) extrapolate() (left float64) {
	if p.labels == 0 {
		return math.NaN()
	}
	after := func(labels int) float64 {
		before, _ := slices.BinarySearch(p.FoundAt, labels+1)
		return float64(p.Found - before)
	}
	hits := after(p.labels/2) + priorHits
	multiple := damping * min(mostMultiple, hits/(after(p.labels/4)-after(p.labels/2)+priorHits/2))
	for doublings := math.Log2(1 + float64(p.open)/float64(p.labels)); doublings > 0; doublings-- {
		hits *= multiple
		left += hits * min(1, doublings)
	}
	return left
}

// fewestToEstimate is the hits from which the curve has a shape to go by.
const fewestToEstimate = 5

// Reason says what the test shows, to follow the advice.
func Reason(p *Progress) string {
	switch sure := name.GivenPercent(p.Confidence); {
	case p.Reached && p.Found == 0:
		return fmt.Sprintf("with %s confidence, no row has the class %q", sure, p.Class)
	case p.Reached:
		return fmt.Sprintf("with %s confidence, you have found at least %s of the rows of class %q", sure, name.GivenPercent(p.Recall), p.Class)
	case p.Found == 0:
		return fmt.Sprintf("no row of class %q has been found yet. If you know one, label it: the search is far quicker from an example", p.Class)
	default:
		return fmt.Sprintf("it is not yet %s sure that you have found %s of class %q. If no more turn up, about %d more labels will show it", sure, name.GivenPercent(p.Recall), p.Class, p.LabelsToStop)
	}
}

// Report returns the counts in words, and the curve of hits against labels beside random order.
func (p *Progress) Report() (r report.Report) {
	if p == nil || p.Found == 0 {
		return r
	}
	text := fmt.Sprintf("You have found %d of class %q, the latest at label %d.", p.Found, p.Class, p.FoundAt[p.Found-1])
	estimated := p.Found >= fewestToEstimate || p.Reached
	switch {
	case p.open == 0:
	case !estimated:
		text += " That is too few to estimate how many are left."
	case p.Left < 0.5:
		text += " The curve suggests that none is left, though it cannot see rows unlike those found."
	default:
		text += fmt.Sprintf(" The curve suggests roughly %.0f more, though it cannot see rows unlike those found.", twoDigits(p.Left))
	}
	const leastToTell = 0.25 // before some draws, the bound is nearly every row, which tells nothing
	text += name.If(p.open > 0 && p.LeastRecall >= leastToTell, " With %s confidence, the %d rows left hold at most %d, so the recall is at least %.0f%%.",
		name.GivenPercent(p.Confidence), p.open, p.MostLeft, math.Floor(100*p.LeastRecall+1e-9))
	r.Add(report.Text(text))

	const mostSteps = 250
	x, y := []float64{0}, []float64{0}
	for i, at := range p.FoundAt {
		if (p.Found-1-i)%(1+p.Found/mostSteps) == 0 {
			x, y = append(x, float64(at-1), float64(at)), append(y, float64(i), float64(i+1))
		}
	}
	labels := float64(p.labels)
	curves := report.Curves{
		Title: fmt.Sprintf("Rows of class %q found", p.Class), X: report.Axis{Name: "Labels"}, Y: report.Axis{Name: "Found"},
		Lines: []report.Curve{report.Line("This search", append(x, labels), append(y, float64(p.Found)))},
	}
	rate := (float64(p.Found) + p.Left) / float64(p.labels+p.open)
	curves.Lines = append(curves.Lines, report.Reference("Random order"+name.If(p.open > 0, ", estimated"), []float64{0, labels}, []float64{0, rate * labels}))
	r.Add(curves)
	return r
}

func twoDigits(v float64) float64 {
	unit := math.Pow(10, max(0, math.Floor(math.Log10(v))-1))
	return unit * math.Round(v/unit)
}
