package name

import (
	"fmt"
	"math"
	"strconv"
)

// Percent writes a measured share without decimals, unless it would then pass for none or all.
func Percent(share float64) string { return percent(share, 0) }

// FinePercent is like [Percent], with one decimal.
func FinePercent(share float64) string { return percent(share, 1) }

// GivenPercent writes a share that a user chose, with the digits that they gave it.
func GivenPercent(share float64) string { return fmt.Sprintf("%.6g%%", 100*share) }

// percent adds up to two decimals to a share that is near 0 or 1, and never rounds it to either.
func percent(share float64, decimals int) string {
	const roundingError = 1e-11
	if edge := min(share, 1-share); edge > roundingError {
		for most := decimals + 2; decimals < most && edge+roundingError < math.Pow10(-decimals-2); {
			decimals++
		}
		unit := math.Pow10(-decimals - 2)
		share = min(max(share, unit), 1-unit)
	}
	share, _ = strconv.ParseFloat(strconv.FormatFloat(share, 'f', decimals+2, 64), 64) // just as a table of shares rounds it
	return strconv.FormatFloat(100*share, 'f', decimals, 64) + "%"
}
