package stream

import (
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/report"
)

// Tally counts what a learner has done.
type Tally struct {
	Seen    int // points observed
	Queried int // labels asked for
	True    int // answers that were true

	last     bool // the latest answer
	run      int  // how many of the latest answers are equal
	switches int  // answers unlike the one before
}

// sorted reports whether the answers change class far less often than the 2·T·F/q
// times that a shuffled stream's would.
func (t *Tally) sorted() bool {
	return t.switches > 0 && 2*float64(t.switches+1)*float64(t.Queried) < float64(t.True)*float64(t.Queried-t.True)
}

func (t *Tally) count(s *Step) {
	t.Seen++
	if s.Decision == Queried {
		if t.Queried > 0 && s.Label != t.last {
			t.switches, t.run = t.switches+1, 0
		}
		t.last = s.Label
		t.run++
		t.Queried++
		t.True += bit(s.Label)
	}
}

// Warning describes a run that asks nearly always (for over 90% of at least 100
// points), asks nearly never (for fewer than 10 of them), has heard of one class
// only, or seems sorted by class. For any other run it is empty.
func (t Tally) Warning() string {
	switch {
	case t.Seen < 100:
		return ""
	case 10*t.Queried > 9*t.Seen:
		return "It asks nearly always, so it saves little. A longer stream, a smaller class or a smaller constant saves more."
	case t.Queried < 10:
		return "It asks nearly never, so its model rests on very few labels. Check that the hypotheses disagree on these points, or use a more cautious setting."
	case t.True == 0 || t.True == t.Queried:
		return "All its labels are of one class. If the stream is sorted by class, shuffle it."
	case t.sorted():
		return "The stream seems to be sorted by class, which costs labels and accuracy. Shuffle it."
	}
	return ""
}

func (t Tally) report(title, model string) report.Report {
	r := report.Report{Title: title}
	r.Say("It has seen %d points and asked for %d labels (%s). %s",
		t.Seen, t.Queried, name.FinePercent(float64(t.Queried)/float64(max(t.Seen, 1))), model)
	if warning := t.Warning(); warning != "" {
		r.Add(report.Text(warning))
	}
	return r
}
