package text

import (
	"sync/atomic"

	"github.com/querist-al/querist/al/internal/sparse"
)

// What a term weighs beside a word that is as rare.
const (
	pieceWeight = 0.4
	pairWeight  = 0.8
)

// token is a word or a pair of words, known or not. A document's vector is the sum of
// its tokens' vectors, each times 1 + ln(count), so a known word is cut up and projected
// only when it is first met.
type token struct {
	term   int32 // its number in the vocabulary, or −1
	terms  sparse.Vector
	square float64 // of their length
	topics atomic.Pointer[[]float64]
}

// weight returns the square of a term's rarity. With few labels, that does better than
// the usual first power, which lets the commonest words make up the leading topics.
func (v *Vocabulary) weight(term int32) float32 { return v.Rarity[term] * v.Rarity[term] }

// knownToken returns the token of a word or a pair in the vocabulary.
func (r *reader) knownToken(term int32) *token {
	if t := r.known[term].Load(); t != nil {
		return t
	}
	if int(term) < len(r.Words) {
		r.addPieces(r.Words[term])
		r.add(term, r.weight(term))
	} else {
		r.add(term, pairWeight*r.weight(term))
	}
	r.known[term].CompareAndSwap(nil, r.newToken(term))
	return r.known[term].Load()
}

// novelToken returns the token of any other word. Those are too many and too rare to keep.
func (r *reader) novelToken(word string) *token {
	r.addPieces(word)
	return r.newToken(-1)
}

func (r *reader) addPieces(word string) {
	for piece := range pieces(word) {
		if term, ok := r.pieces[piece]; ok {
			r.add(term, pieceWeight*r.weight(term))
		}
	}
}

func (r *reader) newToken(term int32) *token {
	terms := r.collect()
	return &token{term: term, terms: terms, square: terms.Square()}
}

func (v *Vocabulary) topicsOf(t *token) []float64 {
	topics := t.topics.Load()
	if topics == nil {
		topics = new(v.project(t.terms))
		t.topics.Store(topics)
	}
	return *topics
}

func (v *Vocabulary) project(terms sparse.Vector) []float64 {
	topics := make([]float64, v.Width())
	for _, e := range terms {
		step := float64(e.Value * v.Steps[e.Index])
		for k, level := range v.Axes[int(e.Index)*len(topics):][:len(topics)] {
			topics[k] += step * levels[level]
		}
	}
	return topics
}

// levels turns a byte into the int8 that it stands for, more quickly than a conversion does.
var levels = func() (values [256]float64) {
	for level := range values {
		values[level] = float64(int8(level))
	}
	return values
}()
