package loop

import "github.com/querist-al/querist/al/data"

// answerOf returns a row's number or the index of its class, as the loop takes them, or false if it has neither.
func answerOf(table *data.Table, row int) (float64, bool) {
	if class, ok := table.Class(row); ok {
		return float64(class), true
	}
	return table.Target(row)
}

// LabelledRows returns the rows of a table that have a class or a number.
func LabelledRows(table *data.Table) (rows []int) {
	for row := range table.Len() {
		if _, ok := answerOf(table, row); ok {
			rows = append(rows, row)
		}
	}
	return rows
}

// Answers returns the number or the index of the class of each of the given labelled rows.
func Answers(table *data.Table, rows []int) []float64 {
	answers := make([]float64, len(rows))
	for i, row := range rows {
		answers[i], _ = answerOf(table, row)
	}
	return answers
}

// Classes returns the number of classes for a loop on a table: 0 for numbers. Until
// two are known, a nameless one stands for those to come.
func Classes(table *data.Table, known []string) int {
	if table.NumericTarget() {
		return 0
	}
	return max(2, len(known))
}
