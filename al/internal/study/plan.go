package study

import (
	"reflect"
	"slices"

	"github.com/querist-al/querist/al/internal/experiment"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/metric"
	"github.com/querist-al/querist/al/split"
	"github.com/querist-al/querist/al/strategy"
)

// Plan is al.Plan with its defaults filled in, and an arm for each method.
type Plan struct {
	Arms                         []Arm
	Metric                       metric.Metric
	OtherMetrics                 []metric.Metric
	Split                        split.Splitter
	TestShare                    float64
	SeeTestInputs, NoCeiling     bool
	Labels, Repeats, Start, Rows int
	Seed                         uint64
}

// metrics returns all that the plan measures, each name once, starting with the usual ones.
func (p Plan) metrics(all ...metric.Metric) ([]metric.Metric, error) {
	for _, m := range append(slices.Clone(p.OtherMetrics), p.Metric) {
		i := slices.IndexFunc(all, func(other metric.Metric) bool { return other.Name == m.Name })
		switch err := experiment.CheckMetric(m); {
		case i >= 0 && experiment.IsBest(m):
		case err != nil:
			return nil, err
		case i >= 0:
			all[i] = m
		default:
			all = append(all, m)
		}
	}
	return all, nil
}

// ceiling returns how many labels the ceiling is fitted to, and in how many repeats.
// From a few hundred labels on, one fit of the default learner costs about as much as a
// whole repeat of the default plan, so this keeps it to about a tenth of the work. A small table
// gets more repeats, since few test rows make each a rough guide.
func (p Plan) ceiling(poolRows int) (labels, repeats int) {
	if p.NoCeiling {
		return 0, 0
	}
	const costly, most, steady = 600, 5000, 2000
	affordable := p.Repeats * min(p.Labels, poolRows) / min(poolRows, costly)
	wanted := min(p.Repeats/4, 1+steady/poolRows)
	return min(poolRows, max(most, p.Labels)), min(p.Repeats, max(1, affordable, wanted))
}

// The steps of [checkpoints]: about 8% apart, and 2% in a search, where they cost no fit.
const modelSteps, searchSteps = 12, 50

// checkpoints returns the numbers of labels at which runs are scored: each up
// to 2·steps, then in steps of about 1/steps of the number, and the budget itself.
func checkpoints(budget, steps int) []int {
	var at []int
	for n := 1; n < budget; n += max(1, n/steps) {
		at = append(at, n)
	}
	return append(at, budget)
}

// Arm is one curve of a comparison: a method and the conditions it runs under.
type Arm struct {
	loop.Method
	loop.Conditions
	Remark   string // follows the method's name, where conditions differ between arms
	baseline int    // the arm with the same learner and random labels, or −1 if this is one
}

// Labelled returns an arm's loop once it has the answers for some rows of a job.
func (a Arm) Labelled(job *loop.Simulation, rows []int) *loop.Loop {
	labels := make(map[int]float64, len(rows))
	for _, row := range rows {
		labels[row] = job.Answer(row, a.Noise)
	}
	return loop.New(a.Method, job.Pool, len(job.Classes), labels, nil)
}

// withBaselines links each arm to its random baseline, adding those that are missing.
func withBaselines(arms []Arm) []Arm {
	settings := func(a Arm) any {
		if v := reflect.Indirect(reflect.ValueOf(a.LearnerOrDefault())); v.IsValid() {
			return v.Interface()
		}
		return nil
	}
	for i := 0; i < len(arms); i++ {
		a := arms[i]
		if arms[i].baseline = -1; a.Passive() {
			continue
		}
		at := slices.IndexFunc(arms, func(b Arm) bool {
			return b.Passive() && b.Noise == a.Noise && reflect.DeepEqual(settings(a), settings(b))
		})
		if at < 0 {
			at = len(arms)
			arms = append(arms, Arm{Method: loop.Method{Learner: a.Learner, Strategy: strategy.Random{}}, Conditions: a.Conditions})
			if slices.ContainsFunc(arms, func(b Arm) bool { return b.Noise != a.Noise }) {
				arms[at].Remark = a.Remark
			}
		}
		arms[i].baseline = at
	}
	return arms
}
