package text

import (
	"math"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/pca"
	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
)

// MostTopics is the most topics that a vocabulary has.
const MostTopics = 128

const (
	leastRarity = 0.5 // of a term that every document has
	passes      = 3   // of subspace iteration; more change the topics, but not their use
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
	terms   []T
	counts  []int32
	latest  []int // the last source to have each term
	sources []int32
}

// add counts a term so many times, once for each source, and returns its number.
func (t *tally[T]) add(term T, source int, count int32) int32 {
	at, ok := t.numbers[term]
	if !ok {
		if at = int32(len(t.terms)); at == 0 {
			t.numbers = map[T]int32{}
		}
		t.numbers[term], t.terms = at, append(t.terms, term)
		t.counts, t.latest, t.sources = append(t.counts, 0), append(t.latest, -1), append(t.sources, 0)
	}
	if t.latest[at] != source {
		t.latest[at] = source
		t.counts[at] += count
		t.sources[at]++
	}
	return at
}

// learnTerms keeps the words and pairs of two documents or more, and the pieces of two
// words or more. Others could make no two documents alike.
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
	for at, word := range words.terms {
		for piece := range pieces(word) {
			cut.add(piece, at, words.counts[at])
		}
	}

	v, n := new(Vocabulary), float64(len(documents))
	weigh := func(count int32) {
		v.Rarity = append(v.Rarity, float32(leastRarity+math.Log((1+n)/(1+min(n, float64(count))))))
	}
	kept := make([]int32, len(words.terms))
	for at, word := range words.terms {
		if words.counts[at] > 1 || at == 0 {
			kept[at], v.Words = int32(len(v.Words)), append(v.Words, strings.Clone(word))
			weigh(words.counts[at])
		}
	}
	for at, pair := range pairs.terms {
		if pairs.counts[at] > 1 {
			v.Pairs = append(v.Pairs, [2]int32{kept[pair[0]], kept[pair[1]]})
			weigh(pairs.counts[at])
		}
	}
	for at, piece := range cut.terms {
		if cut.sources[at] > 1 && cut.counts[at] > 2 {
			v.Pieces = append(v.Pieces, piece)
			weigh(cut.counts[at])
		}
	}
	return v
}

// learnTopics finds the leading principal axes of the documents' vectors. Those are the
// product of two sparse matrices, from documents to tokens and from tokens to terms,
// which have far fewer elements than the product has.
func (v *Vocabulary) learnTopics(documents []string, topics int) {
	r, byDocument := v.newReader(), make([]sparse.Vector, len(documents))
	for i, document := range documents {
		byDocument[i] = slices.Clone(r.count(document))
	}
	byToken := make([]sparse.Vector, len(r.tokens))
	for at, t := range r.tokens {
		byToken[at] = t.terms
	}
	// panels calls do with the terms' sums of a few columns of u, whose rows are
	// documents. That few stay in the cache.
	const panel = 32
	panels := func(u vec.Mat, do func(lo, hi int, tokens, terms vec.Mat)) {
		parallel.Workers(u.Cols(), panel, func() func(lo, hi int) {
			tokenSums, termSums := make([]float64, len(byToken)*panel), make([]float64, len(v.Rarity)*panel)
			return func(lo, hi int) {
				tokens, terms := vec.Wrap(tokenSums, len(byToken), hi-lo), vec.Wrap(termSums, len(v.Rarity), hi-lo)
				spread(tokens, byDocument, u.Slice(0, u.Rows(), lo, hi))
				spread(terms, byToken, tokens)
				do(lo, hi, tokens, terms)
			}
		})
	}
	gram := func(u vec.Mat) vec.Mat {
		product := vec.New(u.Rows(), u.Cols())
		panels(u, func(lo, hi int, tokens, terms vec.Mat) {
			gather(tokens, byToken, terms)
			gather(product.Slice(0, u.Rows(), lo, hi), byDocument, tokens)
		})
		return product
	}
	u := pca.DualAxes(len(documents), topics, passes, gram)

	v.Mean, v.Steps, v.Axes = make([]float64, u.Cols()), make([]float32, len(v.Rarity)), make([]byte, len(v.Rarity)*u.Cols())
	loadings := make([]float32, len(v.Axes))
	panels(u, func(lo, hi int, _, terms vec.Mat) {
		for term := range terms.Rows() {
			for k, loading := range terms.Row(term) {
				loadings[term*u.Cols()+lo+k] = float32(loading)
			}
		}
	})
	for term := range v.Steps {
		v.Steps[term] = quantise(v.Axes[term*u.Cols():], loadings[term*u.Cols():][:u.Cols()])
	}
	for _, tokens := range byDocument {
		for _, t := range tokens {
			for _, e := range byToken[t.Index] {
				r.add(e.Index, t.Value*e.Value)
			}
		}
	}
	v.Mean = v.project(r.collect(1 / float32(len(documents))))
}

// spread stores aᵀ·x in dst, for the rows a.
func spread(dst vec.Mat, a []sparse.Vector, x vec.Mat) {
	for i := range dst.Rows() {
		clear(dst.Row(i))
	}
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
func quantise(dst []byte, values []float32) (step float32) {
	for _, value := range values {
		step = max(step, value, -value)
	}
	if step /= math.MaxInt8; step > 0 {
		for k, value := range values {
			dst[k] = byte(int8(math.RoundToEven(float64(value / step))))
		}
	}
	return step
}
