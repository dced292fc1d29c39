package main

import (
	"cmp"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/bench/internal/suite"
)

// protocol is how a table is split, labelled and scored.
type protocol struct {
	checkpoints []int
	budgets     []int   // at which the ratio is taken
	batch       int     // the rows in a round, and four times as many from largeFrom labels on
	largeFrom   int     // 0 for never
	pool        int     // the most rows in the pool; 0 is no limit
	mostShare   float64 // of the pool that is labelled; 0 labels all, and then keeps the last scores
	peers       string
	numeric     bool

	repeats, first int
	seed           uint64
}

var protocols = map[string]protocol{
	"clean": {
		checkpoints: []int{5, 10, 15, 20, 30, 40, 50, 75, 100}, budgets: []int{20, 30, 50, 100},
		batch: 1, pool: 1000, peers: "al/bench/peers/peer_curves.csv",
	},
	"everyday": {
		checkpoints: []int{10, 20, 30, 50, 70, 100, 140, 200, 300, 400}, budgets: []int{30, 50, 100, 200, 400},
		batch: 5, largeFrom: 100, mostShare: 0.5, peers: "al/bench/peers/suite_curves.csv",
	},
	"numbers": {
		checkpoints: []int{10, 20, 30, 50, 70, 100, 140, 200, 300, 400}, budgets: []int{30, 50, 100, 200, 400},
		batch: 5, largeFrom: 100, mostShare: 0.5, peers: "al/bench/peers/number_curves.csv", numeric: true,
	},
	"large": { // the whole pool, so that every method has the same labels
		checkpoints: []int{2000}, budgets: []int{2000},
		batch: 2000, pool: 2000, mostShare: 1, peers: "al/bench/peers/large_curves.csv",
	},
}

// split orders n rows by the SHA-256 of "repeat:row". The first 30% are the
// test set, and the pool follows.
func (p protocol) split(n, repeat int) (test, pool []int) {
	order := suite.Order(n, repeat)
	test, pool = order[:3*n/10], order[3*n/10:]
	return test, pool[:min(len(pool), cmp.Or(p.pool, n))]
}

// mean returns the mean of the repeats' curves.
func mean(repeats []curves) curves {
	means := curves{}
	for name, c := range repeats[0] {
		sums := make([]float64, len(c.values))
		for _, repeat := range repeats {
			floats.Add(sums, repeat[name].values)
		}
		for i, sum := range sums { // rounded as the peers' curves are, so that ties are ties
			sums[i] = scalar.Round(sum/float64(len(repeats)), 5)
		}
		means[name] = curve{c.labels, sums}
	}
	return means
}

// campaign labels one split. A checkpoint may fall inside a batch.
func (p protocol) campaign(t table, method al.Method, repeat int) (curves, error) {
	folder, err := os.MkdirTemp("", "labels")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	testRows, poolRows := p.split(len(t.rows), repeat)
	kind, score := al.Classes(t.classes...), t.score
	if p.numeric {
		kind, score = al.Numbers(), t.scoreNumbers
	}
	job, test := al.NewCampaign(filepath.Join(folder, "pool.labels"), t.source(poolRows), kind, al.Using(method), al.Seed(p.seed)), t.source(testRows)
	var batch al.Batch
	labels, c := 0, curves{}
	for _, checkpoint := range p.checkpoints {
		if !p.affords(checkpoint, len(poolRows)) {
			break
		}
		for ; labels < min(checkpoint, len(poolRows)); labels++ {
			if len(batch.Rows) == 0 {
				if batch, err = job.Suggest(p.round(labels)); err != nil {
					return nil, err
				}
			}
			if err := job.Label(batch.Rows[0], t.labels[poolRows[batch.Rows[0]]]); err != nil {
				return nil, err
			}
			batch.Rows = batch.Rows[1:]
		}
		predictions, err := job.Predict(test)
		if err != nil {
			return nil, err
		}
		scores, err := score(predictions, testRows)
		if err != nil {
			return nil, err
		}
		for name, value := range scores {
			c[name] = curve{append(c[name].labels, checkpoint), append(c[name].values, value)}
		}
	}
	return c, nil
}

func (p protocol) affords(labels, poolRows int) bool {
	return p.mostShare == 0 || float64(labels) <= p.mostShare*float64(poolRows)
}

func (p protocol) round(labels int) int {
	if p.largeFrom > 0 && labels >= p.largeFrom {
		return 4 * p.batch
	}
	return p.batch
}
