package main

import (
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/split"
)

// checkpoints are the numbers of labels at which a run asks for advice.
var checkpoints = []int{60, 70, 80, 90, 100, 120, 140, 170, 200, 250, 300, 400, 500, 700, 1000}

type protocol struct {
	method  al.Method
	first   uint64 // seed
	repeats int
	most    int // labels at a checkpoint
}

// run is what came of labelling one pool.
type run struct {
	stop int     // the labels at the first advice to stop, or 0 if there was none
	gain float64 // in balanced error after it, the larger of those by doubling and by tripling
	// The checks from 100 labels on, and those of them that found no signal.
	checks, noSignal int
}

// campaign is one whose answers are known.
type campaign struct {
	*al.Campaign
	pool   *data.Table
	test   data.Source
	labels int
}

func (p protocol) simulate(t table, seed uint64) (r run, err error) {
	rng := rand.New(rand.NewPCG(seed, 0))
	whole, err := t.source(rng).Load()
	if err != nil {
		return r, err
	}
	var c campaign
	if c.pool, c.test, err = (split.Random{}).Split(whole, t.testShare, rng); err != nil {
		return r, err
	}
	folder, err := os.MkdirTemp("", "stop")
	if err != nil {
		return r, err
	}
	defer os.RemoveAll(folder)
	c.Campaign = al.NewCampaign(filepath.Join(folder, "pool.labels"), data.With(c.pool, data.HideLabels()), al.Classes(whole.Classes()...), al.Using(p.method), al.Seed(seed))
	for _, n := range checkpoints {
		if n > p.most {
			break
		}
		if err := c.labelUpTo(n); err != nil {
			return r, err
		}
		status, err := c.Status()
		if err != nil {
			return r, err
		}
		if n >= 100 {
			r.checks++
		}
		switch status.Advice {
		case al.NoSignal:
			r.noSignal++
		case al.Finished:
			return r, nil
		case al.Settled:
			r.stop = n
			r.gain, err = c.gain()
			return r, err
		}
	}
	return r, nil
}

// labelUpTo answers suggestions, in batches that grow with the labels.
func (c *campaign) labelUpTo(n int) error {
	for n = min(n, c.pool.Len()); c.labels < n; {
		batch, err := c.Suggest(min(n-c.labels, max(5, c.labels/5)))
		if err != nil {
			return err
		}
		for _, row := range batch.Rows {
			if err := c.Label(row, c.pool.Label(row)); err != nil {
				return err
			}
			c.labels++
		}
	}
	return nil
}

// gain returns the most that twice or three times the labels add to the balanced accuracy.
func (c *campaign) gain() (float64, error) {
	var accuracy [3]float64
	labels := c.labels
	for i := range accuracy {
		if err := c.labelUpTo((i + 1) * labels); err != nil {
			return 0, err
		}
		predictions, err := c.Predict(c.test)
		if err != nil {
			return 0, err
		}
		e, err := al.Evaluate(predictions, c.test)
		if err != nil {
			return 0, err
		}
		accuracy[i] = e.BalancedAccuracy.Mean
	}
	return max(accuracy[1], accuracy[2]) - accuracy[0], nil
}
