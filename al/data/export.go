package data

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/internal/output"
)

// ExportHeader is like [Table.Header] for a file that is to read back as t was
// read. A column that had no name has none. If the cells alone would give some
// columns other roles, as they would the label, there is one more name, for an
// empty column: querist_roles: and then a query such as ignored=kind&category=zip.
func (t *Table) ExportHeader() []string {
	header := t.Header()
	for j, c := range t.sheet.Columns {
		if c.Unnamed {
			header[j] = ""
		} else if strings.HasPrefix(c.Name, output.RolesPrefix) {
			header[j] = output.Prefix // it is out of date
		}
	}
	if roles := t.roles(); len(roles) > 0 {
		header = append(header, output.RolesPrefix+roles.Encode())
	}
	return header
}

var kindNames = map[kind]string{number: "number", date: "date", category: "category", freeText: "freetext", label: "ignored", dropped: "ignored"}

// roles returns what options and declarations have said of a table, and a guess would not.
func (t *Table) roles() url.Values {
	if t.recipe.like != nil { // its roles are another table's
		return nil
	}
	roles := url.Values{}
	for j := range t.columns {
		c := &t.columns[j]
		switch {
		case isAdded(c.name) || c.kind == label && t.recipe.hidden:
		case c == t.id:
			roles.Add("id", c.name)
		case !t.guessable(c):
			roles.Add(kindNames[c.kind], c.name)
			if c.kind == category && c.spelling() != "" {
				roles.Add(c.spelling(), c.name)
			}
		}
	}
	for _, value := range t.recipe.missing {
		roles.Add("missing", value)
	}
	if first := t.recipe.dayFirst; first != nil {
		roles.Add("dayfirst", strconv.FormatBool(*first))
	}
	return roles
}

// spelling names the way in which a column's spellings are read, if it is not the usual one.
func (c *column) spelling() string {
	switch {
	case c.rule == allMerge:
		return "merged"
	case c.rule == noneMerge || c.declared == sheet.Literal:
		return "exact"
	case c.declared == sheet.Text:
		return "text"
	}
	return ""
}

// guessable reports whether the table's rows alone would give a column its role.
func (t *Table) guessable(c *column) bool {
	if c.kind == label { // which must not be left to a guess
		return t.sheet.Count(c.index, cell.Missing) == t.sheet.Rows && !t.sheet.Columns[c.index].Markers
	}
	if t.rows.chosen != nil && t.sheet.Count(c.index, cell.Missing) < t.sheet.Rows { // fewer rows may look otherwise, unless they have fractions
		return c.kind == number && !c.wanted && !t.allWhole(c.index)
	}
	guess := column{name: c.name, index: c.index, cells: t.sheet.Cells(c.index)}
	if t.infer(&guess) != nil {
		return false
	}
	if guess.why == whyCounter && len(t.features) == 1 && c.kind == number {
		return true
	}
	return kindNames[guess.kind] == kindNames[c.kind] && (c.kind != category || slices.Equal(levelNames(guess.levels), levelNames(c.levels)))
}

// applyExportedRoles gives an export's columns the roles that they had in its
// table. Options come later, and so override them.
func (t *Table) applyExportedRoles() error {
	at := slices.IndexFunc(t.columns, func(c column) bool { return strings.HasPrefix(c.name, output.RolesPrefix) })
	if at < 0 {
		return nil
	}
	roles, err := url.ParseQuery(strings.TrimPrefix(t.columns[at].name, output.RolesPrefix))
	if err != nil {
		return t.sheet.Errorf(0, at, "the name of this column has been changed (%w); restore it, or remove the column", err)
	}
	each := func(role string, mark func(*column)) {
		for _, name := range roles[role] {
			if j, found := t.names.lookUp(name); found {
				mark(&t.columns[j])
			}
		}
	}
	for _, k := range []kind{number, date, category, freeText} {
		each(kindNames[k], func(c *column) { c.kind, c.wanted = k, true })
	}
	each("ignored", func(c *column) { c.leaveOut("it was no feature of the exported table") })
	each("merged", func(c *column) { c.rule = allMerge })
	each("exact", func(c *column) { c.rule = noneMerge })
	each("text", func(c *column) { c.declared = sheet.Text })
	r := &t.recipe
	if each("id", func(c *column) { c.leaveOut(whyID) }); r.id == "" {
		each("id", func(c *column) { r.id = c.name })
	}
	for _, value := range roles["missing"] {
		if !slices.Contains(r.missing, value) {
			r.missing = more(r.missing, value)
		}
	}
	if first, err := strconv.ParseBool(roles.Get("dayfirst")); err == nil && r.dayFirst == nil {
		r.dayFirst = &first
	}
	return nil
}

// isAdded reports whether a column is one that Querist adds to the files that it writes.
func isAdded(name string) bool { return strings.HasPrefix(name, output.Prefix) }

// isOurs reports whether a sheet is that of an export or of a sheet for labelling.
func isOurs(s *sheet.Sheet) bool {
	has := func(name string) bool {
		return slices.ContainsFunc(s.Columns, func(c sheet.Column) bool { return strings.EqualFold(c.Name, name) })
	}
	return has(output.LabelColumn) && (has(output.SourceColumn) || has(output.IDColumn))
}

// unescaped undoes [output.Text] in a file that Querist wrote.
func unescaped(s *sheet.Sheet) *sheet.Sheet {
	if !isOurs(s) {
		return s
	}
	header, renamed := s.Header(), false
	for j, c := range s.Columns {
		if c.Apostrophe {
			s = s.Rewritten(j, func(_ int, text string) string { return output.Untext(text) })
		}
		if header[j] = output.Untext(c.Name); c.Unnamed {
			header[j] = ""
		} else if header[j] != c.Name {
			renamed = true
		}
	}
	if renamed {
		return s.Renamed(header)
	}
	return s
}
