package al

import (
	"fmt"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/labels"
	"github.com/querist-al/querist/al/report"
)

// addReview fills in what a person needs for a second look at the labels.
func (s *Status) addReview(store *labels.Store) {
	if a := agreementOf(store); len(a.People) > 1 && (a.Shared > 0 || store.HasAnnotators()) {
		s.Agreement = a
	}
	for _, suspect := range s.Suspects {
		s.excerpts = append(s.excerpts, excerpt(store.Table(), suspect.Row))
	}
}

// excerpt returns the start of a row: of its free text, if it has any.
func excerpt(table *data.Table, row int) string {
	const longest = 100
	record, text := table.Record(row), table.TextColumns()
	var cells []string
	for j, column := range table.Header() {
		if slices.Contains(text, column) || text == nil && column != table.LabelColumn() {
			cells = append(cells, record[j])
		}
	}
	whole := strings.Join(strings.Fields(strings.Join(cells, ", ")), " ")
	if start := fmt.Sprintf("%.*s", longest, whole); start != whole {
		return start + "…"
	}
	return whole
}

func (s *Status) suspectTable() report.Table {
	t := report.Table{
		Caption: "Labels worth a second look: hard rows or mistakes. nb.Review shows them on the card",
		Header:  []string{"Row", "Label", "Other labels suggest", "Probability of the label", "Cells"},
	}
	for i, suspect := range s.Suspects {
		var cells string
		if i < len(s.excerpts) {
			cells = s.excerpts[i]
		}
		t.AddRow(suspect.Row, suspect.Given, suspect.Predicted, fmt.Sprintf("%.3f", suspect.Probability), cells)
	}
	if s.numeric { // every suspect's probability rounds to 0, and its interval says more
		t.Header = []string{"Row", "Label", "Other labels suggest (90% interval)", "Cells"}
		for i, cells := range t.Rows {
			t.Rows[i] = slices.Delete(cells, 3, 4)
		}
	}
	return t
}
