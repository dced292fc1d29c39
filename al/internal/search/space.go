package search

import (
	"fmt"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
	"github.com/querist-al/querist/al/learner"
)

// The kernels are fixed. A search has too few hits to learn their weights from.
var (
	columnTerms = kernel.Sum{
		{View: kernel.Columns, Weight: 0.6},
		{View: kernel.Columns, Weight: 1, Length: 1},
		{View: kernel.Columns, Weight: 1.6, Length: 0.5},
		{View: kernel.Whitened, Weight: 0.2},
		{View: kernel.Whitened, Weight: 1.2, Length: 1},
		{View: kernel.Whitened, Weight: 1.4, Length: 0.5},
		{View: kernel.Clusters, Weight: 1.1},
		{View: kernel.Graph, Weight: 1},
		{View: kernel.Radius, Weight: 0.25},
	}
	textTerms = kernel.Sum{
		{View: kernel.Words, Weight: 1.2},
		{View: kernel.Phrases, Weight: 1},
		{View: kernel.Topics, Weight: 0.3},
		{View: kernel.Topics, Weight: 0.35, Length: 0.7},
		{View: kernel.MainTopics, Weight: 0.11},
		{View: kernel.MainTopics, Weight: 0.25, Length: 0.6},
		{View: kernel.BroadTopics, Weight: 0.06},
	}
)

const (
	stemWeight = 0.9
	// Long documents share enough words, and topics only blur them: at a mean of so
	// many bytes, those have half their weight.
	longDocument = 400

	anchorRows = 2048
	// The views of a pool are kept up to this size. A larger one is screened.
	keptRows, keptTextBytes = 1 << 14, 16 << 20

	basisRows, screenBasisRows = 768, 256
	screenedColumns            = 64 // up to which the screen can afford more than a linear term
)

// space is a way to compare a pool's rows.
type space struct {
	points func(rows []int) geometry.Points
	// The kernel's terms on ordinary columns, and on text and embeddings. Either may be nil.
	columns, text geometry.Kernel
	basis         int // the most labels that a model rests on
	trees         bool
}

// spaces are what a search learns from a pool without labels.
type spaces struct {
	full   space
	screen *space // nil unless the pool is too large to score in full
}

func spacesOf(pool *learner.Pool) (*spaces, error) {
	type key struct{}
	return pooled.Derive(pool, key{}, func() (*spaces, error) {
		x := encoded.Of(pool.Inputs(nil))
		mean, sd := pool.Moments()
		g, err := geometry.Learn(encoded.Of(pool.Inputs(pool.First(anchorRows, nil))), mean, sd, 2)
		if err != nil {
			return nil, fmt.Errorf("learning the pool's geometry: %w", err)
		}
		var stems []sparse.Vector
		bytes := 0
		if x.Texts != nil {
			stems = stemVectors(x.Texts)
		}
		for _, t := range x.Texts {
			for _, document := range t.Documents {
				bytes += len(document)
			}
		}
		s := &spaces{full: fullSpace(g, x, stems, float64(bytes)/float64(pool.Len()))}
		if pool.Len() <= keptRows && bytes <= keptTextBytes {
			s.full.points = s.full.points(index.UpTo(pool.Len())).Take
		} else {
			s.screen = screenSpace(pool, x, stems)
		}
		return s, nil
	})
}

func fullSpace(g *geometry.Geometry, x encoded.Rows, stems []sparse.Vector, meanBytes float64) space {
	s := space{columns: g.Kernel(columnTerms), text: g.Kernel(textTerms), basis: basisRows, trees: g.Table != nil}
	for i := range s.columns {
		s.columns[i].Weight *= float64(g.Sources()) // a fit decides their share
	}
	for i, t := range s.text {
		if t.Source == 1 && !t.View.Sparse() {
			s.text[i].Weight /= 1 + meanBytes*meanBytes/(longDocument*longDocument)
		}
	}
	if stems != nil {
		s.text = append(s.text, term(kernel.Words, 2*len(x.Texts), stemWeight, 0))
	}
	s.points = func(rows []int) geometry.Points { return withStems(g.Embed(x, rows), stems, rows) }
	return s
}

// screenSpace needs no more of a row than its standardised inputs and its stems.
func screenSpace(pool *learner.Pool, x encoded.Rows, stems []sparse.Vector) *space {
	const columns, topics = 1, 2 // blocks; the first only tells how many points there are
	s, sd := &space{basis: screenBasisRows}, make([]float64, pool.Dim())
	mean, deviations := pool.Moments()
	inTopics := make([]bool, pool.Dim())
	for _, t := range x.Texts {
		copy(inTopics[t.Lo:], slices.Repeat([]bool{true}, t.Hi-t.Lo))
	}
	ordinary := slices.DeleteFunc(index.UpTo(pool.Dim()), func(j int) bool { return inTopics[j] })
	topical := index.Without(index.UpTo(pool.Dim()), ordinary)
	for j := range sd {
		if sd[j] = deviations[j] * math.Sqrt(float64(len(ordinary))); inTopics[j] {
			sd[j] = math.Sqrt(float64(len(x.Texts)))
		}
	}
	if len(ordinary) > 0 {
		s.columns = geometry.Kernel{term(kernel.Columns, columns, 1, 0)}
		if len(ordinary) <= screenedColumns {
			s.columns = append(s.columns, term(kernel.Columns, columns, 6, 0.6))
		}
	}
	if stems != nil {
		s.text = geometry.Kernel{term(kernel.Topics, topics, 0.6, 0), term(kernel.Words, 0, 2.5, 0)}
	}
	s.points = func(rows []int) geometry.Points {
		var all vec.Mat
		vec.Gather(&all, vec.Of(x.Dense), rows, mean, sd)
		return withStems(geometry.Points{Dense: []vec.Mat{all, someRows(all, ordinary), someRows(all, topical)}}, stems, rows)
	}
	return s
}

func someRows(block vec.Mat, rows []int) vec.Mat {
	if len(rows) == block.Rows() {
		return block
	}
	some := vec.New(len(rows), block.Cols())
	for i, row := range rows {
		copy(some.Row(i), block.Row(row))
	}
	return some
}

func term(view kernel.View, block int, weight, length float64) geometry.Term {
	return geometry.Term{Term: kernel.Term{View: view, Weight: weight, Length: length}, Block: block}
}

func withStems(p geometry.Points, stems []sparse.Vector, rows []int) geometry.Points {
	if stems != nil {
		p.Sparse = append(p.Sparse, index.Take(stems, rows))
	}
	return p
}
