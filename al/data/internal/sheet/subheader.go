package sheet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/data/internal/cell"
)

// twoLines returns the first of two rows that name the columns together, or -1.
// Surveys and merged cells give these. The first column, which every row of data
// fills, is blank in the lower line, and that has names where the upper has none,
// or says the same of several questions.
func (h heading) twoLines() int {
	for i := h.remarks; i+2 < len(h.rows) && !h.isData(h.rows[i]); i++ {
		top, low := h.rows[i], h.rows[i+1]
		named, _ := top.filled()
		filled, distinct := low.filled()
		if numbers, _ := h.count(low); numbers > 0 || named < 2 || top.width != h.width || low.width != h.width ||
			top.texts[0] == "" || top.texts[1] == "" || low.texts[0] != "" ||
			slices.ContainsFunc(top.kinds, func(k cell.Kind) bool { return k == cell.Number || k == cell.Date }) {
			continue
		}
		if h.ordinary(i) || slices.ContainsFunc(h.rows[i+2:], func(r sampleRow) bool { return r.texts[0] == "" }) {
			break
		}
		completes := false
		for j, text := range low.texts {
			completes = completes || text != "" && top.texts[j] == ""
		}
		response := slices.ContainsFunc(low.texts, func(text string) bool { return strings.HasSuffix(text, "Response") })
		if completes || (distinct < filled || response) && !h.ordinary(i+1) {
			return i
		}
	}
	return -1
}

// fullNames returns the names that two lines give. Where an upper name spans
// several columns, each has its lower name, after the upper if it is not unique.
func fullNames(top, low []string) []string {
	uses := map[string]int{}
	for _, name := range slices.Concat(top, low) {
		uses[name]++
	}
	names, group := make([]string, len(top)), ""
	for j := range names {
		group = cmp.Or(top[j], group)
		switch spans := top[j] == "" || j+1 < len(top) && top[j+1] == "" && low[j+1] != ""; {
		case !spans || low[j] == "" || low[j] == "Response":
			names[j] = top[j]
		case uses[low[j]] > 1:
			names[j] = group + ": " + low[j]
		default:
			names[j] = low[j]
		}
	}
	return names
}

// describes reports whether row i, below the header, holds units or questions and
// not values: it has words where the rest have numbers or a few fixed answers.
// Units, which need less to show it, come first.
func (h heading) describes(i int, first bool) bool {
	r := h.rows[i]
	numbers, words := h.count(r)
	if numbers > 0 || h.ordinary(i) {
		return false
	}
	_, distinct := r.filled()
	dashes := slices.Contains(r.texts, "-") // for "no unit"
	if words >= 2 || first && dashes && (words == 1 || distinct == 1) {
		return true
	}
	odd := 2 * words
	for j, kind := range r.kinds[:min(len(r.kinds), h.width)] {
		if kind == cell.Word && !h.quantity[j] && h.fixedAnswers(i+1, j) {
			odd++
		}
	}
	return odd >= 3 && slices.ContainsFunc(r.texts, func(text string) bool { return strings.ContainsAny(text, " ?") })
}

// fixedAnswers reports whether, from row i on, column j has values and each of them recurs.
func (h heading) fixedAnswers(i, j int) bool {
	uses := map[string]int{}
	for _, r := range h.rows[i:] {
		if j < len(r.texts) && r.texts[j] != "" {
			uses[r.texts[j]]++
		}
	}
	for _, n := range uses {
		if n == 1 {
			return false
		}
	}
	return len(uses) > 0
}
