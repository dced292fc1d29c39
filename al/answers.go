package al

import (
	"slices"

	"github.com/querist-al/querist/al/internal/labels"
)

// Label gives a row its class or its number, which is on disk when Label returns. Giving the
// same class again records nothing; another class replaces it, and the journal
// keeps both. In a team it is one vote, or the owner's ruling; see [Annotator].
func (c *Campaign) Label(row int, class string) error {
	return c.change(func(s *labels.Store) error { return s.Label(row, class) })
}

// Confirm is like [Campaign.Label] for an answer given on a second look. It is recorded
// even if the row has that label, which is then no longer among [Status.Suspects].
func (c *Campaign) Confirm(row int, class string) error {
	return c.change(func(s *labels.Store) error { return s.Confirm(row, class) })
}

// Skip stops an unlabelled row from being suggested. It can still be labelled.
func (c *Campaign) Skip(row int) error {
	return c.change(func(s *labels.Store) error { return s.Skip(row) })
}

// Unlabel takes back one's own label or skip of a row. A label in the table's own label
// column is not the journal's to take back, and counts again.
func (c *Campaign) Unlabel(row int) error {
	return c.change(func(s *labels.Store) error { return s.Unlabel(row) })
}

// ErrNothingToUndo is what [Campaign.Undo] returns when no answer is left.
var ErrNothingToUndo = labels.ErrNothingToUndo

// Undo takes back one's own latest Label, Skip or Unlabel that still stands, and
// returns its row. Each call goes one step further back, so in a cell that may
// run twice prefer [Campaign.Unlabel].
func (c *Campaign) Undo() (row int, err error) {
	err = c.change(func(s *labels.Store) error {
		row, err = s.Undo()
		return err
	})
	return row, err
}

// AddClass makes a class known before any row has it, so that it is offered and
// the model keeps some probability for it. The name is taken exactly, however
// like another it is. A known class is left as it is.
func (c *Campaign) AddClass(name string) error {
	return c.change(func(s *labels.Store) error { return s.AddClass(name) })
}

// ClassKeys returns the classes in the order of the numbers, from 1, that stand for them
// when a person answers. A class keeps its number for the life of the campaign, so
// one that is gone leaves "" in its place.
func (c *Campaign) ClassKeys() ([]string, error) {
	return view(c, func(s *labels.Store) ([]string, error) {
		return s.Keys(c.settings.withSought(slices.Clone(s.Classes())))
	})
}

// MissingRowsError says that rows which have labels in the journal are gone from
// the table, or have changed so that it is not clear where they are. Restore them,
// or call [Campaign.Reattach] or [Campaign.SetAside]. For each label it has
//
//	Rows       []int    // where its row was
//	Classes    []string // the label
//	Candidates [][]int  // the present rows that it may be, up to five
//
// and its Columns are those that the table has lost since.
type MissingRowsError = labels.MissingRowsError

// Reattach settles a [*MissingRowsError] with a map from rows as they were
// numbered to the rows that they are now. A nil map gives each label that has just
// one candidate to it. If one pair is refused, none is recorded.
func (c *Campaign) Reattach(rows map[int]int) error {
	return c.change(func(s *labels.Store) error { return s.Reattach(rows) })
}

// SetAside lets a campaign go on after a [*MissingRowsError], without the labels
// of the rows that are missing now. Those labels stay in the journal, and count
// again if their rows come back.
func (c *Campaign) SetAside() error {
	return c.change((*labels.Store).SetAside)
}
