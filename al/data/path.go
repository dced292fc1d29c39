package data

// Path returns the file or folder that the table was read from, as [File] was given
// it. For a [Join] it is that of the left side, and for a table in memory it is "".
func (t *Table) Path() string { return t.recipe.origin }
