package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/querist-al/querist/al/internal/geometry"
	"github.com/querist-al/querist/al/internal/sparse"
	"github.com/querist-al/querist/al/internal/vec"
)

const (
	// passedShare is the most of the text's say that goes to what the words pass on.
	passedShare = 0.55
	passedGain  = 1.1 // a blend of two estimates varies less than either
	passes      = 2

	sharpening = 2.5 // of the logits that vote
	evening    = 0.8 // the power of its votes' length by which a class is divided, so that none swamps the rest

	wordSmoothing = 6
	mostSlopes    = 1 << 18 // bounds the time, and what a saved model grows by
)

func wordGraphs(anchors geometry.Points, functions int) (graphs []sparse.Graph) {
	for _, block := range anchors.Sparse {
		graphs = append(graphs, sparse.NewGraph(sparse.Commonest(block, mostSlopes/functions/len(anchors.Sparse)), wordSmoothing))
	}
	return graphs
}

// selfTrain lets a classifier learn from words that no labelled row has. Each anchor votes with its
// predicted classes, and its words pass the votes on to other rows. The result is linear in the words,
// and replaces a share of what the text adds to the latent means, on the same scale. So text that the
// labels found useless stays so. The share falls as the labels catch up with the anchors, and as
// the classes grow uneven, since most votes for a rare class are wrong.
func (m *Latent) selfTrain(c *Classifier, labels int) {
	anchors, wordWeights := m.space.anchors, m.wordWeights()
	share := passedShare * (1 - float64(labels)/float64(anchors.Len()))
	if labels == 0 || share <= 0 || len(wordWeights) == 0 || floats.Min(wordWeights) == 0 {
		return
	}
	block := func() vec.Mat { return vec.New(m.classes, anchors.Len()) }
	logits, text, votes, passed := block(), block(), block(), block()
	c.Logits(logits, anchors)
	means(text, reweighed(m.mean, 1, 0), anchors)
	levels, _ := centre(logits)
	textLevels, textNorm := centre(text)

	var words []sparse.Linear
	var passedLevels []float64
	scale := 0.0 // which makes passed as large as text
	for pass := range passes {
		vec.Copy(votes, logits)
		if pass > 0 {
			vec.Add(votes, -passedShare*c.MeanWeight, text)
			vec.Add(votes, passedShare*c.MeanWeight*scale, passed)
		}
		if evenness := vote(votes, levels); pass == 0 {
			share *= evenness
		}
		words = m.pass(passed, votes)
		var norm float64
		if passedLevels, norm = centre(passed); !(norm > 0) {
			return
		}
		scale = textNorm / norm
	}

	gain := share * passedGain * scale
	c.Mean = reweighed(c.Mean, 1-share, 1)
	c.Mean.Words = slices.Clone(c.Mean.Words)
	for b, own := range c.Mean.Words {
		c.Mean.Words[b] = own.Plus(gain*c.Geometry.Texts[b/2]/((1-share)*wordWeights[b]), words[b])
	}
	for class := range c.Offsets {
		c.Offsets[class] += c.MeanWeight * (share*textLevels[class] - gain*passedLevels[class])
	}
}

// wordWeights returns the kernel's weight on each sparse block.
func (m *Latent) wordWeights() []float64 {
	weights := make([]float64, len(m.mean.Words))
	for _, t := range m.mean.Kernel {
		if t.View.Sparse() {
			weights[t.Block] += t.Weight
		}
	}
	return weights
}

// reweighed returns e with its terms on text times one factor, and the rest times another.
func reweighed(e geometry.Expansion, text, rest float64) geometry.Expansion {
	e.Kernel = slices.Clone(e.Kernel)
	for j, t := range e.Kernel {
		if t.Source == geometry.TextSource {
			e.Kernel[j].Weight *= text
		} else {
			e.Kernel[j].Weight *= rest
		}
	}
	return e
}

// vote turns centred logits, whose means were the levels, into centred votes. It returns
// the entropy of the classes' shares of them, over its largest value.
func vote(logits vec.Mat, levels []float64) (evenness float64) {
	for class, level := range levels {
		vec.Affine(logits.Row(class), logits.Row(class), sharpening, level)
	}
	vec.Softmax(logits, nil)
	shares, _ := centre(logits)
	for class := range shares {
		votes := logits.Row(class)
		floats.Scale(math.Pow(1e-9+vec.Dot(votes, votes), -evening/2), votes)
	}
	return stat.Entropy(shares) / math.Log(float64(len(shares)))
}

// pass stores in dst what the anchors get from each other's votes, and returns it as functions of each sparse block.
func (m *Latent) pass(dst, votes vec.Mat) (words []sparse.Linear) {
	functions := latents(m.classes)
	vec.Scale(dst, 0)
	for b, graph := range m.space.wordGraphs() {
		words = append(words, graph.Pass(dst.Range(0, functions), m.space.geometry.Texts[b/2], votes.Range(0, functions)))
	}
	return words
}

// centre subtracts each row's mean, and returns those and the Frobenius norm of the rest.
func centre(m vec.Mat) (levels []float64, norm float64) {
	for i := range m.Rows() {
		levels = append(levels, stat.Mean(m.Row(i), nil))
		floats.AddConst(-levels[i], m.Row(i))
	}
	return levels, math.Sqrt(vec.Inner(m, m))
}
