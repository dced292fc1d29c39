package text

import (
	"math"

	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
)

// openingWeight is that of a document's first word, among its phrases.
const openingWeight = 2

// use is a token of one document.
type use struct {
	*token
	weight float64
}

// reader works on one document at a time.
type reader struct {
	*Vocabulary
	uses []use
	// The places in uses of the known tokens and of the others, counted from 1.
	knownAt []int32
	novelAt map[string]int32

	sums    []float32 // of each term; zero between calls
	touched []int32
}

func (v *Vocabulary) newReader() *reader {
	v.indexed.Do(v.index)
	return &reader{Vocabulary: v, knownAt: make([]int32, len(v.known)), novelAt: map[string]int32{}, sums: make([]float32, len(v.Rarity))}
}

// add adds a positive value to a term's sum.
func (r *reader) add(term int32, value float32) {
	if r.sums[term] == 0 {
		r.touched = append(r.touched, term)
	}
	r.sums[term] += value
}

// collect returns the sums, and clears them.
func (r *reader) collect() sparse.Vector {
	v := make(sparse.Vector, len(r.touched))
	for i, term := range r.touched {
		v[i], r.sums[term] = sparse.Element{Index: term, Value: r.sums[term]}, 0
	}
	r.touched = r.touched[:0]
	return v
}

// read returns a document's tokens, weighted so that its vector would have length 1
// if they shared no piece, or nil if it has no term. The next call overwrites them.
func (r *reader) read(document string) []use {
	r.count(document)
	square := 0.0
	for i := range r.uses {
		u := &r.uses[i]
		if u.weight > 1 {
			u.weight = 1 + math.Log(u.weight)
		}
		if square += u.weight * u.weight * u.square; u.term >= 0 {
			r.knownAt[u.term] = 0
		}
	}
	if square == 0 {
		return nil
	}
	for i, scale := 0, 1/math.Sqrt(square); i < len(r.uses); i++ {
		r.uses[i].weight *= scale
	}
	return r.uses
}

// count sets the uses to a document's tokens and how often each comes.
func (r *reader) count(document string) {
	r.uses = r.uses[:0]
	clear(r.novelAt)
	previous := int32(0)
	for word := range Words(Fold(document)) {
		term, known := r.words[word]
		if !known {
			if previous = -1; r.novelAt[word] == 0 {
				r.uses = append(r.uses, use{token: r.novelToken(word)})
				r.novelAt[word] = int32(len(r.uses))
			}
			r.uses[r.novelAt[word]-1].weight++
			continue
		}
		if r.meet(term); previous >= 0 {
			if pair, ok := r.pairs[[2]int32{previous, term}]; ok {
				r.meet(pair)
			}
		}
		previous = term
	}
}

func (r *reader) meet(term int32) {
	if r.knownAt[term] == 0 {
		r.uses = append(r.uses, use{token: r.knownToken(term)})
		r.knownAt[term] = int32(len(r.uses))
	}
	r.uses[r.knownAt[term]-1].weight++
}

// addTerms adds scale times a document's vector to the sums.
func (r *reader) addTerms(uses []use, scale float64) {
	for _, u := range uses {
		weight := float32(scale * u.weight)
		for _, e := range u.terms {
			r.add(e.Index, weight*e.Value)
		}
	}
}

// phrases weighs words and pairs by the root of their rarity.
func (r *reader) phrases(uses []use) sparse.Vector {
	v := make(sparse.Vector, 0, len(uses))
	for _, u := range uses {
		if u.term < 0 {
			continue
		}
		if pair := int(u.term) - len(r.Words); pair >= 0 && r.Pairs[pair][0] == 0 {
			u.weight *= openingWeight
		}
		v = append(v, sparse.Element{Index: u.term, Value: float32(u.weight * math.Sqrt(float64(r.Rarity[u.term])))})
	}
	scale := float32(1 / math.Sqrt(v.Square()))
	for i := range v {
		v[i].Value *= scale
	}
	return v
}

func (r *reader) topics(dst []float64, uses []use) {
	if uses == nil {
		clear(dst)
		return
	}
	vec.Affine(dst, r.Mean, -1, 0)
	for _, u := range uses {
		vec.Axpy(dst, u.weight, r.topicsOf(u.token))
	}
	vec.Affine(dst, dst, 1/math.Sqrt(vec.Dot(dst, dst)+1e-12), 0)
}
