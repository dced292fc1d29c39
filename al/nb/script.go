package nb

import (
	"fmt"
	"slices"

	"github.com/querist-al/querist/al/data"
)

// script answers from a table that knows the classes.
type script struct {
	source data.Source
	table  *data.Table // source, encoded like the pool
}

func (s *script) ask(q question) (_ answer, err error) {
	if s.table == nil {
		if s.table, err = q.layout.table.Match(s.source); err != nil {
			return answer{}, fmt.Errorf("nb.Answers: %w", err)
		}
	}
	known := s.table
	if known.Len() != q.layout.table.Len() || !slices.Equal(known.Matrix().RawRowView(q.row), q.layout.table.Matrix().RawRowView(q.row)) {
		return answer{}, fmt.Errorf("nb.Answers: %s must have the same rows as %s, in the same order", known.Name(), q.layout.table.Name())
	}
	label := known.Label(q.row)
	if label == "" {
		return answer{}, fmt.Errorf("nb.Answers: row %d of %s has no class or number; name its label column with data.Label or data.Target", q.row, known.Name())
	}
	return answer{Action: choose, Text: label}, nil
}

func (s *script) leave() string {
	if s.table == nil {
		return ""
	}
	return " There is no browser, so the answers came from the known classes of " + s.table.Name() + "."
}

// nobody stands for the user of a notebook that runs without a browser.
type nobody struct{ asked bool }

func (n *nobody) ask(question) (answer, error) {
	n.asked = true
	return answer{Action: stop}, nil
}

func (n *nobody) leave() string {
	if !n.asked {
		return ""
	}
	return " There is no browser to ask in, so labelling stopped. Open the notebook in JupyterLab, " +
		"or pass nb.Answers(table) to answer from a table, or nb.Typed() if you can type answers here."
}
