package data

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/format"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

// Join returns the rows of left, in their order, with the columns of right beside
// them: a table and its embeddings, say.
//
// Without on, rows pair by position, so both must have as many, before or after
// options such as [Where] remove some. Otherwise on names the columns of an ID,
// which both have and which are not features. Each row of left must then find
// exactly one row of right; right may have others.
//
// The options of both sides hold, and those that [With] adds apply to the result.
// Values that [Gaps] names are missing on both sides. Columns of right that have
// no names, as in a NumPy file, become joined_1, joined_2, …. A name that left
// has too gains the suffix _2, except that a second copy of the label is left out.
func Join(left, right Source, on ...string) Source {
	on = slices.Clone(on)
	return With(left, func(r *recipe) {
		// What chooses the columns and rows of left must not reach those of right.
		r.join = &join{*r, right, on}
		r.names, r.choices, r.selected, r.filters, r.like, r.learnFrom = nil, nil, nil, nil, nil, nil
	})
}

// join is a [Join] whose sides have not been read.
type join struct {
	left  recipe
	right Source
	on    []string
}

// side is one of the tables of a join. Its features are not decided, since it may have none.
type side struct {
	*Table
	chosen []column // as its options left them
	ids    []int
}

func (j *join) readSide(r recipe, like *Encoder) (s side, err error) {
	r.like = cmp.Or(like, r.like)
	s.Table = &Table{contents: new(contents), recipe: r}
	err = s.take(s.readColumns, s.settleAmbiguities, func() error {
		if s.chosen = slices.Clone(s.columns); len(s.recipe.filters)+len(s.recipe.relabels) > 0 {
			if err := s.readClasses(); err != nil {
				return err
			}
		}
		s.ids, err = s.names.findAll(j.on)
		return err
	}, s.filter)
	return s, err
}

// apply makes r, which has the options of the left side and any later ones, read the joined sheet.
func (j *join) apply(r *recipe) error {
	theirs, err := resolve(j.right)
	if err != nil {
		return err
	}
	ours := j.left
	ours.reading, ours.dayFirst, theirs.dayFirst = r.reading, r.dayFirst, cmp.Or(theirs.dayFirst, r.dayFirst)
	left, err := j.readSide(ours, r.like)
	if err != nil {
		return err
	}
	right, err := j.readSide(theirs, r.like)
	if err != nil {
		return err
	}
	pair := pairByID
	if len(j.on) == 0 {
		pair = pairByPosition
	}
	partners, err := pair(left, right)
	if err != nil {
		return err
	}
	if err := keepPaired(r, left, partners); err != nil {
		return err
	}
	r.numeric = r.numeric || r.label == "" && left.NumericTarget()
	r.label, r.partSchema = cmp.Or(r.label, left.LabelColumn()), ours.schema != nil
	names, series := joinedNames(left, right, r.label)
	if err := adoptOptions(r, left, right, names); err != nil {
		return err
	}
	s, err := joinSheets(left, right, partners, names, series)
	r.join, r.read = nil, func(format.Options) (*sheet.Sheet, error) { return s, nil }
	return err
}

// joinedNames returns the new name of each column of right, or "" to leave it
// out, and the prefix of those that had none. Those always get it, so that what
// a model calls an embedding does not depend on the columns beside it.
func joinedNames(left, right side, label string) (names []string, series string) {
	taken := map[string]bool{}
	for _, name := range left.Header() {
		taken[cell.FoldName(name)] = true
	}
	series = "joined_"
	for n := 2; taken[cell.FoldName(series+"1")] || taken[cell.FoldName(series+"2")]; n++ {
		series = "joined_" + strconv.Itoa(n) + "_"
	}
	headless := right.sheet.Headless()
	names = make([]string, len(right.columns))
	for k, c := range right.sheet.Columns {
		key := cell.FoldName(c.Name)
		switch number, positional := strings.CutPrefix(c.Name, "c"); {
		case slices.Contains(right.ids, k):
		case positional && (c.Unnamed || headless) && number != "" && strings.Trim(number, "0123456789") == "":
			names[k] = series + number
		case !taken[key]:
			names[k] = c.Name
		case key != cell.FoldName(label):
			for n := 2; names[k] == "" || taken[cell.FoldName(names[k])] || right.names.folded[cell.FoldName(names[k])] != nil; n++ {
				names[k] = c.Name + "_" + strconv.Itoa(n)
			}
			taken[cell.FoldName(names[k])] = true
		}
	}
	return names, series
}

// adoptOptions puts the options of both sides before those that r has for the result.
func adoptOptions(r *recipe, left, right side, names []string) error {
	var choices []choice
	adopt := func(s side, names []string) {
		for k, c := range s.chosen {
			unselected := c.kind == dropped && c.why != whyDropped && c.why != whyID
			switch {
			case names[k] == "", unselected && (r.selected != nil || isAdded(c.name)):
			case c.kind == label && c.wanted:
				choices = append(choices, choice{names[k], category})
			case c.kind == label && s.Table == left.Table:
			case c.kind == label, !c.wanted && slices.Contains(s.ids, k):
				choices = append(choices, choice{names[k], dropped})
			case c.kind == dropped || c.wanted:
				choices = append(choices, choice{names[k], c.kind})
			}
			if c.rule != slipsMerge && names[k] != "" {
				r.rules = slices.Concat([]ruling{{names[k], c.rule}}, r.rules)
			}
		}
	}
	adopt(left, left.Header())
	adopt(right, names)
	if theirs := right.label; theirs != nil && names[theirs.index] != "" {
		if r.label == "" {
			if r.label = names[theirs.index]; r.label != theirs.name {
				if j, found := left.names.lookUp(theirs.name); found { // the other copy of the label
					choices = append(choices, choice{left.columns[j].name, dropped})
				}
			}
		}
		if cell.FoldName(r.label) == cell.FoldName(names[theirs.index]) {
			r.relabels, r.hidden = slices.Concat(right.recipe.relabels, r.relabels), r.hidden || right.recipe.hidden
			r.numeric = r.numeric || right.NumericTarget()
		}
	}
	for _, name := range right.recipe.trusted {
		if k, found := right.names.lookUp(name); found && names[k] != "" {
			r.trusted = more(r.trusted, names[k])
		}
	}
	if right.id != nil {
		r.id = cmp.Or(r.id, names[right.id.index])
	}
	r.choices, r.missing = slices.Concat(choices, r.choices), slices.Concat(r.missing, right.recipe.missing)
	if given := right.recipe.dayFirst; r.dayFirst == nil {
		r.dayFirst = given
	} else if *given != *r.dayFirst {
		return errors.New("data.DayFirst differs between the tables of a join; save the dates of one as year-month-day")
	}
	return nil
}

// joinSheets returns the cells of left, before any columns were merged, beside the named ones of right.
func joinSheets(left, right side, partners []int32, names []string, series string) (*sheet.Sheet, error) {
	var columns []int
	for j, name := range names {
		if name != "" {
			columns = append(columns, j)
		}
	}
	base, _ := left.recipe.read(format.Options{}) // it was read already
	s, err := base.Beside(right.sheet, columns, partners)
	if err != nil {
		return nil, err
	}
	for k, j := range columns {
		c := &s.Columns[len(base.Columns)+k]
		if c.Name, c.Unnamed = names[j], false; right.isIndex(j) && c.Declared == sheet.Undeclared {
			c.Declared = sheet.Index
		}
	}
	if s.Series = slices.Concat(s.Series, right.sheet.Series); right.sheet.Origin != sheet.NoOrigin {
		s.Origin, s.Series = right.sheet.Origin, more(base.Series, series)
	}
	how := "by position"
	if len(left.ids) > 0 {
		how = "by ID"
	}
	s.Notes = slices.Concat(s.Notes, []string{fmt.Sprintf("It is joined %s to %s of %s.", how, count(len(columns), "column"), right.Name())})
	return s, nil
}
