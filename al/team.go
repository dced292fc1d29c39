package al

import (
	"strings"

	"github.com/querist-al/querist/al/internal/labels"
)

// Annotator names who answers. Names that differ only in case or spacing are one person,
// who goes by the first spelling. Each answer is kept with its author, [Campaign.Undo]
// takes back only that person's, and the rows that [Campaign.Suggest] gives them go to
// nobody else for half an hour. Where people answer the same row, [Campaign.Labels]
// has their consensus, whatever the order of the answers:
//
//   - The owner is whoever has no name. Their label is a ruling, and stands.
//   - Otherwise the class with the most votes wins. Once three people each share 20 rows
//     with others, votes are weighed by each person's reliability, as Dawid and Skene estimate it.
//   - A tie has no label until it is settled. For numbers, the median wins.
func Annotator(name string) Option {
	return func(s *settings) { s.team.Annotator = strings.TrimSpace(name) }
}

// Overlap sends a share of the rows to so many people each, which measures their
// [Agreement] and catches their slips. Everyone's campaign should have the same option.
// Without it each row goes to one person.
func Overlap(share float64, people int) Option {
	return func(s *settings) { s.team.Overlap, s.team.People = share, people }
}

// As returns the same campaign for another [Annotator], or for the owner if name is "".
// The two share the journal, and the table if it has been read, and can work at the same time.
func (c *Campaign) As(name string) *Campaign {
	c.mu.Lock()
	defer c.mu.Unlock()
	other := &Campaign{path: c.path, source: c.source, settings: c.settings, read: c.read}
	if c.store != nil {
		other.read = c.store.Table()
	}
	Annotator(name)(&other.settings)
	return other
}

// Annotator returns who answers, or "" for the owner.
func (c *Campaign) Annotator() string { return c.settings.team.Annotator }

// Release lets others have the rows that are out on the sheets at some paths, before
// their week is over. Without paths it frees those that were suggested to this [Annotator].
func (c *Campaign) Release(sheets ...string) error {
	_, err := view(c, func(s *labels.Store) (any, error) { return nil, s.Release(sheets...) })
	return err
}
