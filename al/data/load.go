package data

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/format"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/progress"
)

func (r recipe) Load() (*Table, error) {
	defer progress.Busy("Reading " + r.name)()
	t := &Table{contents: new(contents), recipe: r}
	if err := t.take(t.readColumns, t.settleAmbiguities, t.readClasses, t.readFeatures, t.checkFit, t.filter, t.checkWidth); err != nil {
		return nil, err
	}
	t.sheet.Cache(func(j int) bool {
		return t.columns[j].isFeature() && t.columns[j].kind != freeText || t.label == &t.columns[j]
	})
	return t.table(t.recipe), nil
}

// take takes steps, each of which builds on those before it.
func (t *Table) take(steps ...func() error) error {
	for _, step := range steps {
		err := step()
		if t.sheet != nil { // a text that has gone explains any other error
			err = cmp.Or(t.sheet.Err(), err)
		}
		if err != nil {
			return t.recipe.place(err)
		}
	}
	return nil
}

// readColumns reads the cells, and gives the columns the roles that need no guess.
func (t *Table) readColumns() error {
	return t.take(t.readSheet, t.applyExportedRoles, t.applySchema, t.applyChoices)
}

// options returns what the reader of a file should know.
func (r recipe) options() format.Options {
	o := r.reading
	if o.Label = r.label; r.like != nil {
		o.Label, o.UsualDecimal = cmp.Or(r.label, r.like.Label), r.like.Decimal
	}
	return o
}

// meaning returns the sheet that a file means: with the names of both lines of its
// header, and without the apostrophes that keep Querist's own files from running
// as formulas. It is s itself if there is nothing to change.
func meaning(s *sheet.Sheet) *sheet.Sheet {
	if s.FullNames != nil {
		s = s.Renamed(append(slices.Clone(s.FullNames), s.Header()[min(len(s.FullNames), len(s.Columns)):]...)[:len(s.Columns)])
	}
	return unescaped(s)
}

// sheet reads the cells, under the names that the user gave the columns.
func (r recipe) sheet() (*sheet.Sheet, error) {
	if r.mistake != nil {
		return nil, r.mistake
	}
	s, err := r.read(r.options())
	if err == nil && r.like != nil && r.names == nil {
		s = r.like.align(s)
	}
	if err != nil || r.names == nil {
		return s, err
	}
	if len(r.names) != len(s.Columns) {
		return nil, fmt.Errorf("data.ColumnNames has %d names for %d columns; give one for each", len(r.names), len(s.Columns))
	}
	return s.Renamed(r.names), nil
}

func (t *Table) readSheet() error {
	if j := t.recipe.join; j != nil {
		if err := j.apply(&t.recipe); err != nil {
			return err
		}
	}
	s, err := t.recipe.sheet()
	if err != nil {
		return err
	}
	t.recipe.read = func(format.Options) (*sheet.Sheet, error) { return s, nil }
	if t.sheet = meaning(s); t.sheet != s {
		t.written = s
	}
	t.names = indexNames(t.sheet.Header())
	for _, m := range t.recipe.allMerges() {
		if _, taken := t.names.exact[m.Into]; taken && t.recipe.like != nil {
			continue
		} else if taken || len(m.Parts) == 0 {
			return fmt.Errorf("data.MergeColumns needs a new name, not %q, and then the columns to merge", m.Into)
		}
		parts, err := t.names.findAll(m.Parts)
		if err != nil && t.recipe.like != nil {
			continue // it matters only for a feature, which matching reports
		} else if err != nil {
			return err
		}
		t.sheet = t.sheet.Add(m.Into, joiner(t.sheet, parts))
		t.names = indexNames(t.sheet.Header())
	}
	t.columns = make([]column, len(t.sheet.Columns))
	for j, c := range t.sheet.Columns {
		t.columns[j] = column{name: c.Name, index: j, declared: c.Declared, cells: t.sheet.Cells(j)}
	}
	return nil
}

func joiner(s *sheet.Sheet, parts []int) func(row int) string {
	return func(row int) string {
		var values []string
		record := s.Record(row)
		for _, j := range parts {
			if c := s.Cells(j).At(row); c.Kind() != cell.Missing {
				values = append(values, plainName(c, record[j]))
			}
		}
		return strings.Join(values, " / ")
	}
}

// applyChoices marks the columns that options name.
func (t *Table) applyChoices() error {
	r := t.recipe
	var failure error
	each := func(names []string, mark func(*column)) {
		found, err := t.names.findAll(names)
		if failure == nil {
			failure = err
		}
		for _, j := range found {
			mark(&t.columns[j])
		}
	}
	if r.selected != nil {
		for j := range t.columns {
			t.columns[j].leaveOut("not selected")
		}
		each(r.selected, func(c *column) { c.kind, c.why, c.wanted = undecided, "", true })
	}
	for _, choice := range r.choices {
		each([]string{choice.column}, func(c *column) {
			if choice.kind == dropped {
				c.leaveOut(whyDropped)
			} else if r.selected == nil || c.wanted || c.name == r.label {
				c.kind, c.why, c.wanted = choice.kind, "", true
			}
		})
	}
	if r.id != "" {
		each([]string{r.id}, func(c *column) { t.id = c; c.leaveOut(whyID) })
	}
	for _, ruling := range r.rules {
		if name := cmp.Or(ruling.column, r.label); name != "" {
			each([]string{name}, func(c *column) { c.rule = ruling.rule })
		}
	}
	if r.label == "" && r.like != nil && r.like.Label != "" {
		if j, found := t.names.lookUp(r.like.Label); found {
			r.label, t.columns[j].rule = t.columns[j].name, cmp.Or(t.columns[j].rule, r.like.LabelRule)
		}
	}
	if r.label != "" {
		each([]string{r.label}, func(c *column) { t.label, c.wanted, c.kind, c.why = c, c.kind == category, label, "" })
	}
	for _, m := range t.recipe.allMerges() {
		into, merged := t.names.exact[m.Into]
		if parts, err := t.names.findAll(m.Parts); merged && err == nil {
			t.columns[into].merged = true
			for _, j := range parts {
				if c := &t.columns[j]; c != t.label {
					if c.leaveOut("merged into " + m.Into); t.label == &t.columns[into] {
						c.kind = label
					}
				}
			}
		}
	}
	if t.id != nil && t.id == t.label {
		return fmt.Errorf("column %q cannot be both the label and the ID; give data.Label and data.ID different columns", t.id.name)
	}
	if failure == nil && t.label != nil && t.sheet.Columns[t.label.index].Repeated {
		return fmt.Errorf("more than one column is called %q; rename one in the file, or all with data.ColumnNames", t.label.name)
	}
	return failure
}

func (t *Table) readFeatures() error {
	if t.recipe.like != nil {
		return t.matchFeatures(t.recipe.like)
	}
	for j := range t.columns {
		if err := t.infer(&t.columns[j]); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(t.columns, column.isFeature) { // then what looks like a counter is the data
		for j, c := range t.columns {
			if c.why == whyCounter {
				t.columns[j].kind, t.columns[j].why = number, ""
			}
		}
	}
	const mostReasons = 5
	var reasons []string
	for j, c := range t.columns {
		if c.isFeature() {
			t.features = append(t.features, &t.columns[j])
		} else if c.kind == dropped && len(reasons) < mostReasons {
			reasons = append(reasons, fmt.Sprintf("%.40q: %s", c.name, c.why))
		}
	}
	switch {
	case len(t.features) > 0:
		return nil
	case len(reasons) == 0:
		return errors.New("the label is the only column; add columns to learn from, or set data.Separator if the cells were not split")
	}
	return fmt.Errorf("no column is left to learn from (%s); keep one with data.Numeric, data.Categorical or data.Text", strings.Join(reasons, "; "))
}
