package diagnose

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/text"
)

const (
	triedWords  = 1500 // the commonest
	trialRows   = 12   // to which each is added
	wordsAtOnce = 64   // in one prediction
	fewestUses  = 3    // rows that must have a word
)

// Word is a word and what it does to one of a model's outputs.
type Word struct {
	Text   string
	Rows   int     // that have it
	Effect float64 // the mean rise in the output when it is added to a row's text
}

// Words returns, for each of a model's outputs, up to n words that raise it most. A
// word's rank is its effect times the root of its rows, so that no rare word leads. The
// rows x must have text, and come in random order.
func Words(x encoded.Rows, predict func(x mat.Matrix) (*mat.Dense, error), n int) ([][]Word, error) {
	words := commonWords(x)
	trial := x.Range(0, min(trialRows, x.RawMatrix().Rows))
	before, err := predict(trial)
	if err != nil {
		return nil, err
	}
	rows, outputs := before.Dims()
	found := make([][]Word, outputs)
	for chunk := range slices.Chunk(words, wordsAtOnce) {
		changed := trial.Take(slices.Repeat(index.UpTo(rows), len(chunk)))
		for _, column := range changed.Texts {
			for i := range column.Documents {
				column.Documents[i] += " " + chunk[i/rows].Text
			}
		}
		changed.Encode()
		after, err := predict(changed)
		if err != nil {
			return nil, err
		}
		for k := range found {
			for w, word := range chunk {
				for i := range rows {
					word.Effect += (after.At(w*rows+i, k) - before.At(i, k)) / float64(rows)
				}
				if word.Effect > 0 {
					found[k] = append(found[k], word)
				}
			}
		}
	}
	weight := func(w Word) float64 { return w.Effect * math.Sqrt(float64(w.Rows)) }
	for k := range found {
		slices.SortStableFunc(found[k], func(a, b Word) int { return cmp.Compare(weight(b), weight(a)) })
		found[k] = slices.Clone(found[k][:min(n, len(found[k]))])
	}
	return found, nil
}

// commonWords returns the words that most rows have, the commonest first.
func commonWords(x encoded.Rows) (words []Word) {
	uses, own := map[string]int{}, map[string]bool{}
	for row := range x.RawMatrix().Rows {
		clear(own)
		for _, column := range x.Texts {
			for word := range text.Words(text.Fold(column.Documents[row])) {
				if !own[word] && text.IsWord(word) {
					own[word] = true
					uses[word]++
				}
			}
		}
	}
	for _, word := range slices.Sorted(maps.Keys(uses)) {
		if uses[word] >= fewestUses {
			words = append(words, Word{Text: word, Rows: uses[word]})
		}
	}
	slices.SortStableFunc(words, func(a, b Word) int { return b.Rows - a.Rows })
	return words[:min(len(words), triedWords)]
}
