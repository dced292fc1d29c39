package data

import (
	"fmt"
	"maps"
	"slices"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// Role is what a column is, in a [Schema].
type Role int

// The roles.
const (
	Number   = Role(number) // or a time such as 6:15, in hours
	Date     = Role(date)
	Category = Role(category)
	FreeText = Role(freeText)
	Ignored  = Role(dropped)
)

// Schema gives each column its role, so that nothing about it is guessed. Only the
// [Label] and the [ID] need none. A column that is not listed, one that the table
// lacks, and a cell that does not fit its role are errors.
//
// The first line is the header, unless [Header] or [SkipLines] says otherwise,
// and each line after it is a row. Categories and classes are read as with
// [ExactSpelling]. Among numbers and dates, markers such as NA are still missing.
func Schema(roles map[string]Role) Option {
	own := map[string]Role{}
	maps.Copy(own, roles)
	return func(r *recipe) {
		if r.schema, r.reading.Exact = own, true; r.reading.Header == sheet.Detect {
			r.reading.Header = sheet.Present
		}
	}
}

// applySchema gives the columns the roles of a [Schema], if there is one.
func (t *Table) applySchema() error {
	r := t.recipe
	if r.schema == nil {
		return nil
	}
	names := slices.Sorted(maps.Keys(r.schema))
	found, err := t.names.findAll(names)
	if err != nil {
		return err
	}
	for k, j := range found {
		switch c, role := &t.columns[j], kind(r.schema[names[k]]); {
		case slices.Index(found, j) < k:
			return fmt.Errorf("data.Schema lists column %q twice; keep one role", c.name)
		case role == dropped:
			c.leaveOut("the schema ignores it")
		case role.isFeature():
			c.kind, c.why, c.wanted, c.strict, c.rule = role, "", true, true, noneMerge
		default:
			return fmt.Errorf("data.Schema has no role for column %q; give it data.Number, data.Date, data.Category, data.FreeText or data.Ignored", c.name)
		}
	}
	for _, name := range []string{r.id, r.label} {
		if j, ok := t.names.lookUp(name); ok && name != "" {
			found, t.columns[j].kind, t.columns[j].rule = append(found, j), category, noneMerge
		}
	}
	var unlisted []string
	for j, c := range t.columns {
		if !slices.Contains(found, j) {
			unlisted = append(unlisted, c.name)
		}
	}
	if unlisted != nil && !r.partSchema {
		return fmt.Errorf("data.Schema does not list the columns %s; give each a role, which may be data.Ignored", list(unlisted))
	}
	return nil
}
