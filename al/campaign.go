package al

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/labels"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/progress"
	"github.com/querist-al/querist/al/internal/search"
	"github.com/querist-al/querist/al/learner"
)

// Campaign is the job of labelling one table. Its whole state is the table and
// a journal file of answers, so it resumes in a later cell or process, and
// suggests there what it would have suggested here. It is safe for concurrent
// use, and several processes may share a journal.
//
// A label follows its row when the table is sorted, extended, rounded, saved in
// another format or corrected in one cell, and through any change if [data.ID] names
// a column. If a labelled row is gone, or it is not clear where it is, methods return
// a [*MissingRowsError]. Labels in the table's own label column count, unless the
// journal has a later answer for the row. The table is read once, at first use.
type Campaign struct {
	path     string
	source   data.Source
	settings settings
	read     *data.Table // the source, if As has passed it on

	mu    sync.Mutex
	store *labels.Store // nil until first use
	pool  *learner.Pool
	loop  *loop.Loop // as of the store's last Changes
}

type settings struct {
	method  Method
	classes []string
	numeric bool
	budget  int
	seed    uint64
	team    labels.Team

	searching bool
	goal      search.Goal
}

// Option changes a campaign's settings.
type Option func(*settings)

// Classes fixes the classes and their order, so that a typing slip is refused.
// They are distinct however alike they look. Without it any label is taken, and the
// classes are sorted by name. Either way, an answer that is evidently a slip for
// one known class, such as "spam " for "Spam", means that class; see [data.FindClass].
func Classes(names ...string) Option {
	names = slices.Clone(names)
	return func(s *settings) { s.classes = names }
}

// Numbers says that the answers are numbers, which [Campaign.Label] takes as text
// such as "12.5" or "12,5"; see [data.Table.ParseTarget]. A table with a
// [data.Target] needs no such option.
func Numbers() Option { return func(s *settings) { s.numeric = true } }

// Using sets the method. It can change at any time without harm to the labels.
func Using(m Method) Option { return func(s *settings) { s.method = m } }

// Budget sets the number of labels at which [Campaign.Status] says to stop.
func Budget(labels int) Option { return func(s *settings) { s.budget = labels } }

// Seed fixes pool order and all other randomness. The default is 0.
func Seed(seed uint64) Option { return func(s *settings) { s.seed = seed } }

// NewCampaign returns the campaign that labels pool and keeps its answers in the
// file at path. It opens nothing: work and errors come at first use, and the
// file is created by the first answer.
func NewCampaign(path string, pool data.Source, opts ...Option) *Campaign {
	c := &Campaign{path: path, source: pool}
	for _, opt := range opts {
		if opt != nil {
			opt(&c.settings)
		}
	}
	return c
}

// change calls do on the store of labels, which it opens at first use.
func (c *Campaign) change(do func(s *labels.Store) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.store == nil {
		if c.path == "" {
			return fmt.Errorf(`the campaign needs a file for its labels, as in al.NewCampaign(%q, table)`, "mail.labels")
		}
		var err error
		table := c.read
		if table == nil {
			if table, err = load(c.labelledSource()); err != nil {
				return err
			}
		}
		if err := c.settings.settleSearch(table); err != nil {
			return err
		}
		if c.store, err = labels.Open(c.path, table, c.settings.classes, c.settings.team); err != nil {
			return err
		}
	}
	return do(c.store)
}

// view calls look on the store, brought up to date with the journal.
func view[T any](c *Campaign, look func(s *labels.Store) (T, error)) (result T, err error) {
	defer progress.Busy("Working on " + filepath.Base(c.path))()
	err = c.change(func(s *labels.Store) error {
		if err = s.Refresh(); err == nil {
			result, err = look(s)
		}
		return err
	})
	return result, err
}

// current returns the select-and-fit loop for the labels so far.
func (c *Campaign) current() (_ *loop.Loop, err error) {
	s := c.store
	if c.pool == nil {
		if c.pool, err = learner.NewPool(s.Table().Inputs(), c.settings.seed); err != nil {
			return nil, fmt.Errorf("%s: %w", s.Table().Name(), err)
		}
	}
	// Each answer moves the list of free rows, so many are quicker taken together.
	const mostSingly = 16
	answered, all := s.Changes()
	if !all || len(answered) > mostSingly {
		c.loop, answered = c.loopOn(slices.Collect(maps.Keys(s.Labels())), s.Free()), nil
	}
	for _, row := range answered {
		if answer, ok := s.Answer(row); ok {
			c.loop.Label(row, answer)
		} else {
			c.loop.Withhold(row)
		}
	}
	return c.loop, nil
}

// loopOn returns a loop that knows the labels of the given rows only.
func (c *Campaign) loopOn(rows, free []int) *loop.Loop {
	known := make(map[int]float64, len(rows))
	for _, row := range rows {
		known[row], _ = c.store.Answer(row)
	}
	return loop.New(c.method(), c.pool, loop.Classes(c.store.Table(), c.store.Classes()), known, free)
}

// Labels returns the class of every labelled row.
func (c *Campaign) Labels() (map[int]string, error) {
	return view(c, func(s *labels.Store) (map[int]string, error) { return maps.Clone(s.Labels()), nil })
}

// Classes returns the classes known so far, and whether the [Classes] option
// has fixed them.
func (c *Campaign) Classes() (names []string, fixed bool, err error) {
	names, err = view(c, func(s *labels.Store) ([]string, error) { return c.settings.withSought(slices.Clone(s.Classes())), nil })
	return names, len(c.settings.classes) > 0, err
}

// Table returns the table that is being labelled.
func (c *Campaign) Table() (table *data.Table, err error) {
	err = c.change(func(s *labels.Store) error {
		table = s.Table()
		return nil
	})
	return table, err
}

// Numeric reports whether the answers are numbers, by [Numbers] or [data.Target].
func (c *Campaign) Numeric() (numeric bool, err error) {
	err = c.change(func(s *labels.Store) error {
		numeric = s.Numeric()
		return nil
	})
	return numeric, err
}
