package data

import (
	"strings"

	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/text"
)

const (
	// A vocabulary is learnt from a sample, and from the start of a long document.
	sampleDocuments, sampleBytes, documentBytes = 6000, 4 << 20, 8 << 10
	// The topics of a large table take up no more than topicsPerByte times its text.
	topicBytes, topicsPerByte = 48 << 20, 2
	fewestTopics              = 16
)

// textBytes returns the size of a text column in some rows.
func (c *column) textBytes(rows selection) (size int) {
	for i := range rows.len() {
		size += len(c.documents[rows.at(i)])
	}
	return size
}

// mostTopics returns how many features each text column may have.
func (t *Table) mostTopics(rows selection) int {
	columns, size := t.textFeatures(), 0
	for _, c := range columns {
		size += c.textBytes(rows)
	}
	return max(fewestTopics, min(text.MostTopics, max(topicBytes, topicsPerByte*size)/(8*rows.len()*len(columns))))
}

// joinedText returns the start of each text column in the k-th of some rows, a line for each.
func joinedText(columns []*column, rows selection, k int) string {
	parts := make([]string, len(columns))
	for j, c := range columns {
		document := c.documents[rows.at(k)]
		parts[j] = document[:min(len(document), documentBytes)]
	}
	return strings.Join(parts, "\n")
}

// sampleText returns the joined text of random rows.
func (t *Table) sampleText(rows selection) (sample []string) {
	columns, others, size := t.textFeatures(), t.otherText(rows), 0
	for _, k := range index.Sample(rows.len()+len(others), sampleDocuments) {
		if k < rows.len() {
			sample = append(sample, joinedText(columns, rows, k))
		} else {
			sample = append(sample, others[k-rows.len()])
		}
		if size += len(sample[len(sample)-1]); size > sampleBytes {
			break
		}
	}
	return sample
}

// otherText returns the documents that a paired table adds to those of some rows. If the two
// overlap, as parts of one file do, a document that counted twice would get all its words
// into the vocabulary, and so stand out from the rest.
func (t *Table) otherText(rows selection) (documents []string) {
	other := t.recipe.alsoText
	if other == nil {
		return nil
	}
	own, theirs, copies := t.textFeatures(), other.textFeatures(), map[string]int{}
	for k := range rows.len() {
		copies[joinedText(own, rows, k)]++
	}
	for k := range other.Len() {
		if document := joinedText(theirs, other.rows, k); copies[document] > 0 {
			copies[document]--
		} else {
			documents = append(documents, document)
		}
	}
	return documents
}

// Pair is like [Table.Match], but returns both tables, with a vocabulary that is learnt from the
// free text of both. One table's own vocabulary fits it better than any other, so
// the two would look different even if they came from one population.
func (t *Table) Pair(other Source) (first, second *Table, err error) {
	if second, err = t.Match(other); err != nil || t.TextColumns() == nil || t.recipe.like != nil && t.recipe.learnFrom == nil {
		return t, second, err
	}
	r := t.recipe
	r.alsoText = second
	first, r = t.table(r), second.recipe
	r.like = first.Encoder()
	return first, second.table(r), nil
}

// learnText completes the inputs of text columns, and returns the vocabulary that
// they share, or nil if there are none.
func (t *Table) learnText(inputs []input, rows selection) *text.Vocabulary {
	if t.TextColumns() == nil {
		return nil
	}
	vocabulary := text.Learn(t.sampleText(rows), t.mostTopics(rows))
	for k, c := range t.features {
		if in := &inputs[k]; c.kind == freeText {
			blank := 0
			for i := range rows.len() {
				if c.documents[rows.at(i)] == "" {
					blank++
				}
			}
			in.Topics, in.Bytes, in.Blank = vocabulary.Width(), c.textBytes(rows), chance(blank, rows.len())
		}
	}
	return vocabulary
}
