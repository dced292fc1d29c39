package experiment

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/querist-al/querist/al/internal/output"
	"github.com/querist-al/querist/al/metric"
)

const (
	format  = "querist comparison"
	version = 2
)

// The names of a stream's counts in Result.ByPoints.
const (
	LabelsAsked = "Labels"
	PointsSeen  = "Points"
)

// saved defines the JSON file, with the tags of [Comparison]. A result's by_labels is indexed by
// metric, repeat and checkpoint, and the seal is a hash of the file and the table's name. Version 1
// has scores[repeat][checkpoint] in its place, as [error, balanced error, log loss, entropy].
type saved struct {
	Format      string        `json:"format"`
	Version     int           `json:"version"`
	JudgedBy    string        `json:"metric"`
	Definitions []savedMetric `json:"metrics"`
	*Comparison
	Seal string `json:"seal"`
}

type savedMetric struct {
	Name           string  `json:"name"`
	Unit           string  `json:"unit"`
	HigherIsBetter bool    `json:"higher_is_better"`
	Percent        bool    `json:"percent"`
	Min            float64 `json:"min,omitempty"`
	Max            float64 `json:"max,omitempty"`
}

func define(metrics []metric.Metric) (definitions []savedMetric) {
	for _, m := range metrics {
		definitions = append(definitions, savedMetric{m.Name, m.Unit, m.HigherIsBetter, m.Percent, max(m.Min, -math.MaxFloat64), min(m.Max, math.MaxFloat64)})
	}
	return definitions
}

// Save writes the whole comparison to a JSON file that LoadComparison opens.
// It replaces only a comparison on the same table that nobody has changed.
func (c *Comparison) Save(path string) error {
	content := func(w *bufio.Writer) error {
		return json.NewEncoder(w).Encode(saved{format, version, c.Metric.Name, define(c.Metrics), c, output.Seal})
	}
	if old, err := read(path); err == nil && old.Version == 1 && old.Table == c.Table { // that version had no seal
		return output.WriteSealed(path, c.Table, content)
	}
	return output.ReplaceSealed(path, c.Table, "a comparison on "+c.Table, content)
}

// Load opens a comparison that [Comparison.Save] wrote, in any version so far.
func Load(path string) (*Comparison, error) {
	s, err := read(path)
	if err != nil {
		return nil, err
	}
	return s.Comparison, nil
}

func read(path string) (*saved, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%w; check the name, or run the comparison and Save it first", err)
	}
	defer f.Close()
	var text json.RawMessage
	c := new(Comparison)
	s := saved{Comparison: c}
	if err = json.NewDecoder(f).Decode(&text); err == nil {
		err = json.Unmarshal(text, &s)
	}
	switch {
	case s.Format != format:
		return nil, fmt.Errorf("%s is not a whole comparison as Save writes it; give the path of the JSON file from Save", path)
	case s.Version > version:
		return nil, fmt.Errorf("%s has format version %d, and this Querist reads up to version %d; upgrade Querist", path, s.Version, version)
	case s.Version == 1 && err == nil:
		err = s.migrateVersion1(text)
	}
	for _, m := range s.Definitions {
		c.Metrics = append(c.Metrics, metric.Metric{Name: m.Name, Unit: m.Unit, HigherIsBetter: m.HigherIsBetter, Percent: m.Percent, Min: m.Min, Max: m.Max})
		if m.Name == s.JudgedBy {
			c.Metric = c.Metrics[len(c.Metrics)-1]
		}
	}
	if err != nil || !c.wellFormed() {
		return nil, fmt.Errorf("%s is damaged; run the comparison and save it again", path)
	}
	return &s, nil
}

// migrateVersion1 takes over the scores of a file that kept four metrics by position.
func (s *saved) migrateVersion1(text []byte) error {
	var old struct {
		Results []struct{ Scores [][][]float64 }
	}
	if err := json.Unmarshal(text, &old); err != nil || len(old.Results) == 0 {
		return err
	}
	c, metrics := s.Comparison, []metric.Metric{metric.Error, metric.BalancedError, metric.LogLoss, metric.Entropy}
	for i, r := range old.Results {
		for _, repeat := range r.Scores {
			run := Measures{}
			for _, scores := range repeat {
				metrics = metrics[:min(len(metrics), len(scores))]
				for k, m := range metrics {
					run.Record(m.Name, scores[k])
				}
			}
			c.Results[i].ByLabels = c.Results[i].ByLabels.and(run)
		}
	}
	s.JudgedBy, s.Definitions = metric.Error.Name, define(metrics)
	c.Setting = fmt.Sprintf("Means of %d random splits into a pool of %d rows and %d test rows.", len(old.Results[0].Scores), c.PoolRows, c.TestRows)
	return nil
}

// wellFormed reports whether every result has a value of just the stated
// measures, for each repeat and checkpoint.
func (c *Comparison) wellFormed() bool {
	if len(c.Results) == 0 || len(c.Metrics) == 0 || c.Repeats() == 0 || c.Points != nil && len(c.Points) == 0 {
		return false
	}
	shaped := func(runs [][]float64, repeats, checkpoints int) bool {
		return len(runs) == repeats && min(repeats, checkpoints) > 0 && !slices.ContainsFunc(runs, func(run []float64) bool { return len(run) != checkpoints })
	}
	complete := func(runs [][]float64, checkpoints int) bool { return shaped(runs, c.Repeats(), checkpoints) }
	for _, m := range c.Metrics {
		if guess, ceiling := c.Guess.Values, c.Ceiling.Values; guess != nil && !complete(guess[m.Name], 1) ||
			ceiling != nil && !shaped(ceiling[m.Name], len(ceiling[c.Metric.Name]), 1) {
			return false
		}
	}
	for _, r := range c.Results {
		checkpoints, alongStream := len(c.Labels), []string(nil)
		if runs := r.Values(c.Metric); c.Points != nil && len(runs) > 0 {
			checkpoints, alongStream = min(checkpoints, len(runs[0])), []string{metric.Error.Name, LabelsAsked, PointsSeen}
		}
		if r.Name == "" || len(r.ByLabels) != len(c.Metrics) || len(r.ByPoints) != len(alongStream) ||
			slices.ContainsFunc(c.Metrics, func(m metric.Metric) bool { return !complete(r.Values(m), checkpoints) }) ||
			slices.ContainsFunc(alongStream, func(name string) bool { return !complete(r.ByPoints[name], len(c.Points)) }) {
			return false
		}
	}
	return slices.ContainsFunc(c.Metrics, func(m metric.Metric) bool { return m.Name == c.Metric.Name })
}
