package stream

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/index"
	"github.com/querist-al/querist/al/internal/leak"
)

// population is where streams come from, with the defaults that suit it.
type population struct {
	name, about   string
	notes         []string
	rows, columns int // of a stream
	testRows      int
	floor         float64
	class         Class
	method        Method
	draw          func(seed uint64) episode
}

// episode is one stream and the points to test on.
type episode struct {
	next func() (x []float64, label bool, err error)
	test testSet
}

type testPoint struct {
	x          []float64
	chanceTrue float64
}

type testSet []testPoint

func (t testSet) errorOf(predict func(x []float64) (bool, error)) (float64, error) {
	sum := 0.0
	for _, point := range t {
		says, err := predict(point.x)
		if err != nil {
			return 0, err
		}
		sum += math.Abs(float64(bit(says)) - point.chanceTrue)
	}
	return sum / float64(len(t)), nil
}

// guessError returns the error of always giving the commoner answer.
func (t testSet) guessError() float64 {
	share := 0.0
	for _, point := range t {
		share += point.chanceTrue / float64(len(t))
	}
	return min(share, 1-share)
}

func load(src data.Source) (*data.Table, error) {
	if src == nil {
		return nil, errors.New("there is no table: pass one such as data.File(path)")
	}
	return src.Load()
}

// tablePopulation shuffles the rows, since real files come sorted by class.
func tablePopulation(src data.Source, testShare float64) (*population, error) {
	table, err := load(src)
	if err != nil {
		return nil, err
	}
	classes := table.Classes()
	if len(classes) < 2 {
		return nil, fmt.Errorf("a stream needs 2 classes and %s has %d: name its label column with data.Label", table.Name(), len(classes))
	}
	if len(classes) > 2 {
		return nil, fmt.Errorf("a stream needs 2 classes and %s has %d: choose one, as in data.With(table, data.OneVsRest(%q))",
			table.Name(), len(classes), classes[0])
	}
	x := table.Matrix()
	var labelled testSet
	known := leak.Of(table)
	for i, row := range known.Rows {
		labelled = append(labelled, testPoint{x.RawRowView(row), float64(known.Classes[i])})
	}
	held := min(20_000, int(math.Ceil(testShare*float64(len(labelled)))))
	if held >= len(labelled) {
		return nil, fmt.Errorf("%s has %d labelled rows, too few for both a stream and a test set", table.Name(), len(labelled))
	}
	about := fmt.Sprintf("Each is a shuffle of the table, less %d test rows. True stands for %q.", held, classes[1]) + leak.LeftOut(table)
	var notes []string
	if unlabelled := table.Len() - len(labelled); unlabelled > 0 {
		notes = append(notes, fmt.Sprintf("Rows without a label (%d) were left out.", unlabelled))
	}
	if column := known.GroupColumn(); column != "" {
		known, _ = known.GroupedBy(column) // the table has the column
		notes = append(notes, fmt.Sprintf("%s, so models are tested on groups that they have not seen.", known.Repeats(column)))
	}
	if err := known.Check(); err != nil {
		return nil, err
	}
	draw := func(seed uint64) episode {
		order, tested := shuffled(len(labelled), seed), held
		if known.Groups != nil {
			tested = holdOutGroups(order, known.Groups, held, seed)
		}
		test := make(testSet, tested)
		for i := range test {
			test[i] = labelled[order[i]]
		}
		at := held - 1
		return episode{test: test, next: func() ([]float64, bool, error) {
			at++
			return labelled[order[at]].x, labelled[order[at]].chanceTrue == 1, nil
		}}
	}
	return &population{
		name: table.Name(), about: about, notes: notes, rows: len(labelled) - held, testRows: held, columns: x.RawMatrix().Cols,
		class: QuantileStumps(table, 32), method: Newton{}, draw: draw,
	}, nil
}

// holdOutGroups moves whole groups to the first held places of a shuffle, and returns
// how many rows they have. Rows that fill the places left over are not to be used,
// since the rest of their group is in the stream. If no group fits, a part of one must do.
func holdOutGroups(order, groups []int, held int, seed uint64) (tested int) {
	rank, rng := shuffled(slices.Max(groups)+1, seed+1), rand.New(rand.NewPCG(seed, 1))
	slices.SortStableFunc(order, func(a, b int) int { return rank[groups[a]] - rank[groups[b]] })
	tested = slices.IndexFunc(order, func(row int) bool { return groups[row] == groups[order[held]] })
	copy(order[held:], index.Draw(rng, order[held:], len(order)-held))
	return cmp.Or(tested, held)
}

func shuffled(n int, seed uint64) []int { return rand.New(rand.NewPCG(seed, 0)).Perm(n) }
