package data

import (
	"slices"
	"strings"
)

// Trust vouches for feature columns that predict the label so well that
// al.Compare and a campaign's Status would take them for a leak.
func Trust(columns ...string) Option {
	return func(r *recipe) { r.trusted = more(r.trusted, columns...) }
}

// ColumnRole is the part that a column plays in a table.
type ColumnRole struct {
	Name string
	Role Role
	// Why says why the reader chose to ignore the column. It is empty for a
	// feature, a row index, and a column that an option left out.
	Why     string
	ID      bool // it is ignored, and an option or its name marks it as an ID
	Varied  bool // it is ignored for its many values, which may be IDs or names
	Trusted bool // see [Trust]
}

// Roles describes every column but the label, in the order of [Table.Header].
func (t *Table) Roles() (roles []ColumnRole) {
	for j, c := range t.columns {
		if c.kind == label {
			continue
		}
		role := ColumnRole{Name: c.name, Role: Role(c.kind)}
		role.Trusted = slices.ContainsFunc(t.recipe.trusted, func(name string) bool {
			found, ok := t.names.lookUp(name)
			return ok && found == j
		})
		if c.kind == dropped && c.why != whyIndex {
			role.ID = t.id == &t.columns[j] || idName.MatchString(c.name) || c.why == whySerial
			role.Varied = strings.HasPrefix(c.why, whyVaried)
			if c.why != whyDropped && c.why != whyID && t.recipe.selected == nil && t.recipe.schema == nil {
				role.Why = c.why
			}
		}
		roles = append(roles, role)
	}
	return roles
}
