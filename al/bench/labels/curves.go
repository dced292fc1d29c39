package main

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/report"
)

const mostRatio = 4.0

type (
	curve struct {
		labels []int
		values []float64
	}
	curves  map[string]curve             // by measure
	results map[string]map[string]curves // by method and table
)

// at returns the value at a checkpoint. A pool that ran out keeps its last.
func (c curve) at(checkpoint int) float64 { return c.values[min(checkpoint, len(c.values)-1)] }

// needed returns the labels at which the running best first reaches a target
// that it does reach, by linear interpolation.
func (c curve) needed(target float64) float64 {
	i := slices.IndexFunc(c.values, func(v float64) bool { return v <= target })
	if i == 0 {
		return float64(c.labels[0])
	}
	return float64(c.labels[i]) - float64(c.labels[i]-c.labels[i-1])*(target-c.values[i])/(slices.Min(c.values[:i])-c.values[i])
}

// ratio returns how many times more labels the peer needs than we do.
func (p protocol) ratio(ours, peer curve) float64 {
	var ratios []float64
	for _, budget := range p.budgets {
		end := slices.Index(ours.labels, budget) + 1
		if end == 0 {
			break
		}
		switch us, them := slices.Min(ours.values[:end]), slices.Min(peer.values[:min(end, len(peer.values))]); {
		case us < them:
			ratios = append(ratios, min(mostRatio, float64(budget)/ours.needed(them)))
		case us > them:
			ratios = append(ratios, max(1/mostRatio, peer.needed(us)/float64(budget)))
		default:
			ratios = append(ratios, 1)
		}
	}
	return stat.GeometricMean(ratios, nil)
}

// compare sets a method beside each peer that was run on all its tables.
func (p protocol) compare(method string, ours map[string]curves, peers results) string {
	tables, measures := slices.Sorted(maps.Keys(ours)), []string{errorRate, logLoss, rank}
	extras, remark := []string{"excess", "rare count"}, "its worst excess and rare count"
	if p.numeric {
		measures, extras, remark = []string{rmse}, []string{"least coverage", "most"}, "its coverage"
	}
	rivals := slices.DeleteFunc(slices.Sorted(maps.Keys(peers)), func(peer string) bool {
		return slices.ContainsFunc(tables, func(t string) bool { return peers[peer][t] == nil })
	})
	// summary returns one method's mean of each measure, and then our lowest ratio against some.
	summary := func(name string, tables []string, own map[string]curves, rivals ...string) []any {
		cells := append([]any{name}, slices.Repeat([]any{""}, 2*len(measures))...)
		for m, measure := range measures {
			var values []float64
			for _, t := range tables {
				if c, ok := own[t][measure]; ok {
					sum := 0.0
					for i := range ours[t][measure].labels {
						sum += c.at(i)
					}
					values = append(values, sum/float64(len(ours[t][measure].labels)))
				}
			}
			if values != nil {
				cells[1+m] = fmt.Sprintf("%.4f", stat.Mean(values, nil))
			}
			lowest := math.Inf(1)
			for _, peer := range rivals {
				if _, ok := peers[peer][tables[0]][measure]; ok {
					var ratios []float64
					for _, t := range tables {
						ratios = append(ratios, p.ratio(ours[t][measure], peers[peer][t][measure]))
					}
					lowest = min(lowest, stat.GeometricMean(ratios, nil))
					cells[1+len(measures)+m] = fmt.Sprintf("%.2f", lowest)
				}
			}
		}
		return cells
	}
	header := slices.Clone(measures)
	for _, measure := range measures {
		header = append(header, measure+" ratio")
	}
	each := report.Table{
		Caption: method + ", its lowest ratio against any peer, and " + remark + " from 100 labels on",
		Header:  slices.Concat([]string{"table"}, header, extras),
	}
	for _, t := range tables {
		cells := summary(t, []string{t}, ours, rivals...)
		if from := slices.Index(ours[t][excess].labels, 100); from >= 0 {
			farthest := slices.MaxFunc(ours[t][rareCount].values[from:], func(a, b float64) int { return cmp.Compare(max(a, 1/a), max(b, 1/b)) })
			cells = append(cells, fmt.Sprintf("%.3f", slices.Max(ours[t][excess].values[from:])), fmt.Sprintf("%.2f", farthest))
		}
		if from := slices.Index(ours[t][coverage].labels, 100); from >= 0 {
			shares := ours[t][coverage].values[from:]
			cells = append(cells, fmt.Sprintf("%.3f", slices.Min(shares)), fmt.Sprintf("%.3f", slices.Max(shares)))
		}
		each.AddRow(cells...)
	}
	overall := report.Table{Header: append([]string{"method"}, header...)}
	for _, peer := range rivals {
		overall.AddRow(summary(peer, tables, peers[peer], peer)...)
	}
	overall.AddRow(summary(method, tables, ours, rivals...)...)
	return each.String() + "\n" + overall.String()
}

var longHeader = []string{"dataset", "method", "labels", "metric", "value"}

func (r results) write(path string) error {
	records := [][]string{longHeader}
	for _, method := range slices.Sorted(maps.Keys(r)) {
		for _, t := range slices.Sorted(maps.Keys(r[method])) {
			for _, measure := range slices.Sorted(maps.Keys(r[method][t])) {
				c := r[method][t][measure]
				for i, labels := range c.labels {
					records = append(records, []string{t, method, strconv.Itoa(labels), measure, fmt.Sprintf("%.5f", c.values[i])})
				}
			}
		}
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(records); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
}

// readResults reads curves whose lines ascend, and have either one measure's
// name and value, or a column for each measure.
func readResults(path string) (results, error) {
	header, rows, err := data.Cells(path)
	if err != nil {
		return nil, err
	}
	if len(header) < 4 || !slices.Equal(header[:3], longHeader[:3]) {
		return nil, fmt.Errorf("%s has the columns %v, and curves have %v", path, header, longHeader)
	}
	r := results{}
	for n, row := range rows {
		t, method, names, values := row[0], row[1], header[3:], row[3:]
		if slices.Equal(header, longHeader) {
			names, values = row[3:4], row[4:]
		}
		if r[method] == nil {
			r[method] = map[string]curves{}
		}
		if r[method][t] == nil {
			r[method][t] = curves{}
		}
		for i, name := range names {
			labels, labelsErr := strconv.Atoi(row[2])
			value, valueErr := strconv.ParseFloat(values[i], 64)
			if err := cmp.Or(labelsErr, valueErr); err != nil {
				return nil, fmt.Errorf("%s, row %d: %w", path, n, err)
			}
			c := r[method][t][name]
			r[method][t][name] = curve{append(c.labels, labels), append(c.values, value)}
		}
	}
	return r, nil
}
