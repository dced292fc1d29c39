package stream

import (
	"fmt"
	"math/rand/v2"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/experiment"
)

// Plan describes repeated runs. The zero value is the recommended one.
type Plan struct {
	// Methods are the methods to compare; nil means [Newton] on a table and [Rule]
	// on a [Synthetic]. Each one's passive baseline is added if it is missing.
	Methods []Method
	// Class serves every method but Newton. Nil means stumps at 32 quantiles on a
	// table. On a Synthetic it means 257 even thresholds, or as many stump cuts for
	// each of several columns.
	Class Class
	// Labels is the budget, at which a run stops; 0 means none.
	Labels int
	// Repeats is the number of streams, which all methods share. 0 means 30, and the
	// limit is 10,000.
	Repeats int
	// TestShare is the part of a table that is held out, up to 20,000 rows; 0 means 0.3.
	TestShare float64
	// Seed fixes every result, on any number of cores.
	Seed uint64
}

// prepare checks the plan, fills in its defaults and opens the source.
func (p *Plan) prepare(src data.Source) (pop *population, err error) {
	if p.Labels < 0 {
		return nil, fmt.Errorf("the plan has Labels = %d: give a budget, or 0 for none", p.Labels)
	}
	if err := experiment.Settle(&p.Repeats, &p.TestShare); err != nil {
		return nil, err
	}
	if synthetic, ok := src.(interface{ population() (*population, error) }); ok {
		pop, err = synthetic.population()
	} else {
		pop, err = tablePopulation(src, p.TestShare)
	}
	if err != nil {
		return nil, err
	}
	if p.Class == nil {
		p.Class = pop.class
	}
	methods := make([]Method, max(1, len(p.Methods)))
	copy(methods, p.Methods)
	for i := range methods {
		if methods[i] == nil {
			methods[i] = pop.method
		}
	}
	p.Methods = methods
	return pop, nil
}

// seedOf returns the seed of a repeat. Plans with nearby seeds share no streams.
func (p *Plan) seedOf(repeat int) uint64 { return rand.NewPCG(p.Seed, uint64(repeat)).Uint64() }
