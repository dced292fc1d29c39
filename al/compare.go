package al

import (
	"cmp"
	"context"
	"fmt"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/experiment"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/study"
)

// Comparison is the outcome of [Compare]: for each method, a [Result] with every
// metric at each of the numbers of Labels, in each repeat. Its intervals are 95%
// intervals over the repeats: they cover the luck of the split, and not that of the table.
//
//	Curves(m), Differences(m)     mean learning curves, and those less their baselines
//	Final(), Savings()            tables of the scores at the end, and of the labels saved
//	Verdict(), Recommendation()   sentences, by its Metric
//	LabelsSaved(name)             one method's saving, with its interval
//	LabelsFor(targets...)         a table of the labels needed for levels of that metric
//	LabelsNeeded(name, target)    one of them, with its interval
//	By(m)                         the comparison as another metric judges it
//	Result(name), Repeats()       one method's part; how many repeats finished
//	Save(path), Export(path)      all of it as JSON; the mean curves as CSV
//
// Differences are paired by split, with t intervals. For the labels saved, take the worse of the
// two final means, and subtract the labels from which each mean curve stays at least that good;
// the interval is a bootstrap over the repeats. The ceiling is fitted to a sample of a large pool, and only
// in the first few repeats, so it is rough, and well-chosen labels can beat it.
type Comparison = experiment.Comparison

// Result is one method's part of a comparison. It has a Name, that of its Baseline,
// and Values(m): a metric by repeat and checkpoint, or nil if it was not measured.
type Result = experiment.Result

// LoadComparison opens a comparison that its Save wrote, in this version of
// Querist or an earlier one.
func LoadComparison(path string) (*Comparison, error) { return experiment.Load(path) }

// Compare simulates labelling a table whose labels are known. Each repeat
// splits the labelled rows into a pool and a test set, and learns their encoding
// from the pool. Every method then starts with no labels on that same pool, learns
// a class only by asking for it, and is scored on the test set as its labels grow.
//
// What the plan leaves open is fitted to the table: a rare class is judged by balanced
// error, and rows that share an ID stay together. It is an error if a column gives
// the label away, unless [data.Trust] vouches for it.
//
// Repeats run on all cores. A notebook shows their progress, and an interrupt
// there returns the repeats that have finished.
func Compare(src data.Source, plan Plan) (*Comparison, error) {
	return CompareContext(context.Background(), src, plan)
}

// CompareContext is like [Compare], but stops when ctx is done and returns the
// repeats that have finished. It is an error if none has.
func CompareContext(ctx context.Context, src data.Source, plan Plan) (*Comparison, error) {
	named := len(plan.Methods) > 0
	plan, err := plan.withDefaults()
	if err != nil {
		return nil, err
	}
	table, err := load(src)
	if err != nil {
		return nil, err
	}
	if table.NumericTarget() && !named {
		plan.Methods = numberMethods()
	}
	return plan.run(ctx, table, plan.arms(""))
}

// CompareBatches is like [Compare] for one method at several batch sizes. The
// method is the plan's first, or the default. No sizes means 1, 5 and 10.
func CompareBatches(src data.Source, plan Plan, sizes ...int) (*Comparison, error) {
	if len(sizes) == 0 {
		sizes = []int{1, 5, 10}
	}
	return compareVariants(src, plan, sizes, func(p *Plan, size int) string {
		p.Batch = cmp.Or(size, 1)
		return fmt.Sprintf(", batches of %d", p.Batch)
	})
}

// CompareNoise is like [Compare] for one method at several shares of wrong
// answers. The method is the plan's first, or the default. No shares means 0,
// 0.1 and 0.2.
func CompareNoise(src data.Source, plan Plan, shares ...float64) (*Comparison, error) {
	if len(shares) == 0 {
		shares = []float64{0, 0.1, 0.2}
	}
	return compareVariants(src, plan, shares, func(p *Plan, share float64) string {
		p.Noise = share
		return ", " + name.GivenPercent(share) + " wrong"
	})
}

// compareVariants compares the plan's first method under each value of one
// setting. set applies a value and returns the words for it.
func compareVariants[T any](src data.Source, plan Plan, values []T, set func(*Plan, T) string) (*Comparison, error) {
	plan, err := plan.withDefaults()
	if err != nil {
		return nil, err
	}
	plan.Methods = plan.Methods[:1]
	var arms []study.Arm
	for _, value := range values {
		variant := plan
		remark := set(&variant, value)
		if variant, err = variant.withDefaults(); err != nil {
			return nil, err
		}
		arms = append(arms, variant.arms(remark)...)
	}
	table, err := load(src)
	if err != nil {
		return nil, err
	}
	return plan.run(context.Background(), table, arms)
}
