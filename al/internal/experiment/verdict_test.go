package experiment

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/metric"
)

// decay returns noisy runs of the error speed/labels.
func decay(rng *rand.Rand, x []float64, speed, noise float64) stats.Runs {
	runs := make(stats.Runs, 30)
	for r := range runs {
		for _, n := range x {
			runs[r] = append(runs[r], speed/n+noise*rng.NormFloat64())
		}
	}
	return runs
}

func TestVerdict(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	x := []float64{5, 10, 20, 30, 40}
	fast, slow := decay(rng, x, 1, 0), decay(rng, x, 2, 0)
	if c := stats.Contrasted(x, fast, slow); c.Saved.Mean != 20 || !strings.Contains(inWords(c, metric.Error, "A", "B"), "20 fewer labels") {
		t.Errorf("twice as fast: %+v: %s", c, inWords(c, metric.Error, "A", "B"))
	}
	if c := stats.Contrasted(x, slow, fast); c.Saved.Mean != -20 || !strings.Contains(inWords(c, metric.Error, "A", "B"), "20 more labels") {
		t.Errorf("half as fast: %+v: %s", c, inWords(c, metric.Error, "A", "B"))
	}
	claims := 0
	for range 200 {
		c := stats.Contrasted(x, decay(rng, x, 1, 0.02), decay(rng, x, 1, 0.02))
		if !strings.Contains(inWords(c, metric.Error, "A", "B"), "no clear difference") {
			claims++
		}
	}
	if claims > 18 {
		t.Errorf("told equal methods apart %d times in 200; about 10 are expected", claims)
	}
}
