package strategy

import (
	"cmp"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/kmeans"
	"github.com/querist-al/querist/al/internal/top"
	"github.com/querist-al/querist/al/internal/vec"
)

// TypiClust asks about the most typical row of the largest cluster that has no
// label (Hacohen, Dekel and Weinshall, 2022). It runs k-means on the standardised
// inputs with one cluster for each label and each row wanted, up to 500. The most
// typical row is the one with the least mean distance to its min(20, size/2) nearest
// neighbours in the cluster. Clusters of five rows or fewer, which are often outliers,
// wait until the others are used up. Copies of rows already labelled or chosen come last.
//
// It ignores the model, and suits the first few labels. It costs about
// 10 × Candidates × clusters distances a round.
type TypiClust struct {
	Candidates int // drawn afresh each round; 0 means 2,000
}

// cluster is a group of points, of which some are labelled.
type cluster struct {
	members []int
	labels  int
	waiting []int // its candidates, the most typical first; nil until it is first used
}

// The authors' settings.
const (
	smallCluster      = 5
	typicalNeighbours = 20
)

// compare puts first the cluster to ask about next.
func (c *cluster) compare(other *cluster) int {
	size, otherSize := len(c.members), len(other.members)
	if (size <= smallCluster) != (otherSize <= smallCluster) {
		return otherSize - size
	}
	return cmp.Or(c.labels-other.labels, otherSize-size)
}

// Select returns k candidates, each from the then least labelled cluster.
func (t TypiClust) Select(q Query, k int) ([]int, error) {
	const most = 500
	q = q.narrowed(max(k, cmp.Or(t.Candidates, 2000)))
	n := len(q.Candidates)
	if k = min(k, n); k <= 0 {
		return nil, nil
	}
	// Points 0 to n−1 are the candidates, and the rest are labelled.
	rows := q.sample(n)
	if len(q.Rows) > 0 {
		rows = append(rows, q.Pool.First(4*most, q.Rows)...)
	}
	var points vec.Mat
	standardise(&points, q.Pool, rows)
	clusters := make([]*cluster, min(len(rows)-n+k, most))
	for c := range clusters {
		clusters[c] = new(cluster)
	}
	for i, c := range kmeans.Cluster(q.Rand(), points, len(clusters)) {
		if clusters[c].members = append(clusters[c].members, i); i >= n {
			clusters[c].labels++
		}
	}

	nearest := slices.Repeat([]float64{math.Inf(1)}, len(rows))
	vec.LeastSqDist(nearest, points.T().Range(n, len(rows)), points)
	var chosen, copies []int
	for len(chosen) < k {
		clusters = slices.DeleteFunc(clusters, func(c *cluster) bool { return c.labels == len(c.members) })
		if len(clusters) == 0 {
			return append(chosen, copies...)[:k], nil
		}
		c := slices.MinFunc(clusters, (*cluster).compare)
		if c.waiting == nil {
			c.waiting = slices.DeleteFunc(q.byTypicality(rows, c.members), func(i int) bool { return i >= n })
		}
		i := c.waiting[0]
		c.waiting, c.labels = c.waiting[1:], c.labels+1
		if nearest[i] == 0 {
			copies = append(copies, rows[i])
			continue
		}
		chosen = append(chosen, rows[i])
		vec.LeastSqDist(nearest, points.T().Range(i, i+1), points)
	}
	return chosen, nil
}

// byTypicality returns members, which index rows, with the most typical first.
func (q Query) byTypicality(rows, members []int) []int {
	own := make([]int, len(members))
	for m, i := range members {
		own[m] = rows[i]
	}
	var points vec.Mat
	standardise(&points, q.Pool, own)
	spread, dist := make(map[int]float64, len(members)), vec.New(1, len(members))
	for m, i := range members {
		vec.SqDist(dist, points.T().Range(m, m+1), points)
		near := top.New(1 + min(typicalNeighbours, len(members)/2)) // the row itself is the first
		for j, d := range dist.Row(0) {
			near.Offer(top.Entry{Score: -d, Rank: uint64(j)})
		}
		for _, e := range near.Entries() {
			spread[i] += math.Sqrt(-e.Score)
		}
	}
	return slices.SortedStableFunc(slices.Values(members), func(a, b int) int { return cmp.Compare(spread[a], spread[b]) })
}

func (t TypiClust) String() string { return named("TypiClust", t) }
