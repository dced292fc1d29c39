// Package kernel describes which rows a Gaussian process takes to be alike.
//
// A kernel is a [Sum] of terms, and each [Term] compares two rows in one [View]
// of the table. The views are learnt from the pool, all but [Relevant] without
// labels, so a kernel is only a description: it costs nothing to make, and
// suits any table: a term whose view the table lacks is left out. To change the
// default, add to it or write your own:
//
//	learner.GP{Kernel: kernel.Sum{
//		{View: kernel.Constant, Weight: 1},
//		{View: kernel.Whitened, Weight: 10, Length: 1},
//	}}
//
// # Text and embeddings
//
// Ordinary columns have the views from [Columns] to [Relevant]. Free text has two
// kinds instead. In [Words] and [Phrases], two texts are alike only by the terms that
// they share, so a label says much about a few rows. In [Topics], its coarser forms
// [MainTopics] and [BroadTopics], and [TopicGraph], they are alike if their terms occur
// together elsewhere in the pool, so a label says a little about many. An embedding has
// only the second kind.
//
// The ordinary columns, the text and each embedding are the parts of a table. Each
// weight but the constant's is divided by the number of parts, and on an embedding it
// is then multiplied by 1.5, for the words that it lacks. A kernel with no term from
// [Words] on takes the topics of a text, and an embedding's coordinates, for ordinary columns.
package kernel

import (
	"fmt"
	"math"
	"strings"
)

// View is a way to turn a row into a vector. Unless it says otherwise, a view's
// vectors have mean 0 and mean squared length 1 over the pool.
type View int

const (
	// Constant is the number 1 for every row. It lets classes differ in size.
	Constant View = iota
	// Columns is the inputs, each put through a logarithm just strong enough to
	// tame its skew. A column's variance is then in proportion to the chance
	// that two rows differ in it, so a rare flag does not pass for an outlier.
	Columns
	// Whitened is the leading principal components of Columns, divided by their
	// spread within clusters. It stretches the directions that part clusters.
	Whitened
	// Clusters is a row's memberships in several Gaussian mixtures of the pool. Over
	// 128 of them give way to their 64 leading principal components.
	Clusters
	// Graph is a row's place in the graph that links near neighbours in
	// Whitened, as a vector of length 1. Rows are alike in it if many short paths
	// join them, so a label spreads along a curved cluster but not across empty space.
	Graph
	// Radius is the log of a row's squared length in Whitened, centred but not
	// scaled. It tells typical rows from outlying ones.
	Radius
	// Relevant is Columns, each times a scale that starts at 1. The labels raise it
	// for the columns that explain them, and lower it for the others.
	Relevant

	// Words is the TF-IDF vector of a text column: its words, pairs of words and runs of 3
	// to 5 characters. Rare ones count most, so it tells what a text is about. Like
	// Phrases it has length near 1, is not centred, and takes only a linear term.
	Words
	// Phrases is like Words without the runs of characters. Common words count for more
	// in it, and so does the first, so it tells how a text is put.
	Phrases
	// Topics is the direction of an embedding from the pool's mean, as a vector of
	// length 1. For text, the embedding is the leading principal components of Words.
	Topics
	// MainTopics is like Topics, in its first 32 principal components.
	MainTopics
	// BroadTopics is like Topics, in its first 8 principal components.
	BroadTopics
	// TopicGraph is like Graph, for near neighbours in Topics, or in MainTopics if
	// an embedding has over 384 coordinates.
	TopicGraph
)

var viewNames = [...]string{"constant", "columns", "whitened", "clusters", "graph", "radius", "relevant", "words", "phrases", "topics", "main topics", "broad topics", "topic graph"}

// String returns the name in lower case.
func (v View) String() string {
	if v < Constant || v > TopicGraph {
		return fmt.Sprintf("View(%d)", int(v))
	}
	return viewNames[v]
}

// Sparse reports whether the view is [Words] or [Phrases], which are not centred and take only linear terms.
func (v View) Sparse() bool { return v == Words || v == Phrases }

// Term is the covariance of two rows whose vectors in the view are a and b:
//
//	Weight · a·b                            if Length is 0,
//	Weight · exp(−‖a − b‖² / (2·Length²))   otherwise.
type Term struct {
	View   View
	Weight float64 // the prior variance that the term adds at a typical row
	Length float64
}

// String returns the term as a formula, such as "8 rbf(whitened, 1)".
func (t Term) String() string {
	if t.Length == 0 {
		return fmt.Sprintf("%g %v", t.Weight, t.View)
	}
	return fmt.Sprintf("%g rbf(%v, %g)", t.Weight, t.View, t.Length)
}

// Sum is a kernel: the sum of its terms.
type Sum []Term

// Default returns a new copy of the kernel that learner.GP uses unless it is
// given another.
func Default() Sum {
	return Sum{
		{View: Constant, Weight: 0.5},
		{View: Relevant, Weight: 0.35},
		{View: Relevant, Weight: 0.55, Length: 0.95},
		{View: Whitened, Weight: 0.6, Length: 0.95},
		{View: Clusters, Weight: 0.2},
		{View: Graph, Weight: 0.5},
		{View: Radius, Weight: 0.2},
		{View: Words, Weight: 3},
		{View: Phrases, Weight: 1.2},
		{View: Topics, Weight: 2},
		{View: MainTopics, Weight: 1},
		{View: BroadTopics, Weight: 0.7},
		{View: TopicGraph, Weight: 1.1},
	}
}

// ForNumbers is like [Default], for a numeric target. The weights are shares of its variance.
func ForNumbers() Sum {
	const textShare = 0.2 // of the default's weights on text and embeddings
	terms := Sum{
		{View: Constant, Weight: 0.5},
		{View: Relevant, Weight: 0.4},
		{View: Relevant, Weight: 0.5, Length: 1.2},
		{View: Relevant, Weight: 0.08, Length: 0.35},
		{View: Whitened, Weight: 0.05},
		{View: Whitened, Weight: 0.03, Length: 0.8},
	}
	for _, t := range Default() {
		if t.View >= Words {
			terms = append(terms, Term{View: t.View, Weight: textShare * t.Weight, Length: t.Length})
		}
	}
	return terms
}

// String returns the terms joined by plus signs.
func (s Sum) String() string {
	terms := make([]string, len(s))
	for i, t := range s {
		terms[i] = t.String()
	}
	return strings.Join(terms, " + ")
}

// Check returns an error that names the first term with an unknown view, a
// weight outside (0, 1e6], a length that is neither 0 nor in [1e-6, ∞), or any
// length on [Words] or [Phrases].
func (s Sum) Check() error {
	for i, t := range s {
		switch {
		case t.View < Constant || t.View > TopicGraph:
			return fmt.Errorf("term %d of the kernel has the unknown %v: use one of %s", i, t.View, strings.Join(viewNames[:], ", "))
		case !(t.Weight > 0 && t.Weight <= 1e6):
			return fmt.Errorf("term %d of the kernel has Weight %g: give one above 0 and at most 1e6, or leave the term out", i, t.Weight)
		case t.Length != 0 && t.View.Sparse():
			return fmt.Errorf("term %d of the kernel has Length %g, and %v take only a linear term: give 0", i, t.Length, t.View)
		case t.Length != 0 && !(t.Length >= 1e-6 && t.Length <= math.MaxFloat64):
			return fmt.Errorf("term %d of the kernel has Length %g: give 0 for a linear term, or a length near 1", i, t.Length)
		}
	}
	return nil
}
