package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/bench/internal/suite"
	"github.com/querist-al/querist/al/data"
)

const sought = "yes"

var percents = []int{50, 80, 90}

type protocol struct {
	method  al.Method
	repeats int
	cold    bool
	recall  float64 // at which to await the advice to stop; 0 ends a search at the last of the percents
}

// outcome is one search.
type outcome struct {
	total   int
	foundAt []int
	read    float64   // the share of the rows
	factors []float64 // by which the estimate of the rows left was out, at each doubling of the labels
}

func (o outcome) recall() float64 { return float64(len(o.foundAt)) / float64(o.total) }

// spent returns the labels that it took to find so many per cent, or 0 if it has not.
func (o outcome) spent(percent int) int {
	if wanted := (o.total*percent + 99) / 100; wanted <= len(o.foundAt) {
		return o.foundAt[wanted-1]
	}
	return 0
}

// round returns the size of the next batch. Waiting for the advice takes too many labels for small ones.
func (p protocol) round(labels int) int {
	switch {
	case labels < 100:
		return 5
	case p.recall > 0:
		return max(20, labels/10)
	}
	return 20
}

func (p protocol) search(path string, repeat int) (o outcome, err error) {
	header, rows, err := data.Cells(path)
	if err != nil {
		return o, err
	}
	last, hits := len(header)-1, make([]bool, len(rows))
	for i, row := range rows {
		if hits[i] = len(row) > last && row[last] == sought; hits[i] {
			o.total++
		}
		rows[i] = row[:min(last, len(row))]
	}
	if o.total == 0 || o.total == len(rows) {
		return o, fmt.Errorf("%s needs rows with %q in the last column, and rows without", path, sought)
	}
	folder, err := os.MkdirTemp("", "search")
	if err != nil {
		return o, err
	}
	defer os.RemoveAll(folder)
	job := al.NewCampaign(filepath.Join(folder, "pool.labels"), data.Records(header[:last], rows),
		al.Classes("no", sought), al.Find(sought), al.Using(p.method), al.Recall(p.recall), al.Seed(uint64(repeat)))
	var batch al.Batch
	if !p.cold {
		order := suite.Order(len(rows), repeat)
		for _, hit := range []bool{true, false} {
			batch.Rows = append(batch.Rows, order[slices.IndexFunc(order, func(row int) bool { return hits[row] == hit })])
		}
	}
	for labels, look := 0, 50; ; {
		for _, row := range batch.Rows {
			class := "no"
			if labels++; hits[row] {
				class, o.foundAt = sought, append(o.foundAt, labels)
			}
			if err := job.Label(row, class); err != nil {
				return o, err
			}
		}
		o.read = float64(labels) / float64(len(rows))
		done := o.spent(slices.Max(percents)) > 0
		if p.recall > 0 {
			status, err := job.Status()
			if err != nil {
				return o, err
			}
			if done = status.Stop; labels >= look && status.Search.Found >= 5 {
				look, o.factors = 2*labels, append(o.factors, (1+status.Search.Left)/float64(1+o.total-len(o.foundAt)))
			}
		}
		if done {
			return o, nil
		}
		if batch, err = job.Suggest(p.round(labels)); err != nil {
			return o, err
		}
	}
}
