package text

import (
	"math"
	"strings"
	"sync"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/pca"
	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
)

// MostTopics is the most topics that a vocabulary has.
const MostTopics = 128

const (
	leastRarity = 0.5 // of a term that every document has
	passes      = 2   // of subspace iteration; more change the topics, but not their use
)

// Learn returns the vocabulary of a sample of documents, with at least one topic and
// at most so many. Time and memory are linear in the sample.
func Learn(documents []string, topics int) *Vocabulary {
	v := learnTerms(documents)
	v.learnTopics(documents, topics)
	return v
}

// tally counts the documents that have each term, in the order of their first use.
type tally[T comparable] struct {
	numbers map[T]int32
	entries []entry[T]
}

type entry[T comparable] struct {
	term           T
	count, sources int32
	latest         int32 // the last source to have it
}

// add counts a term so many times, once for each source, and returns its number.
func (t *tally[T]) add(term T, source int, count int32) int32 {
	at, ok := t.numbers[term]
	if !ok {
		if at = int32(len(t.entries)); at == 0 {
			t.numbers = map[T]int32{}
		}
		t.numbers[term], t.entries = at, append(t.entries, entry[T]{term: term, latest: -1})
	}
	if e := &t.entries[at]; e.latest != int32(source) {
		e.latest, e.count, e.sources = int32(source), e.count+count, e.sources+1
	}
	return at
}

// learnTerms keeps the words and pairs of two documents or more, and the pieces of two
// words and three documents or more. Others could make no two documents alike.
func learnTerms(documents []string) *Vocabulary {
	var words, cut tally[string]
	var pairs tally[[2]int32]
	for i, document := range documents {
		previous := words.add("", i, 1)
		for word := range Words(Fold(document)) {
			at := words.add(word, i, 1)
			pairs.add([2]int32{previous, at}, i, 1)
			previous = at
		}
	}
	for at, word := range words.entries {
		for piece := range pieces(word.term) {
			cut.add(piece, at, word.count)
		}
	}

	v, n := new(Vocabulary), float64(len(documents))
	weigh := func(count int32) {
		v.Rarity = append(v.Rarity, float32(leastRarity+math.Log((1+n)/(1+min(n, float64(count))))))
	}
	kept := make([]int32, len(words.entries))
	for at, word := range words.entries {
		if word.count > 1 || at == 0 {
			kept[at], v.Words = int32(len(v.Words)), append(v.Words, strings.Clone(word.term))
			weigh(word.count)
		}
	}
	for _, pair := range pairs.entries {
		if pair.count > 1 {
			v.Pairs = append(v.Pairs, [2]int32{kept[pair.term[0]], kept[pair.term[1]]})
			weigh(pair.count)
		}
	}
	for _, piece := range cut.entries {
		if piece.sources > 1 && piece.count > 2 {
			v.Pieces = append(v.Pieces, piece.term)
			weigh(piece.count)
		}
	}
	return v
}

// learnTopics finds the leading principal axes of the documents' vectors. Those are the
// product of two sparse matrices, from documents to tokens and from tokens to terms,
// which have far fewer elements than the product has.
func (v *Vocabulary) learnTopics(documents []string, topics int) {
	r, byDocument, numbers := v.newReader(), make([]sparse.Vector, len(documents)), map[*token]int32{}
	var byToken []sparse.Vector
	mean := v.newReader() // r needs its own sums for new tokens
	for i, document := range documents {
		uses := r.read(document)
		byDocument[i] = make(sparse.Vector, len(uses))
		for k, u := range uses {
			at, ok := numbers[u.token]
			if !ok {
				at, byToken = int32(len(byToken)), append(byToken, u.terms)
				numbers[u.token] = at
			}
			byDocument[i][k] = sparse.Element{Index: at, Value: float32(u.weight)}
		}
		mean.addTerms(uses, 1/float64(len(documents)))
	}
	u := pca.DualAxes(len(documents), topics, passes, gram(byDocument, byToken, len(v.Rarity)))

	tokens, byTerm := vec.New(len(byToken), u.Cols()), sparse.Transpose(byToken)
	spread(tokens, byDocument, u)
	v.Mean, v.Steps, v.Axes = make([]float64, u.Cols()), make([]float32, len(v.Rarity)), make([]byte, len(v.Rarity)*u.Cols())
	parallel.Chunks(len(v.Steps), 1024, func(lo, hi int) {
		loadings := vec.New(1, u.Cols())
		for term := lo; term < hi; term++ {
			gather(loadings, []sparse.Vector{byTerm.At(int32(term))}, tokens)
			v.Steps[term] = quantise(v.Axes[term*u.Cols():], loadings.Row(0))
		}
	})
	v.Mean = v.project(mean.collect())
}

// gram returns the function u ↦ X·Xᵀ·u, for X the product of two sparse matrices.
func gram(byDocument, byToken []sparse.Vector, terms int) func(u vec.Mat) vec.Mat {
	const panel = 32 // columns at a time, which then stay in the cache
	scratch := sync.Pool{New: func() any { return new(make([]float64, (len(byToken)+terms)*panel)) }}
	return func(u vec.Mat) vec.Mat {
		product := vec.New(u.Rows(), u.Cols())
		parallel.Chunks(u.Cols(), panel, func(lo, hi int) {
			sums := scratch.Get().(*[]float64)
			defer scratch.Put(sums)
			tokenSums, termSums := vec.Wrap(*sums, len(byToken), hi-lo), vec.Wrap((*sums)[len(byToken)*panel:], terms, hi-lo)
			clear(*sums)
			spread(tokenSums, byDocument, u.Slice(0, u.Rows(), lo, hi))
			spread(termSums, byToken, tokenSums)
			gather(tokenSums, byToken, termSums)
			gather(product.Slice(0, u.Rows(), lo, hi), byDocument, tokenSums)
		})
		return product
	}
}

// spread adds aᵀ·x to dst, for the rows a.
func spread(dst vec.Mat, a []sparse.Vector, x vec.Mat) {
	for i, row := range a {
		from := x.Row(i)
		for _, e := range row {
			vec.Axpy(dst.Row(int(e.Index)), float64(e.Value), from)
		}
	}
}

// gather stores a·x in dst, for the rows a.
func gather(dst vec.Mat, a []sparse.Vector, x vec.Mat) {
	for i, row := range a {
		to := dst.Row(i)
		clear(to)
		for _, e := range row {
			vec.Axpy(to, float64(e.Value), x.Row(int(e.Index)))
		}
	}
}

// quantise rounds values to 8 bits, which keeps a saved model small, and returns their step.
func quantise(dst []byte, values []float64) float32 {
	largest := 0.0
	for _, value := range values {
		if size := math.Abs(value); size > largest {
			largest = size
		}
	}
	for k, scale := 0, math.MaxInt8/largest; k < len(values) && largest > 0; k++ {
		dst[k] = byte(int(values[k]*scale + 256.5)) // the offset makes truncation round
	}
	return float32(largest / math.MaxInt8)
}
