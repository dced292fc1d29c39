package stream_test

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/stream"
)

func ExampleNewERM() {
	learner, err := stream.NewERM(stream.Thresholds(stream.Grid(0, 1, 100)), stream.Rule{})
	if err != nil {
		log.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		x := []float64{rng.Float64()}
		if _, err := learner.Observe(x, func() bool { return x[0] >= 0.37 }); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(learner)
	// Output:
	// ERM
	//
	// It has seen 10000 points and asked for 253 labels (2.5%). Its model is x[0] ≥ 0.37.
}

func ExampleListed() {
	radius := func(x []float64) float64 { return math.Hypot(x[0]-0.5, x[1]-0.5) }
	discs := stream.Listed(50, 2, func(h int, x []float64) bool { return radius(x) <= float64(h)/100 })
	source := stream.Synthetic{
		Columns: 2,
		Margin:  func(x []float64) float64 { return 0.3 - radius(x) },
		Noise:   stream.Flips(0.1),
	}
	run, err := stream.Trace(source, stream.Rule{}, stream.Plan{Class: discs})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(run)
	// Output:
	// ERM
	//
	// It has seen 10000 points and asked for 272 labels (2.7%). Its model is hypothesis 30. Its test error is 10.0%.
}

func ExampleCompare() {
	c, err := stream.Compare(stream.Synthetic{Rows: 5000, Noise: stream.Flips(0.1)}, stream.Plan{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Verdict())
	// Output:
	// ERM reached the same error as All labels, 10.1%, with 431 fewer labels (269 against 700; 95% interval 400 to 462 fewer).
}

func ExampleFeed() {
	table, err := data.WDBC().Load()
	if err != nil {
		log.Fatal(err)
	}
	learner, err := stream.NewLinear(stream.Newton{}, 0)
	if err != nil {
		log.Fatal(err)
	}
	err = stream.Feed(stream.Limit(learner, 40), table, 0, func(row int) bool {
		class, _ := table.Class(row) // or ask a person
		return class == 1
	})
	fmt.Println(learner.Tally().Queried, err)
	// Output: 40 <nil>
}
