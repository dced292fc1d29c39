package report_test

import (
	"fmt"

	"github.com/querist-al/querist/al/report"
)

func ExampleReport() {
	errors := report.Table{Header: []string{"Model", "Error"}}
	errors.AddRow("ours", report.Interval{Mean: 0.1, Low: 0.08, High: 0.12})
	errors.AddRow("a coin", report.Exact(0.5))

	r := report.Report{Title: "Two models"}
	r.Say("Measured on %d splits.", 30)
	r.Add(errors)
	fmt.Println(r)
	// Output:
	// Two models
	//
	// Measured on 30 splits.
	//
	// Model   Error
	// ours    0.100 (0.080 to 0.120)
	// a coin  0.500
}

func ExampleBars() {
	fmt.Println(report.Bars{
		Title:  "Time to label a row",
		Axis:   report.Axis{Name: "Seconds"},
		Names:  []string{"Short texts", "Long texts"},
		Values: []report.Interval{{Mean: 4, Low: 3, High: 5}, report.Exact(19)},
	})
	// Output:
	// Time to label a row
	//              Seconds
	// Short texts  4.000 (3.000 to 5.000)
	// Long texts   19.000
}
