package experiment

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/querist-al/querist/al/internal/output"
	"github.com/querist-al/querist/al/internal/stats"
)

// Export writes the mean curves to a CSV file, one line for each method and
// number of labels, with each metric's mean and 95% interval. A stream has a last
// column "points", and further lines for each number of points seen, with the mean
// labels asked for by then. It replaces an earlier export at path, and refuses any
// other file.
func (c *Comparison) Export(path string) error {
	header := []string{"method", "baseline", "labels"}
	if output.Exists(path) && !output.HasColumns(path, header...) {
		return output.Occupied(path, "an exported comparison")
	}
	for _, m := range c.Metrics {
		words := strings.FieldsFunc(strings.ToLower(m.Name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		column := strings.Join(words, "_")
		header = append(header, column, column+"_low", column+"_high")
	}
	var noPoints []string
	if c.Points != nil {
		header, noPoints = append(header, "points"), []string{""}
	}
	return output.CSV(path, header, len(c.Results), func(lo, hi int, write func(cells []string)) error {
		for _, r := range c.Results[lo:hi] {
			for j := range r.Values(c.Metric)[0] {
				write(slices.Concat([]string{r.Name, r.Baseline, strconv.Itoa(c.Labels[j])}, c.means(r.ByLabels, j), noPoints))
			}
			for j, asked := range stats.Runs(r.ByPoints[LabelsAsked]).Means() {
				write(slices.Concat([]string{r.Name, r.Baseline, output.Number(asked)}, c.means(r.ByPoints, j), []string{strconv.Itoa(c.Points[j])}))
			}
		}
		return nil
	})
}

// means returns each metric's mean and interval at one checkpoint.
func (c *Comparison) means(measures Measures, checkpoint int) (cells []string) {
	for _, m := range c.Metrics {
		mean := stats.Mean(stats.Runs(measures[m.Name]).At(checkpoint))
		cells = append(cells, output.Number(mean.Mean), output.Number(mean.Low), output.Number(mean.High))
	}
	return cells
}
