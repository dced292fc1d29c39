package search

import (
	"hash/crc32"
	"math"
	"slices"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/text"
)

const (
	stemLength = 6 // characters

	bucketsPerRow, mostBuckets = 256, 1 << 20
)

// stemVectors returns a TF-IDF vector of length 1 for each row, of the hashed beginnings of
// its words. Unlike the vocabulary, they come from every row, and are small enough to keep.
func stemVectors(texts []encoded.Text) []sparse.Vector {
	vectors := make([]sparse.Vector, len(texts[0].Documents))
	having := make([]int32, min(mostBuckets, bucketsPerRow*len(vectors)))
	eachDocument(texts, func(row int, document string) { vectors[row] = countStems(document, uint32(len(having))) })
	for _, v := range vectors {
		for _, e := range v {
			having[e.Index]++
		}
	}
	for row, v := range vectors {
		v = slices.DeleteFunc(v, func(e sparse.Element) bool { return having[e.Index] == 1 })
		for i, e := range v {
			v[i].Value = float32((1 + math.Log(float64(e.Value))) * (1 + math.Log(float64(len(vectors))/float64(having[e.Index]))))
		}
		length := float32(math.Sqrt(v.Square()))
		for i := range v {
			v[i].Value /= length
		}
		vectors[row] = v
	}
	return vectors
}

func countStems(document string, buckets uint32) sparse.Vector {
	stems, bytes := make([]int32, 0, 256), make([]byte, 0, 4*stemLength)
	for word := range text.Words(document) {
		if text.IsWord(word) {
			bytes = append(bytes[:0], stem(word)...)
			stems = append(stems, int32(crc32.ChecksumIEEE(bytes)%buckets))
		}
	}
	slices.Sort(stems)
	counts := make(sparse.Vector, 0, 256)
	for i, s := range stems {
		if i == 0 || s != stems[i-1] {
			counts = append(counts, sparse.Element{Index: s})
		}
		counts[len(counts)-1].Value++
	}
	return slices.Clone(counts)
}

func stem(word string) string {
	characters := 0
	for at := range word {
		if characters++; characters > stemLength {
			return word[:at]
		}
	}
	return word
}
