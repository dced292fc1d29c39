package data

import (
	"fmt"
	"slices"
	"strings"

	"github.com/querist-al/querist/al/data/internal/cell"
)

// names finds columns by name: exactly, or else whatever the case and spacing.
type names struct {
	all    []string
	exact  map[string]int
	folded map[string][]int
}

func indexNames(all []string) names {
	n := names{all, make(map[string]int, len(all)), make(map[string][]int, len(all))}
	for j, name := range all {
		key := cell.FoldName(name)
		n.exact[name], n.folded[key] = j, append(n.folded[key], j)
	}
	return n
}

func (n names) lookUp(name string) (j int, found bool) {
	if j, found = n.exact[name]; found {
		return j, true
	}
	if alike := n.folded[cell.FoldName(name)]; len(alike) == 1 {
		return alike[0], true
	}
	return 0, false
}

func (n names) findAll(wanted []string) ([]int, error) {
	found := make([]int, len(wanted))
	for k, name := range wanted {
		var ok bool
		if found[k], ok = n.lookUp(name); !ok {
			return nil, fmt.Errorf("there is no column %q%s The columns are %s", name, suggest(name, n.all), list(n.all))
		}
	}
	return found, nil
}

// suggest ends a sentence about a name that was not found, with the nearest one if that is near.
func suggest(name string, among []string) string {
	best, least := "", 1+(len(name)+1)/3
	for _, candidate := range among {
		if longer := len(candidate) - len(name); max(longer, -longer) <= least {
			if d := typos(cell.FoldName(name), cell.FoldName(candidate)); d < least && len(name) > 2 {
				best, least = candidate, d
			}
		}
	}
	if best == "" {
		return "."
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// typos is like editDistance, but counts the right letters in the wrong order as one slip.
func typos(a, b string) int {
	if a != b && slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b)))) {
		return 1
	}
	return editDistance(a, b)
}

// editDistance returns the fewest insertions, deletions and changes of a byte that turn a into b.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}

// list quotes names for a message, shortening a long list in the middle.
func list(names []string) string {
	const most, atEnd = 24, 4
	var quoted []string
	for k, name := range names {
		if k < most-atEnd || k >= len(names)-atEnd {
			quoted = append(quoted, fmt.Sprintf("%.60q", name))
		}
	}
	if len(names) > most {
		quoted = slices.Insert(quoted, most-atEnd, fmt.Sprintf("… %d more …", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
