package report_test

import (
	"fmt"
	"math"

	"github.com/querist-al/querist/al/report"
)

func ExampleInterval_Figures() {
	for _, i := range []report.Interval{
		{Mean: 21534.2, Low: 19870.1, High: 24102.9},
		{Mean: 0.0000312, Low: -0.00000001, High: 0.0000644},
		{Mean: 454.3312, Low: 454.19, High: 454.47},
		{Mean: 3.1e-15, Low: 2.2e-15, High: 4.4e-15},
		{Mean: 12.345, Low: math.NaN(), High: math.NaN()},
		report.Exact(0),
	} {
		fmt.Println(i.Figures())
	}
	// Output:
	// 21534 (19870 to 24103)
	// 0.0000312 (0.0000000 to 0.0000644)
	// 454.33 (454.19 to 454.47)
	// 3.10e-15 (2.20e-15 to 4.40e-15)
	// 12.3
	// 0
}
