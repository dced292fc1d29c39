package kmeans_test

import (
	"math/rand/v2"
	"testing"

	"github.com/querist-al/querist/al/internal/kmeans"
	"github.com/querist-al/querist/al/internal/vec"
)

func TestClusterFindsSeparateBlobs(t *testing.T) {
	const blobs, n = 4, 200
	rng, points := rand.New(rand.NewPCG(1, 2)), vec.New(3, n)
	for j := range points.Rows() {
		for i := range n {
			points.Row(j)[i] = 1000*float64(i%blobs) + rng.NormFloat64()
		}
	}
	cluster := kmeans.Cluster(rng, points, blobs)
	for i := range n {
		for blob := range blobs {
			if together := cluster[i] == cluster[blob]; together != (i%blobs == blob) {
				t.Fatalf("point %d and blob %d: together is %t", i, blob, together)
			}
		}
	}
}
