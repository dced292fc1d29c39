package diagnose

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/report"
)

const (
	// A number is suspect if it lies this many standard deviations from its prediction,
	// once there are enough labels to know the deviation.
	suspectDeviations, fewestForSuspects = 4, 12
	// An error under this share of the predictions' spread is as good as none.
	negligibleError = 0.05
)

// numberSuspects returns the labels that lie far outside their intervals.
func (h HeldOut) numberSuspects() (suspects []Suspect) {
	for i, value := range h.Values {
		e := h.Outputs.RawRowView(i)
		mean, half := e[response.Mean], (e[response.Upper]-e[response.Lower])/2
		if deviations := response.Z * math.Abs(value-mean) / half; len(h.Values) >= fewestForSuspects && deviations >= suspectDeviations {
			suspects = append(suspects, Suspect{
				Row: h.Rows[i], Given: name.Number(value), Probability: math.Erfc(deviations / math.Sqrt2),
				Predicted: report.Interval{Mean: mean, Low: e[response.Lower], High: e[response.Upper]}.Figures(),
			})
		}
	}
	return suspects
}

// WatchNumbers returns the root mean square of the change from an earlier model's
// predictions, over the error that the present one expects of itself. The function first
// returns a uniform sample of up to n rows.
func WatchNumbers(now, earlier Predict, first func(n int) []int) (float64, error) {
	rows := first(fewestWatched)
	after, err := now(rows)
	if err != nil {
		return 0, err
	}
	before, err := earlier(rows)
	if err != nil {
		return 0, err
	}
	var change, expected float64
	for i := range rows {
		moved, sd := after.At(i, response.Mean)-before.At(i, response.Mean), (after.At(i, response.Upper)-after.At(i, response.Lower))/(2*response.Z)
		change, expected = change+moved*moved, expected+sd*sd
	}
	least := negligibleError * negligibleError * stat.PopVariance(mat.Col(nil, response.Mean, after), nil) * float64(len(rows))
	return math.Sqrt(change / max(expected, least, math.SmallestNonzeroFloat64)), nil
}
