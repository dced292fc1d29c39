package text

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
)

// Vocabulary is the terms that some documents share, and their topics. It does not
// change once it is learnt, and is safe for concurrent use. Its fields are part of
// the model file's format.
type Vocabulary struct {
	// The terms, which are numbered in this order. Word 0 is empty, and comes before each document.
	Words  []string
	Pairs  [][2]int32 // of neighbouring words
	Pieces []string

	Rarity []float32 // each term's inverse document frequency
	// Term t has the loading Steps[t]·int8(Axes[t·topics + k]) on topic k.
	Axes  []byte
	Steps []float32
	Mean  []float64 // of each topic

	indexed       sync.Once
	words, pieces map[string]int32
	pairs         map[[2]int32]int32
	known         []atomic.Pointer[token] // of the words and pairs, once they are met
	readers       sync.Pool
}

// Width returns the number of topics.
func (v *Vocabulary) Width() int { return len(v.Mean) }

func (v *Vocabulary) index() {
	v.words, v.pairs, v.pieces = numbered(v.Words, 0), numbered(v.Pairs, len(v.Words)), numbered(v.Pieces, len(v.Words)+len(v.Pairs))
	v.known = make([]atomic.Pointer[token], len(v.Words)+len(v.Pairs))
}

func numbered[T comparable](terms []T, first int) map[T]int32 {
	numbers := make(map[T]int32, len(terms))
	for i, term := range terms {
		numbers[term] = int32(first + i)
	}
	return numbers
}

// each calls read for n documents, on all cores.
func (v *Vocabulary) each(n int, read func(r *reader, i int)) {
	parallel.Chunks(n, vec.Block, func(lo, hi int) {
		r, ok := v.readers.Get().(*reader)
		if !ok {
			r = v.newReader()
		}
		defer v.readers.Put(r)
		for i := lo; i < hi; i++ {
			read(r, i)
		}
	})
}

// Vectors returns two TF-IDF vectors for each document, of length near 1, or 0 if it has no
// known term. The first stresses what it is about: rare words, and their pieces. The second
// stresses how it is put: pairs of words, common words, and the word that opens it.
func (v *Vocabulary) Vectors(documents []string) (words, phrases []sparse.Vector) {
	words, phrases = make([]sparse.Vector, len(documents)), make([]sparse.Vector, len(documents))
	v.each(len(documents), func(r *reader, i int) {
		uses := r.read(documents[i])
		r.addTerms(uses, 1)
		words[i], phrases[i] = r.collect(), r.phrases(uses)
	})
	return words, phrases
}

// Topics stores each document's topics in a row of dst, scaled to length 1, or 0
// if it has no known term.
func (v *Vocabulary) Topics(dst vec.Mat, documents []string) {
	v.each(len(documents), func(r *reader, i int) { r.topics(dst.Row(i), r.read(documents[i])) })
}

// Valid reports whether the parts of a decoded vocabulary fit together.
func (v *Vocabulary) Valid() bool {
	terms := len(v.Words) + len(v.Pairs) + len(v.Pieces)
	return len(v.Words) > 0 && v.Width() > 0 && v.Width() <= MostTopics &&
		len(v.Rarity) == terms && len(v.Steps) == terms && len(v.Axes) == terms*v.Width() &&
		slices.Min(v.Rarity) >= leastRarity // and none is NaN
}
