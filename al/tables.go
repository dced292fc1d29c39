package al

import (
	"errors"
	"slices"

	"github.com/querist-al/querist/al/data"
)

var errNoTable = errors.New("no table was given; pass one such as data.Wine() or data.File(path)")

// load reads a table, whose encoder is to learn from its own rows alone.
func load(src data.Source) (*data.Table, error) {
	if src == nil {
		return nil, errNoTable
	}
	table, err := src.Load()
	if err != nil {
		return nil, err
	}
	return table.Subset(nil), nil
}

// labelledSource returns the campaign's source, with its labels read as the options say.
func (c *Campaign) labelledSource() data.Source {
	if c.settings.numeric && c.source != nil {
		return data.With(c.source, data.Target(""))
	}
	return tellingApart(c.settings.classes, c.source)
}

// tellingApart returns a source whose label column tells the given classes apart, if
// the usual reading would take two of them for one, or one for a missing value.
func tellingApart(classes []string, src data.Source) data.Source {
	var rows [][]string
	for _, class := range classes {
		rows = append(rows, []string{class})
	}
	read, err := data.Labels(data.With(data.Records([]string{"class"}, rows), data.Label("class"), data.Categorical("class")), nil)
	if src == nil || len(classes) == 0 || err == nil && !slices.Contains(read, "") && len(slices.Compact(slices.Sorted(slices.Values(read)))) == len(classes) {
		return src
	}
	return data.With(src, data.ExactSpelling())
}
