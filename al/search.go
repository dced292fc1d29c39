package al

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/search"
)

// Find makes a campaign a search for the rows of one class. [Campaign.Suggest] then
// gives the rows likeliest to be in it, and mixes in random ones as those run dry, to meet
// clusters that it has not seen. [Campaign.Status] says how many are left, and when to stop.
//
// Any other label counts as a miss. The search starts from the labels that there are,
// from [SearchWords], or from nothing. It ranks by a model of its own, unless [Using]
// names a learner or a strategy. See docs/search.md.
func Find(class string) Option {
	return func(s *settings) { s.searching, s.goal.Class = true, strings.TrimSpace(class) }
}

// SearchWords starts a search at the rows whose free text has these words, in any script
// and case, or words that begin with them. They count for less as labels come.
func SearchWords(words ...string) Option {
	words = slices.Clone(words)
	return func(s *settings) { s.goal.Words = words }
}

// Recall sets the share of its class that a search must find before [Campaign.Status]
// advises stopping. The default is 0.95.
func Recall(share float64) Option { return func(s *settings) { s.goal.Recall = share } }

// Confidence sets how sure a search must be of its [Recall]. The default is 0.95: at
// most one search in 20 is ever advised to stop short of it.
func Confidence(level float64) Option { return func(s *settings) { s.goal.Confidence = level } }

// SearchStatus is where a search stands. Skipped and tied rows are outside all its figures.
//
//	Class               string   // the one sought
//	Recall, Confidence  float64  // as wanted
//	Found               int
//	FoundAt             []int    // the number of labels at each find
//	Left                float64  // a rough estimate from that curve, or NaN with no labels
//	MostLeft            int      // a bound that holds with the Confidence
//	LeastRecall         float64  // Found/(Found + MostLeft), or 1 if MostLeft is 0
//	Reached             bool     // LeastRecall is at least Recall
//	LabelsToStop        int      // about how many more that takes, if none is a find
type SearchStatus = search.Progress

// settleSearch checks the settings of a search, and fills in their defaults.
func (s *settings) settleSearch(table *data.Table) (err error) {
	switch class := s.goal.Class; {
	case !s.searching && (s.goal.Words != nil || s.goal.Recall != 0 || s.goal.Confidence != 0):
		return errors.New(`al.SearchWords, al.Recall and al.Confidence belong to a search; name its class, as in al.Find("relevant")`)
	case !s.searching:
		return nil
	case table.NumericTarget():
		return fmt.Errorf("al.Find looks for a class, and the labels of %s are numbers; leave out al.Find, or label with classes", table.Name())
	case class == "":
		return errors.New(`al.Find needs the name of a class, as in al.Find("relevant")`)
	case len(s.classes) > 0 && data.FindClass(s.classes, class) < 0:
		return fmt.Errorf("al.Find names %q, which is not one of the classes %q; check the spelling, or add it to al.Classes", class, s.classes)
	case len(s.classes) == 1: // the misses need a name too, and any will do
		s.classes = nil
	}
	s.goal, err = s.goal.Settled()
	return err
}

// withSought returns the classes, and the sought one if they lack it.
func (s *settings) withSought(classes []string) []string {
	if s.searching && data.FindClass(classes, s.goal.Class) < 0 {
		classes = append(classes, s.goal.Class)
		slices.Sort(classes)
	}
	return classes
}

// method returns the campaign's method, as a search if it is one.
func (c *Campaign) method() loop.Method {
	if !c.settings.searching {
		return loop.Method(c.settings.method)
	}
	return c.settings.goal.Method(loop.Method(c.settings.method), c.searchState)
}

// searchState implements [search.State].
func (c *Campaign) searchState() (answers search.Answers, class int) {
	class = data.FindClass(c.store.Classes(), c.settings.goal.Class)
	rows, turns := c.store.Turns()
	for i, row := range rows {
		answers = append(answers, search.Answer{Row: row, Hit: c.store.Class(row) == class, Turn: turns[i]})
	}
	return answers, class
}

// examineSearch fills in where a search stands. It fits no model.
func (c *Campaign) examineSearch(s *Status) error {
	goal := c.settings.goal
	answers, class := c.searchState()
	s.Search = goal.Progress(c.settings.seed, answers, c.store.Unanswered())
	if len(goal.Words) > 0 {
		if _, err := c.current(); err != nil {
			return err
		}
		unmatched, err := search.Unmatched(c.pool, goal.Words)
		if err != nil {
			return err
		}
		s.searchNote = name.If(unmatched != nil, "These search words are in no row's text: %s. ", name.List(unmatched, strconv.Quote))
	}
	s.searchNote = strings.TrimSpace(s.searchNote + name.If(class < 0 && len(s.Classes) > 1, "The labels are %s. If one of them means %q, give that one to al.Find.", name.List(s.Classes, strconv.Quote), goal.Class))
	return nil
}
