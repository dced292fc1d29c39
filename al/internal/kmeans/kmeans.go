// Package kmeans clusters the columns of a block.
package kmeans

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/vec"
)

// Seed returns k of n items by the k-means++ rule (Arthur and Vassilvitskii,
// 2007), starting with first. lower must reduce least[i] to the squared distance
// from item i to the given item. Copies of chosen items come last, in order.
func Seed(rng *rand.Rand, n, k, first int, lower func(least []float64, item int)) []int {
	least, taken := slices.Repeat([]float64{math.Inf(1)}, n), make([]bool, n)
	chosen := make([]int, 0, k)
	for next := first; ; {
		chosen, taken[next], least[next] = append(chosen, next), true, 0
		if len(chosen) == k {
			return chosen
		}
		lower(least, next)
		next = slices.Index(taken, false)
		left := rng.Float64() * floats.Sum(least)
		for i, d := range least {
			if d > 0 {
				if next, left = i, left-d; left < 0 {
					break
				}
			}
		}
	}
}

// Cluster returns the cluster, from 0 to k−1, of each column of points, after at
// most ten of Lloyd's steps. There must be at least k columns.
func Cluster(rng *rand.Rand, points vec.Mat, k int) []int {
	const steps = 10
	n, rows := points.Cols(), vec.Clone(points.T())
	starts := Seed(rng, n, k, rng.IntN(n), func(least []float64, i int) { vec.LeastSqDist(least, rows.Range(i, i+1), points) })
	return Lloyd(points, rows, starts, steps)
}

// Ballast is the part of a point, at the origin, that each cluster holds. It
// gives an empty cluster a centre.
const Ballast = 0.001

// Lloyd returns the cluster of each column of points after at most so many
// steps, from centres at the given columns. Rows is a flat copy of pointsᵀ.
func Lloyd(points, rows vec.Mat, starts []int, steps int) []int {
	centres, cluster := vec.New(len(starts), points.Rows()), make([]int, points.Cols())
	for c, i := range starts {
		copy(centres.Row(c), rows.Row(i))
	}
	for step := 1; ; step++ {
		if moved := assign(cluster, centres, points); step == steps || step > 1 && !moved {
			return cluster
		}
		centres = vec.New(len(starts), points.Rows())
		sizes := slices.Repeat([]float64{Ballast}, len(starts))
		for i, c := range cluster {
			sizes[c]++
			vec.Axpy(centres.Row(c), 1, rows.Row(i))
		}
		for c, size := range sizes {
			floats.Scale(1/size, centres.Row(c))
		}
	}
}

// assign gives each point its nearest centre, the first of equals, and reports whether any moved.
func assign(cluster []int, centres, points vec.Mat) (moved bool) {
	distances := vec.Borrow(0, 0)
	defer distances.Release()
	for lo := 0; lo < len(cluster); lo += vec.Block {
		n := min(vec.Block, len(cluster)-lo)
		distances.Resize(centres.Rows(), n)
		vec.SqDist(*distances, centres, points.Slice(0, points.Rows(), lo, lo+n))
		var nearest [vec.Block]int
		least := distances.Row(0)
		for c := 1; c < centres.Rows(); c++ {
			for i, distance := range distances.Row(c) {
				if distance < least[i] {
					least[i], nearest[i] = distance, c
				}
			}
		}
		moved = moved || !slices.Equal(cluster[lo:lo+n], nearest[:n])
		copy(cluster[lo:], nearest[:n])
	}
	return moved
}
