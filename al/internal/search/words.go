package search

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"

	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/parallel"
	"github.com/querist-al/querist/al/internal/pooled"
	"github.com/querist-al/querist/al/internal/text"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/learner"
)

const (
	wordWeight  = 8    // what the best match adds to a logit at first
	wordLabels  = 3    // as many hits on the best match as the words are credited with
	wordFading  = 10   // the hits at which the model has taken over half their say
	insideWord  = 0.2  // what a match counts for, if it starts within a word
	saturation  = 1.2  // BM25's k₁
	lengthShare = 0.75 // BM25's b
)

// wordBonus returns what the search words add to each row's logit. It shrinks as
// rows that match them turn out to be misses, and as the model gains hits to learn from.
func wordBonus(pool *learner.Pool, words []string, answers Answers) (func(row int) float64, error) {
	if len(words) == 0 {
		return func(int) float64 { return 0 }, nil
	}
	m, err := match(pool, words)
	if err != nil {
		return nil, err
	}
	hits, all := float64(wordLabels), float64(wordLabels)
	for _, a := range answers {
		if all += m.scores[a.Row]; a.Hit {
			hits += m.scores[a.Row]
		}
	}
	weight := wordWeight * hits / all * wordFading / float64(wordFading+answers.Found())
	return func(row int) float64 { return weight * m.scores[row] }, nil
}

// Unmatched returns those of the search words that no row has. It is an error if that is all of them.
func Unmatched(pool *learner.Pool, words []string) ([]string, error) {
	m, err := match(pool, words)
	return m.unmatched, err
}

type matches struct {
	scores    []float64 // by row, from 0 to 1
	unmatched []string
}

// match scores every row by BM25. It looks in the text itself, so a word need not be in the vocabulary.
func match(pool *learner.Pool, query []string) (matches, error) {
	type key string
	joined := strings.Join(query, " ")
	return pooled.Derive(pool, key(joined), func() (m matches, err error) {
		texts := encoded.TextsOf(pool.Inputs(nil))
		if texts == nil {
			return m, errors.New(`search words need a column of free text, and the table has none; name one with data.Text("column"), or label some examples instead`)
		}
		words := searchWords(joined)
		counts, lengths := vec.New(len(words), pool.Len()), make([]float64, pool.Len())
		eachDocument(texts, func(row int, document string) {
			lengths[row] = float64(len(document))
			for w, word := range words {
				counts.Row(w)[row] = occurrences(document, word)
			}
		})
		m.scores = make([]float64, pool.Len())
		usual := floats.Sum(lengths) / float64(pool.Len())
		for w, word := range words {
			having := floats.Count(func(count float64) bool { return count > 0 }, counts.Row(w))
			if having == 0 {
				m.unmatched = append(m.unmatched, word)
				continue
			}
			rarity := math.Log(1 + float64(pool.Len())/float64(having))
			for row, count := range counts.Row(w) {
				m.scores[row] += rarity * count / (count + saturation*(1-lengthShare+lengthShare*lengths[row]/usual))
			}
		}
		if len(m.unmatched) == len(words) {
			return m, fmt.Errorf("no row's text has any of the search words %q; try other words, or just their stems", query)
		}
		floats.Scale(1/floats.Max(m.scores), m.scores)
		return m, nil
	})
}

// searchWords splits a query at spaces and commas, and drops the punctuation around each word.
func searchWords(query string) (words []string) {
	for _, word := range strings.FieldsFunc(text.Fold(query), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;、،", r) }) {
		if word = strings.Trim(word, `"'“”‘’«»「」().:!?*`); word != "" && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// occurrences counts a word in a document. Inside another word it counts for less: that
// may be chance, or else a compound, a prefix, or a script without spaces.
func occurrences(document, word string) (count float64) {
	for from := 0; ; from += len(word) {
		at := strings.Index(document[from:], word)
		if at < 0 {
			return count
		}
		from += at
		if before, _ := utf8.DecodeLastRuneInString(document[:from]); unicode.In(before, unicode.L, unicode.M, unicode.N) {
			count += insideWord
		} else {
			count++
		}
	}
}

// eachDocument calls read, on all cores, with the folded text of all a row's columns.
func eachDocument(texts []encoded.Text, read func(row int, document string)) {
	parallel.Chunks(len(texts[0].Documents), vec.Block, func(lo, hi int) {
		parts := make([]string, len(texts))
		for row := lo; row < hi; row++ {
			for k, t := range texts {
				parts[k] = t.Documents[row]
			}
			read(row, text.Fold(strings.Join(parts, "\n")))
		}
	})
}
