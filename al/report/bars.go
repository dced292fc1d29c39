package report

// Bars is named values, drawn from the top down as level bars that start at 0,
// with a whisker for each interval. Names and Values have the same length.
type Bars struct {
	Title  string
	Axis   Axis // names the values; the axis is always linear and fits them
	Names  []string
	Values []Interval
}

func (Bars) block() {}

// Report returns a report that holds the bars alone.
func (b Bars) Report() Report { return Report{Blocks: []Block{b}} }

// String returns the values as a table.
func (b Bars) String() string {
	t := Table{Caption: b.Title, Header: []string{"", b.Axis.Name}}
	for i := range min(len(b.Names), len(b.Values)) {
		t.AddRow(b.Names[i], b.Values[i])
	}
	return t.String()
}
