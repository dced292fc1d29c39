// Package paper repeats the experiments of Anqi Liu, Lev Reyzin and Brian
// Ziebart, "Shift-Pessimistic Active Learning Using Robust Bias-Aware
// Prediction" (AAAI 2015), and sets each of their claims beside a measurement.
//
// [Run] with the zero [Protocol] is the whole study. Iris is built in. The other
// three sets are those of package uci, which downloads them on first use; one
// that cannot be had is left out, and every report names it. [Results.Table1]
// says how to supply it.
package paper

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/data/uci"
	"github.com/querist-al/querist/al/split"
)

// Set is a table and the class that is to be told from all its others.
type Set struct {
	Name     string
	Source   data.Source
	Positive string
}

// Sets returns the paper's four sets. It calls the second "Seed".
func Sets() []Set {
	return []Set{
		{"Iris", data.Iris(), "setosa"},
		{"Seeds", uci.Seeds(), "1"},
		{"Banknote", uci.Banknote(), "0"},
		{"E. coli", uci.Ecoli(), "cp"},
	}
}

// Protocol says what to run. Each split puts 80% of a set in the pool and tests
// on the rest, whose inputs the learners see but may not ask about. All methods
// share the splits and one random first label. The zero value is the paper's.
type Protocol struct {
	Sets    []Set       // nil means [Sets]
	Methods []al.Method // nil means [Methods]
	Repeats int         // the number of splits; 0 means 30
	Labels  int         // 0 means 20
	Seed    uint64
}

// Results is the outcome of [Run].
type Results struct {
	// Outcomes has an entry for each set that could be read.
	Outcomes []Outcome
	// Missing has an error for each that could not, which says how to supply it.
	Missing []error

	methods []string // the names of those asked for, without the baselines that Compare adds
	absent  []string // the names of the missing sets
}

// Outcome is the comparison of the methods on one set.
type Outcome struct {
	Set
	Table      *data.Table // with two classes
	Comparison *al.Comparison
}

// Run compares the protocol's methods on each of its sets. It is an error if no
// set can be read. An interrupt in a notebook ends the run with the splits and
// sets that have finished.
func Run(p Protocol) (*Results, error) {
	if len(p.Sets) == 0 {
		p.Sets = Sets()
	}
	if len(p.Methods) == 0 {
		p.Methods = Methods()
	}
	plan := al.Plan{
		Methods: p.Methods, Repeats: cmp.Or(p.Repeats, 30), Labels: cmp.Or(p.Labels, 20), Seed: p.Seed,
		Start: 1, Batch: 1, TestShare: 0.2, SeeTestInputs: true, Split: split.Random{}, Metric: al.Error, NoCeiling: true,
	}
	r := &Results{}
	for _, set := range p.Sets {
		table, err := set.load()
		if err != nil {
			r.Missing, r.absent = append(r.Missing, err), append(r.absent, set.Name)
			continue
		}
		c, err := al.Compare(table, plan)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", table.Name(), err)
		}
		r.Outcomes = append(r.Outcomes, Outcome{set, table, c})
		if c.Repeats() < plan.Repeats {
			break
		}
	}
	if len(r.Outcomes) == 0 {
		return nil, errors.Join(r.Missing...)
	}
	for _, result := range r.Outcomes[0].Comparison.Results[:len(p.Methods)] {
		r.methods = append(r.methods, result.Name)
	}
	return r, nil
}

func (s Set) load() (*data.Table, error) {
	if s.Source == nil {
		return nil, fmt.Errorf("%s is left out: it has no Source", s.Name)
	}
	table, err := data.With(s.Source, data.OneVsRest(s.Positive), data.Name(s.Name)).Load()
	if err != nil {
		return nil, fmt.Errorf("%s is left out: %w", s.Name, err)
	}
	return table, nil
}
