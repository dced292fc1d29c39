package al

import (
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/labels"
)

// Numbers says that the answers are numbers, which [Campaign.Label] takes as text
// such as "12.5" or "12,5"; see [data.Table.ParseTarget]. A table with a
// [data.Target] needs no such option.
func Numbers() Option { return func(s *settings) { s.numeric = true } }

// Numeric reports whether the answers are numbers, by [Numbers] or [data.Target].
func (c *Campaign) Numeric() (numeric bool, err error) {
	err = c.change(func(s *labels.Store) error {
		numeric = s.Numeric()
		return nil
	})
	return numeric, err
}

// table returns the campaign's source, with its labels read as the options say.
func (c *Campaign) table() data.Source {
	if c.settings.numeric && c.source != nil {
		return data.With(c.source, data.Target(""))
	}
	return telling(c.settings.classes, c.source)
}
