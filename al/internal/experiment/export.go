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
// number of labels, with each metric's mean and 95% interval. A stream has a
// column "points", and further lines for each number of points seen, with the mean
// labels asked for by then. A seal in the last line lets it replace an earlier export
// on the same table, if nobody has changed that.
func (c *Comparison) Export(path string) error {
	header := []string{"method", "baseline", "labels"}
	for _, m := range c.Metrics {
		words := strings.FieldsFunc(strings.ToLower(m.Name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		column := strings.Join(words, "_")
		header = append(header, column, column+"_low", column+"_high")
	}
	var noPoints []string
	if c.Points != nil {
		header, noPoints = append(header, "points"), []string{""}
	}
	var lines [][]string
	for _, r := range c.Results {
		for j := range r.Values(c.Metric)[0] {
			lines = append(lines, slices.Concat([]string{r.Name, r.Baseline, strconv.Itoa(c.Labels[j])}, c.means(r.ByLabels, j), noPoints, []string{""}))
		}
		for j, asked := range stats.Runs(r.ByPoints[LabelsAsked]).Means() {
			lines = append(lines, slices.Concat([]string{r.Name, r.Baseline, output.Number(asked)}, c.means(r.ByPoints, j), []string{strconv.Itoa(c.Points[j]), ""}))
		}
	}
	lines[len(lines)-1][len(header)] = output.Seal
	content, err := output.CSV(path, append(header, output.Prefix+"seal"), len(lines), func(lo, hi int, write func(cells []string)) error {
		for _, cells := range lines[lo:hi] {
			write(cells)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return output.ReplaceSealed(path, c.Table, "an exported comparison on "+c.Table, content)
}

// means returns each metric's mean and interval at one checkpoint.
func (c *Comparison) means(measures Measures, checkpoint int) (cells []string) {
	for _, m := range c.Metrics {
		mean := stats.Mean(stats.Runs(measures[m.Name]).At(checkpoint)).Clip(m.Limits())
		cells = append(cells, output.Number(mean.Mean), output.Number(mean.Low), output.Number(mean.High))
	}
	return cells
}
