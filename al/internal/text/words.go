// Package text turns documents into numbers in two ways: a sparse TF-IDF vector of
// words, word pairs and pieces of words, and a few dense topics, which are that
// vector's leading principal components (latent semantic analysis).
package text

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/words"
	"golang.org/x/text/unicode/norm"
)

// Fold returns a document in lower case and in Unicode's compatibility form, as [Words] wants it.
func Fold(document string) string { return strings.ToLower(norm.NFKC.String(document)) }

// Words yields the words and punctuation marks of a document, by the
// boundaries of Unicode's annex 29. In a script without spaces, that is mostly
// single characters, and pairs of them then do the work of words.
func Words(document string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for segments := words.FromString(document); segments.Next(); {
			word := segments.Value()
			if first, _ := utf8.DecodeRuneInString(word); !unicode.IsSpace(first) && !yield(word) {
				return
			}
		}
	}
}

// IsWord reports whether one of [Words] has a letter.
func IsWord(word string) bool { return strings.ContainsFunc(word, unicode.IsLetter) }

const (
	shortestPiece, longestPiece = 3, 5 // characters
	// Only the start of a longer word, which is likely an address or a hash, is cut into pieces.
	longestWord = 32
)

// pieces yields the short runs of characters in a word between two spaces, by which
// its inflections and misspellings resemble it. Every digit counts as 0.
func pieces(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		spelt, starts := append(make([]byte, 0, 64), ' '), append(make([]int, 0, longestWord+3), 0)
		for _, r := range word {
			if len(starts) > longestWord {
				break
			}
			if unicode.IsDigit(r) {
				r = '0'
			}
			starts, spelt = append(starts, len(spelt)), utf8.AppendRune(spelt, r)
		}
		padded := string(spelt) + " "
		starts = append(starts, len(spelt), len(padded))
		for i, start := range starts {
			for end := i + shortestPiece; end <= i+longestPiece && end < len(starts); end++ {
				if !yield(padded[start:starts[end]]) {
					return
				}
			}
		}
	}
}
