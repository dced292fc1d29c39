package density

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/pca"
	"github.com/querist-al/querist/al/internal/vec"
)

const (
	maxCentres  = 2048
	searchRows  = 1 << 14
	searchPairs = 1 << 21
)

// Tracker works out the ratio that [Coverage] defines as a pool's labels arrive.
// It is safe for concurrent use.
//
// While α stays the same, each new label costs one pass over the pool. Three
// limits bound the rest. Above 2,048 labels, a fixed random half, quarter, … of
// them carry the kernels, and the others keep their own kernel as a floor. The
// search for α scores at most 16,384 rows and two million pairs of a row and a
// label. The axes of a pool with over two million cells come from a sample of its
// rows, and a pool with over 256 columns gets at most 64 axes.
type Tracker struct {
	settings      Coverage
	space         space
	axisVariances []float64 // before whitening
	pool          vec.Mat
	scored        vec.Mat // the points on which α is searched

	mu       sync.Mutex
	norms    []float64 // ‖u‖² at each pool row, from the first pass on
	centres  []int     // the rows whose kernels are in logSums, ascending
	variance float64
	logSums  []float64 // shared with results, so replaced and never changed
}

// Track returns a tracker for the rows of pool. A *mat.Dense is not copied, and
// must not change afterwards. It is an error if the pool is empty or holds a value
// that is not finite.
func (c Coverage) Track(pool mat.Matrix) (*Tracker, error) {
	c = c.filled()
	if err := c.check(); err != nil {
		return nil, err
	}
	x := view(pool)
	projection, err := pca.Fit(x.Dense(), pca.Settings{Standardise: !c.Raw, Share: c.Share, Whiten: true})
	if err != nil {
		if _, cause := sampleOf("pool", pool); cause != nil {
			return nil, cause
		}
		return nil, err
	}
	t := &Tracker{settings: c, space: spaceOf(projection), axisVariances: projection.Variances, pool: x}
	if c.Search {
		t.scored = t.space.points(x, index.Sample(x.Rows(), min(searchRows, 4*searchPairs/x.Cols()+1)))
	}
	return t, nil
}

// Ratio returns the ratio for the given labelled rows, which must be distinct.
// Earlier calls make it quicker, but the result depends on the set of rows alone:
// logs are rounded to about ten decimals, which hides the order of the sums.
func (t *Tracker) Ratio(labelled []int) (*PoolRatio, error) {
	rows, err := index.Labelled(labelled, t.pool.Rows())
	if err != nil {
		return nil, err
	}
	s := t.settings
	r := &PoolRatio{settings: s, labelled: rows, ratio: coverageRatio{
		Space: space{Columns: t.pool.Cols()}, Labelled: mixture{vec.New(0, t.space.dims()), s.Alpha},
		Power: s.Power, Min: s.Min, Max: s.Max,
	}}
	if len(rows) == 0 || r.Dims() == 0 {
		r.logSums = make([]float64, t.pool.Rows())
		return r, nil
	}
	centres := thin(rows)
	u := t.space.points(t.pool, centres)
	m := mixture{u.T(), s.Alpha}
	if s.Search {
		scored := columns(t.scored, 0, min(t.scored.Cols(), searchPairs/len(centres)))
		m.Variance = newLikelihood(sqDistances(u, scored), r.Dims()).best(1, -40, 24)
	}
	r.ratio.Space, r.ratio.Labelled, r.logSums = t.space, m, t.update(centres, m)
	if len(centres) < len(rows) {
		r.logSums = slices.Clone(r.logSums)
		own := math.Log(float64(len(centres)) / float64(len(rows)))
		for _, row := range rows {
			r.logSums[row] = max(r.logSums[row], own)
		}
	}
	r.normalise(t.axisVariances)
	return r, nil
}

// thin halves the rows until at most maxCentres are left. Each row tosses its own
// fixed coins, so that more labels only add centres until the next halving.
func thin(rows []int) []int {
	for coin := uint64(1); len(rows) > maxCentres; coin <<= 1 {
		kept := slices.DeleteFunc(slices.Clone(rows), func(row int) bool {
			return rand.NewPCG(uint64(row), 0).Uint64()&coin == 0
		})
		if len(kept) == 0 {
			return rows[:maxCentres]
		}
		rows = kept
	}
	return rows
}

// update returns the log kernel sums at every pool row for the mixture m, whose
// centres are the given rows. It builds on the last sums where it can.
func (t *Tracker) update(centres []int, m mixture) []float64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	added, grew := index.Added(centres, t.centres)
	var earlier []float64
	if m.Variance == t.variance && grew {
		if len(added) == 0 {
			return t.logSums
		}
		earlier, m.Centres = t.logSums, t.space.points(t.pool, added).T()
	}
	n := t.pool.Rows()
	kernels := t.anyKernels(m)
	if earlier != nil && len(added) == 1 && m.Variance >= leastExpanded {
		kernels = t.oneKernel(m)
	}
	sums := make([]float64, n)
	const chunk = 8 * vec.Block
	parallel.Chunks(n, chunk, func(lo, hi int) {
		for at := lo; at < hi; at += vec.Block {
			kernels(sums[at:min(at+vec.Block, hi)], at)
		}
		if earlier != nil {
			logAdd(sums[lo:hi], earlier[lo:hi])
		}
	})
	t.centres, t.variance, t.logSums = centres, m.Variance, sums
	return sums
}

// pass stores log kernel sums for the pool rows that start at lo.
type pass func(dst []float64, lo int)

// anyKernels projects the rows and sums m's kernels. The first such pass records their norms.
func (t *Tracker) anyKernels(m mixture) pass {
	first := t.norms == nil
	if first {
		t.norms = make([]float64, t.pool.Rows())
	}
	return func(dst []float64, lo int) {
		t.space.lend(t.pool.Range(lo, lo+len(dst)), func(u vec.Mat) {
			m.logSums(dst, u)
			if first {
				vec.AddColumnDots(t.norms[lo:lo+len(dst)], u, u)
			}
		})
	}
}

// leastExpanded is the least α at which oneKernel's cancellation stays well below what settle rounds away.
const leastExpanded = 1.0 / 1024

// oneKernel expands ‖u − c‖² as ‖u‖² − 2·u·c + ‖c‖² for m's only centre c. One more
// label then costs one dot product a row, with no projected copy of the pool to keep.
func (t *Tracker) oneKernel(m mixture) pass {
	c := vec.Clone(m.Centres)
	along, gamma, norm := space{t.space.Columns, t.space.Projection.Along(c.Row(0))}, m.gamma(), vec.Dot(c.Row(0), c.Row(0))
	return func(dst []float64, lo int) {
		along.lend(t.pool.Range(lo, lo+len(dst)), func(dots vec.Mat) { vec.Affine(dst, dots.Row(0), 2*gamma, -gamma*norm) })
		vec.Axpy(dst, -gamma, t.norms[lo:lo+len(dst)])
	}
}

// logAdd sets a[i] = ln(exp a[i] + exp b[i]).
func logAdd(a, b []float64) {
	scratch := vec.Borrow(3, len(a))
	defer scratch.Release()
	copy(scratch.Row(0), a)
	copy(scratch.Row(1), b)
	lesser := scratch.Row(2)
	vec.TopTwo(a, lesser, scratch.Range(0, 2))
	vec.Axpy(lesser, -1, a)
	vec.Exp(lesser, lesser, 1)
	vec.Affine(lesser, lesser, 1, 1)
	vec.Log(lesser, lesser)
	vec.Axpy(a, 1, lesser)
}
