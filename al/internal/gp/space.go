package gp

import (
	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/vec"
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
}

func spaceOf(p pooled.Pool, classes int) (*space, error) {
	type key struct{ classes int }
	return pooled.Derive(p, key{classes}, func() (*space, error) {
		rows := p.First(anchorRows, nil)
		mean, sd := p.Moments()
		g, err := geometry.Learn(vec.Of(p.Gather(rows)), mean, sd, classes)
		if err != nil {
			return nil, err
		}
		s := &space{geometry: g, anchors: g.Embed(vec.Of(p.Matrix()), rows)}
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
	x := vec.Of(p.Matrix())
	switch {
	case len(rows) == 0:
		return s.anchors.Range(0, 0)
	case p.Len() > anchorRows && p.Len()*s.anchors.Width() > keptValues:
		return s.geometry.Embed(x, rows)
	}
	return s.kept(p, func() geometry.Points { return s.geometry.Embed(x, nil) }).Take(rows)
}
