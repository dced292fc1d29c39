package strategy

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/querist-al/querist/al/internal/response"
	"github.com/querist-al/querist/al/internal/top"
	"github.com/querist-al/querist/al/learner"
)

// Improvement searches for the largest or smallest values of a numeric target, by
// expected improvement (Jones, Schonlau and Welch, 1998). For a row whose value is
// normal with mean m and deviation s, and the best b so far, that is
//
//	s·(u·Φ(u) + φ(u)),  u = (m − b)/s.
//
// With a [learner.LatentNumberModel], these are of the model's function, without the
// noise, and b is its best mean at a labelled row. Each query of a batch then counts as
// labelled with its mean. Any other model gives m and s by its intervals, and the k top
// scores are the batch. Until five rows have labels that differ, it explores as the
// learner's default strategy does. It scores every candidate.
type Improvement struct {
	Smallest bool // seek the smallest values, and not the largest
}

// Seeker is a strategy that searches for extreme numbers, as [Improvement] does. A
// campaign, a trace and a comparison then report the best value so far.
type Seeker interface {
	Strategy
	// Direction returns 1 if it seeks the largest values, and −1 for the smallest.
	Direction() float64
}

// Direction implements [Seeker].
func (s Improvement) Direction() float64 {
	if s.Smallest {
		return -1
	}
	return 1
}

const (
	exploringLabels = 5
	leadingRows     = 256 // among which a batch is chosen
)

func (s Improvement) String() string {
	if s.Smallest {
		return "expected improvement (smallest)"
	}
	return "expected improvement"
}

// Select implements [Strategy].
func (s Improvement) Select(q Query, k int) ([]int, error) {
	model, err := q.NumberModel()
	if k = min(k, len(q.Candidates)); k <= 0 || err != nil {
		return nil, err
	}
	if len(q.Values) < exploringLabels || slices.Min(q.Values) == slices.Max(q.Values) {
		return ForNumbers(model).Select(q, k)
	}
	sign, leaders := s.Direction(), top.New(leadingRows)
	for i, row := range q.Rows {
		leaders.Offer(top.Entry{Score: sign * q.Values[i], Rank: q.Pool.Rank(row), Row: row})
	}
	if m, ok := model.(learner.LatentNumberModel); ok {
		return q.improving(m, k, sign, floats.Max(signedMeans(m.Posterior(q.Pool, leaders.Rows()), sign)))
	}
	best := max(sign*slices.Min(q.Values), sign*slices.Max(q.Values))
	return q.HighestByEstimate(k, func(_ int, mean, lower, upper float64) float64 {
		return logImprovement(sign*mean-best, (upper-lower)/(2*response.Z))
	})
}

// ForNumbers returns the default strategy for a model of a numeric target:
// [VarianceReduction] if it has a posterior, and otherwise [Greedy].
func ForNumbers(model learner.NumberModel) Strategy {
	if _, ok := model.(learner.LatentNumberModel); ok {
		return VarianceReduction{}
	}
	return Greedy{}
}

func signedMeans(post learner.Posterior, sign float64) []float64 {
	means := slices.Clone(post.Mean.RawRowView(0))
	floats.Scale(sign, means)
	return means
}

// improving returns a batch from among the candidates that promise most on their own.
func (q Query) improving(m learner.LatentNumberModel, k int, sign, best float64) ([]int, error) {
	leaders, err := q.rank(max(leadingRows, 3*k), nil, func() blockScorer {
		return func(scores []float64, rows []int) error {
			post := m.Posterior(q.Pool, rows)
			for i, mean := range signedMeans(post, sign) {
				scores[i] = logImprovement(mean-best, math.Sqrt(post.Variance.At(0, i)))
			}
			return nil
		}
	})
	if err != nil {
		return nil, err
	}
	return q.dealOut(k, leadingRows, func(int) []int { return leaders }, false, func(rows []int, _ []float64) selector {
		post := m.Posterior(q.Pool, rows)
		return &improver{newBelief(post), signedMeans(post, sign), best}
	}), nil
}

// improver chooses by expected improvement.
type improver struct {
	belief
	means  []float64
	record float64
}

func (p *improver) best() int {
	scores := make([]float64, len(p.means))
	for i, mean := range p.means {
		scores[i] = logImprovement(mean-p.record, math.Sqrt(p.variance(i)))
	}
	i := takeBest(scores, p.taken)
	p.record = max(p.record, p.means[i])
	return i
}

// logImprovement returns the log of the expected improvement, which still ranks rows
// where that itself would round to 0.
func logImprovement(lead, sd float64) float64 {
	const tail = -8 // below which the first two terms of the series serve
	sd = max(sd, 1e-9*math.Abs(lead), math.SmallestNonzeroFloat64)
	u := lead / sd
	if u < tail {
		return math.Log(sd) + distuv.UnitNormal.LogProb(u) - math.Log(u*u+3)
	}
	return math.Log(sd) + math.Log(u*distuv.UnitNormal.CDF(u)+distuv.UnitNormal.Prob(u))
}
