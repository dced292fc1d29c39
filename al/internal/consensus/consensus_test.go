package consensus

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// itemsOf reads a line of labels for each person, with a dot where they gave none.
func itemsOf(lines ...string) (items []Item) {
	for p, line := range lines {
		for i, label := range strings.Fields(line) {
			if p == 0 {
				items = append(items, Item{})
			}
			if label != "." {
				items[i].Votes = append(items[i].Votes, Vote{strconv.Itoa(p), label})
			}
		}
	}
	return items
}

func ExampleDecide() {
	labels, _ := Decide(itemsOf("spam spam ham", "spam ham ham", "ham . ham"))
	fmt.Printf("%q\n", labels)
	// Output: ["spam" "" "ham"]
}

// The expected values follow from the definition, by a sum over all pairs of votes.
func TestAlpha(t *testing.T) {
	items := itemsOf("1 2 3 3 2 1 4 1 2 . .", "1 2 3 3 2 2 4 1 2 5 .", ". 3 3 3 2 3 4 2 2 5 1", "1 2 3 3 2 4 4 1 2 5 1")
	for numeric, want := range map[bool]float64{false: 0.743, true: 0.849} {
		var all []Vote
		var observed, expected float64
		for _, item := range items {
			all = append(all, item.Votes...)
			for _, a := range item.Votes {
				for _, b := range item.Votes {
					observed += math.Pow(distance(a, b, numeric), 2) / float64(len(item.Votes)-1)
				}
			}
		}
		for _, a := range all {
			for _, b := range all {
				expected += math.Pow(distance(a, b, numeric), 2) / float64(len(all)-1)
			}
		}
		if got := Alpha(items, numeric); math.Abs(got-want) > 5e-4 || math.Abs(got-(1-observed/expected)) > 1e-12 {
			t.Errorf("numeric %v: alpha is %v, want %v", numeric, got, want)
		}
	}
}

func TestMedian(t *testing.T) {
	for i, item := range itemsOf("0.1 9 5", "0.2 10 5", ". 1000 .") {
		if got, want := item.Median(), []string{"0.15", "10", "5"}[i]; got != want {
			t.Errorf("the median of %v is %s, want %s", item.Votes, got, want)
		}
	}
}

func TestEqualPeopleStayTiedThoughOneClassIsCommoner(t *testing.T) {
	usual := strings.Repeat("no ", 60) + strings.Repeat("yes ", 6)
	labels, accuracy := Decide(itemsOf(usual+"yes", usual+"no", usual+"."))
	if got := labels[len(labels)-1]; got != "" || accuracy == nil {
		t.Errorf("the label is %q with accuracies %v, want a tie", got, accuracy)
	}
}

// team is three people who label 300 items. The third is careless.
type team struct {
	classes, votes int
	accuracy       [2]float64
	lazy           bool // the careless one gives the first class, and not any
}

func (c team) label(rng *rand.Rand) (items []Item, truth []string) {
	const attentive = 0.2 // the share of items that the careless one reads
	for range 300 {
		class := rng.IntN(c.classes)
		var item Item
		for _, p := range slices.Sorted(slices.Values(rng.Perm(3)[:c.votes])) {
			vote := class
			switch u := rng.Float64(); {
			case p < 2 && u > c.accuracy[p]:
				vote = (class + 1 + rng.IntN(c.classes-1)) % c.classes
			case p == 2 && u > attentive && c.lazy:
				vote = 0
			case p == 2 && u > attentive:
				vote = rng.IntN(c.classes)
			}
			item.Votes = append(item.Votes, Vote{strconv.Itoa(p), strconv.Itoa(vote)})
		}
		items, truth = append(items, item), append(truth, strconv.Itoa(class))
	}
	return items, truth
}

// loss is the chance that a label is wrong. A tie is settled by lot among the votes.
func loss(item Item, label, truth string) float64 {
	switch label {
	case truth:
		return 0
	case "":
		return 1 - float64(item.tally()[truth])/float64(len(item.Votes))
	}
	return 1
}

func TestWeighingBeatsTheMajorityWithOneCarelessPersonInThree(t *testing.T) {
	const repeats = 40
	for _, c := range []team{
		{2, 2, [2]float64{0.9, 0.9}, false}, {4, 2, [2]float64{0.9, 0.9}, false}, {2, 2, [2]float64{0.9, 0.9}, true},
		{2, 3, [2]float64{0.95, 0.8}, false}, {4, 3, [2]float64{0.95, 0.8}, false}, {4, 3, [2]float64{0.9, 0.9}, false},
		{4, 3, [2]float64{0.9, 0.9}, true}, {2, 3, [2]float64{0.9, 0.9}, false},
	} {
		var weighed, plain, ties, found float64
		for seed := range uint64(repeats) {
			items, truth := c.label(rand.New(rand.NewPCG(seed, 1)))
			labels, accuracy := Decide(items)
			each := 100 / float64(repeats*len(items))
			for i, item := range items {
				weighed += each * loss(item, labels[i], truth[i])
				plain += each * loss(item, item.plurality(), truth[i])
				if labels[i] == "" {
					ties += each
				}
			}
			if accuracy["2"] < min(accuracy["0"], accuracy["1"]) {
				found++
			}
		}
		t.Logf("%+v: wrong %.1f%% by majority and %.1f%% weighed, with %.1f%% tied; the careless one came last %v times", c, plain, weighed, ties, found)
		// Of two classes and three votes, with two equals, no rule beats the majority.
		margin := 0.0
		if c.classes == 2 && c.votes == 3 && c.accuracy[0] == c.accuracy[1] {
			margin = 0.3
		}
		if weighed >= plain+margin || found < 0.9*repeats {
			t.Errorf("%+v: weighing did not help", c)
		}
	}
}
