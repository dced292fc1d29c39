package data

// ExportHeader is like [Table.Header] for a file that is to read back as t was
// read. A column that had no name has none.
func (t *Table) ExportHeader() []string {
	header := t.Header()
	for j, c := range t.sheet.Columns {
		if c.Unnamed {
			header[j] = ""
		}
	}
	return header
}
