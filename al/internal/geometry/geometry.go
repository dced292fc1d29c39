// Package geometry learns the views of package kernel from unlabelled rows, and
// evaluates kernels on them. As in package vec, a block has a column for each
// row of the table.
package geometry

import (
	"math"
	"slices"
	"sync"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

// Geometry maps rows to their views. It does not change once it is learnt. Its
// fields, and theirs, are part of the model file's format.
type Geometry struct {
	Width  int       // of the matrix
	Table  *table    // nil if there are no ordinary columns
	Topics []*topics // of all the text, if there is any, and then of each embedding
	Texts  []float64 // each text column's share of a kernel on words
}

// tableBlocks is the number of blocks in [Points] before those of topics.
const tableBlocks = int(kernel.Radius) + 1

// embeddingWeight makes up for the terms on words, which an embedding lacks.
const embeddingWeight = 1.5

// Learn returns the geometry of the rows of x, which must come in random order.
// Their pool has the given column moments, and about that many classes.
func Learn(x encoded.Rows, mean, sd []float64, classes int) (*Geometry, error) {
	g, values := &Geometry{Width: len(mean)}, vec.Of(x)
	if len(x.Texts) > 0 {
		all, total := new(topics), 0.0
		for _, t := range x.Texts {
			total += math.Sqrt(t.Share)
		}
		for _, t := range x.Texts {
			g.Texts = append(g.Texts, math.Sqrt(t.Share)/total)
			all.Spans, all.Weights = append(all.Spans, t.Span), append(all.Weights, math.Sqrt(g.Texts[len(g.Texts)-1]))
		}
		g.Topics = append(g.Topics, all)
	}
	for _, e := range x.Embeddings {
		g.Topics = append(g.Topics, &topics{Spans: []encoded.Span{e.Span}, Weights: []float64{1}})
	}
	for _, t := range g.Topics {
		if err := t.learn(values); err != nil {
			return nil, err
		}
	}
	var err error
	if ordinary := between(x.Vectors(), g.Width); ordinary != nil {
		g.Table, err = learnTable(values, ordinary, mean, sd, classes)
	}
	return g, err
}

// between returns the columns that none of the spans has.
func between(spans []encoded.Span, width int) (rest []encoded.Span) {
	slices.SortFunc(spans, func(a, b encoded.Span) int { return a.Lo - b.Lo })
	at := 0
	for _, s := range append(spans, encoded.Span{Lo: width}) {
		if at < s.Lo {
			rest = append(rest, encoded.Span{Lo: at, Hi: s.Lo})
		}
		at = s.Hi
	}
	return rest
}

// Embed returns the views of the given rows of x, where nil stands for all. Rows
// that come without their text have no words.
func (g *Geometry) Embed(x encoded.Rows, rows []int) (p Points) {
	g.embed(&p, x, rows)
	return p
}

// embed is like Embed, but reuses the memory of p.
func (g *Geometry) embed(p *Points, x encoded.Rows, rows []int) {
	values, n := vec.Of(x), len(rows)
	if rows == nil {
		n = values.Rows()
	}
	blocks := tableBlocks + len(g.Topics)*topicBlocks
	p.Dense, p.Sparse = slices.Grow(p.Dense[:0], blocks)[:blocks], nil
	for view := range tableBlocks {
		p.Dense[view].Resize(0, n)
	}
	fill(&p.Dense[kernel.Constant], n, 1)
	if g.Table != nil {
		g.Table.embed(p.Dense, values, rows)
	}
	for i, t := range g.Topics {
		t.embed(p.Dense[tableBlocks+i*topicBlocks:], values, rows)
	}
	for k := range g.Texts {
		words, phrases := make([]sparse.Vector, n), make([]sparse.Vector, n)
		if k < len(x.Texts) {
			words, phrases = x.Texts[k].Vocabulary.Vectors(x.Texts[k].At(rows))
		}
		p.Sparse = append(p.Sparse, words, phrases)
	}
}

var sparePoints = sync.Pool{New: func() any { return new(Points) }}

// Lend is like [Geometry.Embed], but leaves no garbage: the views last only for the call of use.
func (g *Geometry) Lend(x encoded.Rows, rows []int, use func(Points)) {
	type key struct { // models hold copies of a geometry, which share its parts
		table  *table
		topics *topics
	}
	if x.Remembers() && rows == nil {
		k := key{table: g.Table}
		if len(g.Topics) > 0 {
			k.topics = g.Topics[0]
		}
		use(encoded.Recall(x, k, func() Points { return g.Embed(x, nil) }))
		return
	}
	p := sparePoints.Get().(*Points)
	defer sparePoints.Put(p)
	g.embed(p, x, rows)
	use(*p)
	p.Sparse = nil // which is not reused
}

// Columns is like [Geometry.Embed] for the view Columns alone, which there must be.
func (g *Geometry) Columns(x vec.Mat) (columns vec.Mat) {
	g.Table.columns(&columns, x, nil)
	return columns
}

// Wordless returns the rows of x in which a text column has no known word, and so no topics.
func (g *Geometry) Wordless(x vec.Mat, column int) []int {
	topics := g.Topics[0].Spans[column].Of(x)
	return slices.DeleteFunc(index.UpTo(x.Rows()), func(i int) bool { return vec.Dot(topics.Row(i), topics.Row(i)) > 0 })
}
