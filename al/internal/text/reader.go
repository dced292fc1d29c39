package text

import (
	"math"
	"strings"

	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
)

// What a term weighs beside a word that is as rare.
const (
	pieceWeight   = 0.4
	pairWeight    = 0.8
	openingWeight = 2 // of a document's first word, among its phrases
)

// keptTokens bounds what a reader remembers between documents.
const keptTokens = 1 << 15

// token is a word or a pair of words, known or not. A document's vector is the sum of
// its tokens' vectors, each times 1 + ln(count), so a word is cut up and projected
// only when it is first met.
type token struct {
	term   int32 // its number in the vocabulary, or −1
	count  int32 // in the document in hand
	square float64
	terms  sparse.Vector
	topics []float64 // nil until they are needed
}

// reader works on one document at a time.
type reader struct {
	*Vocabulary
	tokens []token
	byWord map[string]int32
	byPair []int32 // one more than the token's number, or 0

	counted sparse.Vector // the document's tokens
	sums    []float32     // of each term; zero between documents
	touched []int32
}

func (v *Vocabulary) newReader() *reader {
	v.indexed.Do(v.index)
	return &reader{Vocabulary: v, byWord: map[string]int32{}, byPair: make([]int32, len(v.Pairs)), sums: make([]float32, len(v.Rarity))}
}

func (r *reader) forget() {
	clear(r.byWord)
	clear(r.byPair)
	clear(r.tokens)
	r.tokens = r.tokens[:0]
}

func (r *reader) wordToken(word string) int32 {
	if at, ok := r.byWord[word]; ok {
		return at
	}
	t := token{term: -1}
	for piece := range pieces(word) {
		if term, ok := r.pieces[piece]; ok {
			r.add(term, r.weight(term))
		}
	}
	t.terms = r.collect(pieceWeight)
	if term, ok := r.words[word]; ok {
		t.term, t.terms = term, append(t.terms, sparse.Element{Index: term, Value: r.weight(term)})
	}
	r.byWord[strings.Clone(word)] = int32(len(r.tokens))
	return r.keep(t)
}

func (r *reader) pairToken(term int32) int32 {
	at := &r.byPair[int(term)-len(r.Words)]
	if *at == 0 {
		*at = 1 + r.keep(token{term: term, terms: sparse.Vector{{Index: term, Value: pairWeight * r.weight(term)}}})
	}
	return *at - 1
}

func (r *reader) keep(t token) int32 {
	t.square = t.terms.Square()
	r.tokens = append(r.tokens, t)
	return int32(len(r.tokens) - 1)
}

// add adds a positive value to a term's sum.
func (r *reader) add(term int32, value float32) {
	if r.sums[term] == 0 {
		r.touched = append(r.touched, term)
	}
	r.sums[term] += value
}

// collect returns the sums times scale, and clears them.
func (r *reader) collect(scale float32) sparse.Vector {
	v := make(sparse.Vector, len(r.touched), len(r.touched)+1)
	for i, term := range r.touched {
		v[i], r.sums[term] = sparse.Element{Index: term, Value: scale * r.sums[term]}, 0
	}
	r.touched = r.touched[:0]
	return v
}

// count returns a document's tokens, weighted so that its vector would have length 1
// if they shared no piece. The next call overwrites them.
func (r *reader) count(document string) sparse.Vector {
	r.counted = r.counted[:0]
	meet := func(at int32) {
		if r.tokens[at].count++; r.tokens[at].count == 1 {
			r.counted = append(r.counted, sparse.Element{Index: at})
		}
	}
	previous := int32(0)
	for word := range Words(Fold(document)) {
		at := r.wordToken(word)
		meet(at)
		known := r.tokens[at].term
		if previous >= 0 && known >= 0 {
			if term, ok := r.pairs[[2]int32{previous, known}]; ok {
				meet(r.pairToken(term))
			}
		}
		previous = known
	}
	square := 0.0
	for i, e := range r.counted {
		t, weight := &r.tokens[e.Index], 1.0
		if t.count > 1 {
			weight += math.Log(float64(t.count))
		}
		r.counted[i].Value, t.count = float32(weight), 0
		square += weight * weight * t.square
	}
	if square == 0 {
		return nil
	}
	for i := range r.counted {
		r.counted[i].Value /= float32(math.Sqrt(square))
	}
	return r.counted
}

// weight returns the square of a term's rarity. With few labels, that does better than
// the usual first power, which lets the commonest words make up the leading topics.
func (r *reader) weight(term int32) float32 { return r.Rarity[term] * r.Rarity[term] }

// phrases weighs words and pairs by the root of their rarity.
func (r *reader) phrases(tokens sparse.Vector) sparse.Vector {
	v := make(sparse.Vector, 0, len(tokens))
	for _, e := range tokens {
		term := r.tokens[e.Index].term
		if term < 0 {
			continue
		}
		if pair := int(term) - len(r.Words); pair >= 0 && r.Pairs[pair][0] == 0 {
			e.Value *= openingWeight
		}
		v = append(v, sparse.Element{Index: term, Value: e.Value * float32(math.Sqrt(float64(r.Rarity[term])))})
	}
	scale := float32(1 / math.Sqrt(v.Square()))
	for i := range v {
		v[i].Value *= scale
	}
	return v
}

func (r *reader) terms(tokens sparse.Vector) sparse.Vector {
	for _, t := range tokens {
		for _, e := range r.tokens[t.Index].terms {
			r.add(e.Index, t.Value*e.Value)
		}
	}
	return r.collect(1)
}

func (r *reader) topics(dst []float64, document string) {
	tokens := r.count(document)
	if tokens == nil {
		clear(dst)
		return
	}
	vec.Affine(dst, r.Mean, -1, 0)
	for _, e := range tokens {
		t := &r.tokens[e.Index]
		if t.topics == nil {
			t.topics = r.project(t.terms)
		}
		vec.Axpy(dst, float64(e.Value), t.topics)
	}
	vec.Affine(dst, dst, 1/math.Sqrt(vec.Dot(dst, dst)+1e-12), 0)
}

func (v *Vocabulary) project(terms sparse.Vector) []float64 {
	topics := make([]float64, v.Width())
	for _, e := range terms {
		step := float64(e.Value * v.Steps[e.Index])
		for k, level := range v.Axes[int(e.Index)*len(topics):][:len(topics)] {
			topics[k] += step * float64(int8(level))
		}
	}
	return topics
}
