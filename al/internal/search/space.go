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
		{View: kernel.Words, Weight: 1.8},
		{View: kernel.Phrases, Weight: 2.2},
		{View: kernel.Topics, Weight: 0.6},
		{View: kernel.Topics, Weight: 0.9, Length: 0.7},
		{View: kernel.MainTopics, Weight: 0.2},
		{View: kernel.MainTopics, Weight: 1, Length: 0.6},
		{View: kernel.BroadTopics, Weight: 0.15},
	}
)

const (
	stemWeight      = 1.6
	isolationWeight = 0.15 // its slope has prior mean 0: the labels say whether the hits are isolated
	// The share of its likeness to the nearest miss that a text's logit loses. That turns
	// the search from a cluster that has run dry to those that it has not tried.
	missPenalty = 0.2
	// Long documents share enough words, and topics only blur them: at a mean of so
	// many bytes, those have half their weight.
	longDocument = 400

	anchorRows = 2048 // from which the views are learnt
	// The views of a pool are kept up to this size. A larger one is screened.
	keptRows, keptTextBytes = 1 << 14, 16 << 20

	basisRows, screenBasisRows = 768, 256
	screenedColumns            = 64 // up to which the screen can afford more than a linear term
)

// The screen's terms, on standardised columns and on stems.
const (
	screenLinearWeight            = 1
	screenRBFWeight, screenLength = 6, 0.6
	screenStemWeight              = 2.5
)

// space is a way to compare a pool's rows.
type space struct {
	points func(rows []int) geometry.Points
	// The kernel's terms on ordinary columns, and on text and embeddings. Either may be nil.
	columns, text geometry.Kernel
	penalty       geometry.Kernel // for being like a miss; nil for none
	basis         int             // the most labels that a model rests on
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
		texts, anchors := encoded.TextsOf(pool.Inputs(nil)), encoded.Of(pool.Inputs(pool.First(anchorRows, nil)))
		mean, sd := pool.Moments()
		g, err := geometry.Learn(anchors, mean, sd, 2)
		if err != nil {
			return nil, fmt.Errorf("learning the pool's geometry: %w", err)
		}
		var stems []sparse.Vector
		bytes := 0
		if texts != nil {
			stems = stemVectors(texts)
		}
		for _, t := range texts {
			for _, document := range t.Documents {
				bytes += len(document)
			}
		}
		s := &spaces{full: fullSpace(g, pool, anchors, stems, float64(bytes)/float64(pool.Len()))}
		if pool.Len() <= keptRows && bytes <= keptTextBytes {
			s.full.points = s.full.points(index.UpTo(pool.Len())).Take
		} else {
			s.screen = screenSpace(pool, stems)
		}
		return s, nil
	})
}

func fullSpace(g *geometry.Geometry, pool *learner.Pool, anchors encoded.Rows, stems []sparse.Vector, meanBytes float64) space {
	s := space{text: g.Kernel(textTerms), basis: basisRows, trees: g.Table != nil}
	s.columns = times(g.Kernel(columnTerms), float64(g.Sources())) // a fit decides their share
	s.points = func(rows []int) geometry.Points {
		return withStems(g.Embed(encoded.Locate(pool.Inputs(nil), rows)), stems, rows)
	}
	if s.text == nil {
		return s
	}
	brevity := 1 / (1 + meanBytes*meanBytes/(longDocument*longDocument))
	for i, t := range s.text {
		if t.Source == geometry.TextSource && !t.View.Sparse() {
			s.text[i].Weight *= brevity
		}
	}
	if stems != nil {
		s.text = append(s.text, term(kernel.Words, 2*len(anchors.Texts), stemWeight, 0))
	}
	s.penalty = times(s.text, missPenalty*brevity)

	topics := s.text[slices.IndexFunc(s.text, func(t geometry.Term) bool { return t.View == kernel.MainTopics })].Block
	sample, views := g.Embed(encoded.Rows{Dense: anchors.Dense}, nil), s.points
	isolated := learnIsolation(sample.Dense[topics])
	s.text = append(s.text, term(kernel.Radius, len(sample.Dense), isolationWeight, 0))
	s.points = func(rows []int) geometry.Points {
		p := views(rows)
		p.Dense = append(p.Dense, isolated.of(p.Dense[topics]))
		return p
	}
	return s
}

// screenSpace needs no more of a row than its standardised columns and its stems. Topics
// would cost more than all the rest, so they are worked out only for the rows that pass.
func screenSpace(pool *learner.Pool, stems []sparse.Vector) *space {
	s := &space{basis: screenBasisRows}
	values, columns := encoded.WithoutTopics(pool.Inputs(nil))
	mean, sd := pool.Moments()
	mean, sd = index.Take(mean, columns), index.Take(sd, columns)
	vec.Affine(sd, sd, math.Sqrt(float64(len(columns))), 0)
	if len(columns) > 0 {
		s.columns = geometry.Kernel{term(kernel.Columns, 0, screenLinearWeight, 0)}
		if len(columns) <= screenedColumns {
			s.columns = append(s.columns, term(kernel.Columns, 0, screenRBFWeight, screenLength))
		}
	}
	if stems != nil {
		s.text = geometry.Kernel{term(kernel.Words, 0, screenStemWeight, 0)}
	}
	s.points = func(rows []int) geometry.Points {
		var block vec.Mat
		if block.Resize(0, len(rows)); len(columns) > 0 {
			vec.Gather(&block, values, rows, mean, sd)
		}
		return withStems(geometry.Points{Dense: []vec.Mat{block}}, stems, rows)
	}
	return s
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
