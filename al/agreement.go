package al

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/internal/consensus"
	"github.com/querist-al/querist/al/internal/labels"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/report"
)

// Agreement is how alike people's answers are on the rows that several have labelled.
// The owner's rulings are not among those answers. A figure without rows to rest on is NaN.
type Agreement struct {
	Shared int // the rows
	// Difference is the share of the pairs of answers to one row that differ, or for
	// numbers their mean absolute difference.
	Difference float64
	// Alpha is Krippendorff's, nominal or interval: 1 for full agreement, and 0 for that of chance.
	Alpha   float64
	Weighed bool     // the consensus goes by each person's Reliability
	People  []Person // by name; a sheet without an annotator goes by its path
	// Disagreements are the rows without a ruling. Ties come first, and numbers by how far apart they are.
	Disagreements []Disagreement

	numeric bool
}

// Person is one annotator's part in an [Agreement].
type Person struct {
	Name           string
	Labels, Shared int
	Difference     float64 // from the others' answers to the same rows
	Reliability    float64 // the estimated share of right answers; NaN unless Weighed
}

// Disagreement is a row with different answers.
type Disagreement struct {
	Row     int
	Answers map[string]string // by person
	Label   string            // the consensus, or "" for a tie
}

// String returns the answers, and what has come of them.
func (d Disagreement) String() string {
	var answers []string
	for _, name := range slices.Sorted(maps.Keys(d.Answers)) {
		answers = append(answers, fmt.Sprintf("%s: “%s”", name, d.Answers[name]))
	}
	if d.Label == "" {
		return strings.Join(answers, ", ") + ". A tie."
	}
	return fmt.Sprintf("%s. It counts as “%s”.", strings.Join(answers, ", "), d.Label)
}

// Agreement returns how well the annotators agree, overall and by person. It fits no model.
func (c *Campaign) Agreement() (*Agreement, error) {
	return view(c, func(s *labels.Store) (*Agreement, error) { return agreementOf(s), nil })
}

func agreementOf(s *labels.Store) *Agreement {
	poll, numeric := s.Poll(), s.Numeric()
	a := &Agreement{
		Shared: len(poll.Rows), Difference: consensus.Distance(poll.Items, "", numeric), Alpha: consensus.Alpha(poll.Items, numeric),
		Weighed: poll.Accuracy != nil, numeric: numeric,
	}
	shared, urgency := map[string]int{}, map[int]float64{}
	for i, item := range poll.Items {
		d := Disagreement{poll.Rows[i], map[string]string{}, poll.Labels[i]}
		for _, v := range item.Votes {
			d.Answers[v.By] = v.Label
			shared[v.By]++
		}
		if d.Label == "" {
			urgency[d.Row] = 1
		} else if numeric {
			urgency[d.Row] = item.Range()
		}
		if item.Truth == "" && !item.Unanimous() {
			a.Disagreements = append(a.Disagreements, d)
		}
	}
	slices.SortStableFunc(a.Disagreements, func(x, y Disagreement) int { return cmp.Compare(urgency[y.Row], urgency[x.Row]) })
	for _, name := range slices.Sorted(maps.Keys(poll.Answers)) {
		reliability := cmp.Or(poll.Accuracy[name], math.NaN())
		a.People = append(a.People, Person{name, poll.Answers[name], shared[name], consensus.Distance(poll.Items, name, numeric), reliability})
	}
	return a
}

// Report returns the agreement as sentences, and a table of the people.
func (a *Agreement) Report() (r report.Report) {
	column, alike := "Agrees with the others", func(difference float64) string { return name.Percent(1 - difference) }
	sentence := "On the rows that several people labelled, %d in all, two answers agree %s of the time."
	if a.numeric {
		column, alike = "Mean difference from the others", func(difference float64) string { return fmt.Sprintf("%.3g", difference) }
		sentence = "On the rows that several people labelled, %d in all, two answers differ by %s on average."
	}
	if !math.IsNaN(a.Alpha) {
		sentence += fmt.Sprintf(" Krippendorff's alpha is %.2f, where 0 is chance and 1 is full agreement.", a.Alpha)
	}
	if a.Shared == 0 {
		r.Say("No row has been labelled by two people, so their agreement is not known; al.Overlap sends a share of the rows to several.")
	} else {
		r.Say(sentence, a.Shared, alike(a.Difference))
	}
	if len(a.Disagreements) > 0 {
		r.Say("%s", a.outcome())
	}
	known := func(value float64, text func(float64) string) string {
		if math.IsNaN(value) {
			return "–"
		}
		return text(value)
	}
	t := report.Table{Header: []string{"Annotator", "Labels", "Shared", column, "Estimated reliability"}}
	for _, p := range a.People {
		t.AddRow(p.Name, p.Labels, p.Shared, known(p.Difference, alike), known(p.Reliability, name.Percent))
	}
	if len(t.Rows) > 0 {
		r.Add(t)
	}
	return r
}

// String returns the report as text.
func (a *Agreement) String() string { return a.Report().String() }

// outcome says what becomes of the disagreements.
func (a *Agreement) outcome() string {
	rule := "the majority decides"
	if a.numeric {
		rule = "the median counts"
	} else if a.Weighed {
		rule = "the votes are weighed by each person's reliability"
	}
	text := fmt.Sprintf("On %d rows the answers differ, and %s.", len(a.Disagreements), rule)
	if ties := len(slices.DeleteFunc(slices.Clone(a.Disagreements), func(d Disagreement) bool { return d.Label != "" })); ties > 0 {
		text += fmt.Sprintf(" %d of them are ties, which have no label yet.", ties)
	}
	return text + " nb.Review shows them for the owner to rule on."
}
