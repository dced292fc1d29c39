// Package strategy chooses which pool rows to ask about.
//
// A [Strategy] is a plain struct of settings whose zero value is the recommended
// one. It sees a [Query]: the inputs, the labels given so far and the model
// fitted to them, and never the labels still hidden. Rows are always named by
// their number in the pool, never by a position among those that remain.
// Exact ties go by pool order, which the seed fixes.
//
// [Random] is the baseline, and [Information] the default. The others ask:
//
//   - where the model is unsure: [Margin], [Entropy], [LeastConfidence];
//   - where plausible models disagree: [Committee], [BALD], [EPIG];
//   - where a label would change most: [ModelChange], [ErrorReduction];
//   - where labels are scarce: [CoreSet], [TypiClust], [DensityRatio];
//   - by both uncertainty and position: [InformationDensity], [BADGE].
//
// For a numeric target, [VarianceReduction] is the default, [Variance], [Committee]
// and [Greedy] are others, and [Improvement] searches for extreme values. [Random],
// [CoreSet] and [TypiClust] read no label, and so serve either kind.
//
// [WarmStart] and [Subpool] wrap any of them. [Query.Highest] makes a strategy of
// a score of your own, and package altest checks it.
package strategy

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"

	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/learner"
)

// Strategy chooses the next rows to label.
type Strategy interface {
	// Select returns min(k, len(q.Candidates)) distinct candidates, most wanted
	// first. It must work with no labels, must not modify q, and must give the
	// same rows whenever it is given the same query.
	Select(q Query, k int) ([]int, error)
}

// Passive is a strategy that draws rows at random, as [Random] does. A comparison
// takes it for its learner's baseline, and asks it for all its rows at once.
type Passive interface {
	Strategy
	// Passive does nothing; it marks the strategy.
	Passive()
}

// Query is all that a strategy may know. Make one with [NewQuery].
type Query struct {
	learner.Sample
	// Candidates are the rows that may be asked about, in ascending order.
	Candidates []int
	// Learner is the learner in use, for strategies that fit models of their own.
	Learner learner.Learner
	// Model returns Learner's model of the sample. The first call fits it.
	Model func() (learner.Model, error)
	// NumberModel takes its place if the sample is Numeric. The other then returns an error.
	NumberModel func() (learner.NumberModel, error)
}

// NewQuery returns the query for choosing among the candidates, which must be
// unlabelled rows of the sample's pool in ascending order.
func NewQuery(l learner.Learner, s learner.Sample, candidates []int) Query {
	return Query{
		Sample: s, Candidates: candidates, Learner: l,
		Model:       sync.OnceValues(func() (learner.Model, error) { return fit(l, s) }),
		NumberModel: sync.OnceValues(func() (learner.NumberModel, error) { return fitNumbers(l, s) }),
	}
}

func fit(l learner.Learner, s learner.Sample) (learner.Model, error) {
	if s.Numeric {
		return nil, errors.New("the strategy needs classes, and these labels are numbers; leave it out for the default, or use one such as strategy.Variance")
	}
	return l.Fit(s)
}

func fitNumbers(l learner.Learner, s learner.Sample) (learner.NumberModel, error) {
	switch r, ok := l.(learner.Regressor); {
	case !s.Numeric:
		return nil, errors.New("the strategy needs numbers, and these labels are classes; leave it out for the default, or name a column of numbers with data.Target")
	case !ok:
		return nil, errors.New("the learner predicts classes, and these labels are numbers; use a learner.Regressor, such as learner.GP, Ridge, Forest or RBA")
	default:
		return r.FitNumbers(s)
	}
}

// Rand returns a new generator whose state is fixed by the pool's seed and the
// number of labels, so that a resumed run draws what an unbroken one would.
func (q Query) Rand() *rand.Rand {
	return rand.New(rand.NewPCG(q.Pool.Seed(), uint64(len(q.Rows))))
}

// named returns a strategy's name, with those of its settings that are not zero.
func named(base string, settings any) string {
	var set []string
	for field, value := range reflect.ValueOf(settings).Fields() {
		if !value.IsZero() {
			set = append(set, fmt.Sprint(strings.ToLower(field.Name), " ", value))
		}
	}
	return name.With(base, set...)
}
