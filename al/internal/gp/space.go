package gp

import (
	"fmt"
	"slices"
	"sync"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/kernel"
)

const (
	anchorRows = 2048
	// keptValues bounds the memory in which a small pool's views are kept.
	keptValues = 1 << 22
)

// space is what is learnt from a pool without labels.
type space struct {
	geometry *geometry.Geometry
	anchors  geometry.Points // the rows that the geometry was learnt from
	small    bool            // enough to keep the views of all its rows
	// wordGraphs returns the links among the anchors, for each sparse block.
	wordGraphs func() []sparse.Graph
}

// spaceOf returns the space for a kernel. One without a term for text or embeddings
// takes their coordinates for ordinary columns.
func spaceOf(p pooled.Pool, k kernel.Sum, classes int) (*space, error) {
	type key struct {
		classes int
		topics  bool
	}
	topics := slices.ContainsFunc(k, func(t kernel.Term) bool { return t.View >= kernel.Words })
	return pooled.Derive(p, key{classes, topics}, func() (*space, error) {
		rows := p.First(anchorRows, nil)
		anchors := encoded.Of(p.Inputs(rows))
		if !topics {
			anchors = encoded.Of(anchors.Dense)
		}
		mean, sd := p.Moments()
		g, err := geometry.Learn(anchors, mean, sd, classes)
		if err != nil {
			return nil, fmt.Errorf("learning the pool's geometry: %w", err)
		}
		s := &space{geometry: g, anchors: g.Embed(anchors, nil)}
		s.wordGraphs = sync.OnceValue(func() []sparse.Graph { return wordGraphs(s.anchors, latents(classes)) })
		s.small = p.Len()*s.anchors.Size() <= keptValues*len(rows) || p.Len() == len(rows)
		if p.Len() == len(rows) { // the anchors are the pool, in another order
			positions := make([]int, len(rows))
			for at, row := range rows {
				positions[row] = at
			}
			s.kept(p, func() geometry.Points { return s.anchors.Take(positions) })
		}
		return s, nil
	})
}

// kept returns the views of all a pool's rows, which embed makes the first time.
func (s *space) kept(p pooled.Pool, embed func() geometry.Points) *geometry.Points {
	all, _ := pooled.Derive(p, s, func() (*geometry.Points, error) { return new(embed()), nil })
	return all
}

// points returns the views of pool rows.
func (s *space) points(p pooled.Pool, rows []int) geometry.Points {
	switch {
	case len(rows) == 0:
		return s.anchors.Range(0, 0)
	case !s.small:
		return s.geometry.Embed(encoded.Locate(p.Inputs(nil), rows))
	}
	return s.all(p).Take(rows)
}

func (s *space) all(p pooled.Pool) *geometry.Points {
	return s.kept(p, func() geometry.Points { return s.geometry.Embed(encoded.Of(p.Inputs(nil)), nil) })
}

// evaluate calls f on the views of up to a block of pool rows, and stores its values in dst.
// Rows that nearly follow each other are quicker done with those between than copied.
func (s *space) evaluate(dst vec.Mat, p pooled.Pool, rows []int, f func(dst vec.Mat, p geometry.Points)) {
	if len(rows) > 0 && !s.small {
		x, at := encoded.Locate(p.Inputs(nil), rows)
		s.geometry.Lend(x, at, func(points geometry.Points) { f(dst, points) })
		return
	}
	if len(rows) == 0 || slices.Max(rows)-slices.Min(rows) >= 2*len(rows) {
		f(dst, s.points(p, rows))
		return
	}
	lo, hi := slices.Min(rows), slices.Max(rows)+1
	all := vec.Borrow(dst.Rows(), hi-lo)
	defer all.Release()
	f(*all, s.all(p).Range(lo, hi))
	for c := range dst.Rows() {
		to, from := dst.Row(c), all.Row(c)
		for i, row := range rows {
			to[i] = from[row-lo]
		}
	}
}
