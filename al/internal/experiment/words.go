package experiment

import (
	"fmt"
	"math"
	"strconv"
	"unicode"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/report"
)

// sign is the factor that turns a metric into a loss, of which less is better.
func sign(m metric.Metric) float64 {
	if m.HigherIsBetter {
		return -1
	}
	return 1
}

// noun returns a metric's name for the middle of a sentence: "log loss", but "ROC AUC".
func noun(m metric.Metric) string {
	letters := []rune(m.Name)
	if len(letters) > 1 && unicode.IsLower(letters[1]) {
		letters[0] = unicode.ToLower(letters[0])
	}
	return string(letters)
}

func value(m metric.Metric, v float64) string {
	if m.Percent {
		return name.FinePercent(v)
	}
	if IsBest(m) { // values near the best differ little
		return report.Figure(v, v/10)
	}
	if math.Abs(v) >= 100 {
		return report.Figure(v, v)
	}
	return fmt.Sprintf("%#.3g", v)
}

// distance returns the size of a difference between two values of a metric.
func distance(m metric.Metric, d float64) string {
	if m.Percent {
		return rounded(100*math.Abs(d)) + " points"
	}
	return rounded(math.Abs(d))
}

// rounded gives two digits, or the whole number, without an exponent.
func rounded(v float64) string {
	return strconv.FormatFloat(v, 'f', max(0, min(12, 1-int(math.Floor(math.Log10(v+1e-12))))), 64)
}

// side says which way a difference in loss moves a metric.
func side(m metric.Metric, loss float64) string {
	if sign(m)*loss > 0 {
		return "higher"
	}
	return "lower"
}

func labels(n float64, than string) string {
	if n == 1 {
		return "1 " + than + " label"
	}
	return fmt.Sprintf("%.0f %s labels", n, than)
}
