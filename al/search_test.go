package al_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/strategy"
)

// haystack is a table whose classes are known apart from it.
type haystack struct {
	header []string
	rows   [][]string
	truth  []string
}

// clustered has "rare" in the first 40 rows, in two clusters that lie far apart.
func clustered(rows int) haystack {
	rng, h := rand.New(rand.NewPCG(1, 1)), haystack{header: []string{"x", "y", "z"}}
	for i := range rows {
		centre, spread, class := 0.0, 1.0, []string{"a", "b"}[i%2]
		if i < 40 {
			centre, spread, class = float64(i%2)*7-3.5, 0.2, "rare"
		}
		cell := func(mean float64) string { return fmt.Sprintf("%.4f", mean+spread*rng.NormFloat64()) }
		h.rows, h.truth = append(h.rows, []string{cell(centre), cell(centre), cell(0)}), append(h.truth, class)
	}
	return h
}

// remarks has ten of some common words in each row. A "rare" row has the given word as well.
func remarks(rows int, rare map[int]string) haystack {
	rng, h := rand.New(rand.NewPCG(2, 2)), haystack{header: []string{"remark"}}
	common := strings.Fields("the parcel came late early box was fine and I would order again from this shop but price too high low")
	for i := range rows {
		var words []string
		for range 10 {
			words = append(words, common[rng.IntN(len(common))])
		}
		if h.truth = append(h.truth, "other"); rare[i] != "" {
			words, h.truth[i] = append(words, rare[i]), "rare"
		}
		h.rows = append(h.rows, []string{strings.Join(words, " ")})
	}
	return h
}

// labelled returns the table with a label column, which has the classes of some rows.
func (h haystack) labelled(known func(row int) bool) data.Source {
	var rows [][]string
	for i, row := range h.rows {
		if rows = append(rows, append(row, "")); known(i) {
			rows[i][len(row)] = h.truth[i]
		}
	}
	return data.With(data.Records(append(h.header, "class"), rows), data.Label("class"))
}

func (h haystack) campaign(path string, opts ...al.Option) *al.Campaign {
	return al.NewCampaign(path, data.Records(h.header, h.rows), append([]al.Option{al.Find("rare")}, opts...)...)
}

func (h haystack) search(t *testing.T, opts ...al.Option) *al.Campaign {
	return h.campaign(filepath.Join(t.TempDir(), "job.labels"), opts...)
}

func (h haystack) label(t *testing.T, job *al.Campaign, rows ...int) (hits int) {
	for _, row := range rows {
		if check(t, job.Label(row, h.truth[row])); h.truth[row] == "rare" {
			hits++
		}
	}
	return hits
}

func (h haystack) rounds(t *testing.T, job *al.Campaign, rounds, size int) (hits int) {
	for range rounds {
		hits += h.label(t, job, must(job.Suggest(size)).Rows...)
	}
	return hits
}

func TestASearchFindsBothClusters(t *testing.T) {
	h := clustered(1000)
	for name, c := range map[string]struct {
		option   al.Option
		examples []int
	}{
		"from nothing":                   {nil, nil},
		"from an example":                {al.Classes("a", "b", "rare"), []int{0}},
		"with only its class named":      {al.Classes("rare"), []int{0}},
		"by a learner that is given":     {al.Using(al.Method{Learner: learner.Forest{}}), []int{0, 1}},
		"by the classifier of campaigns": {al.Using(al.Method{Learner: learner.GP{}}), []int{0, 1}},
	} {
		job := h.search(t, c.option)
		if found := h.label(t, job, c.examples...) + h.rounds(t, job, 14, 10); found < 38 {
			t.Errorf("%s: found %d of 40 in 140 labels", name, found)
		}
	}
}

func TestASearchAdvisesByItsRecallAlone(t *testing.T) {
	h, path := clustered(1000), filepath.Join(t.TempDir(), "job.labels")
	job := h.campaign(path, al.Recall(0.8))
	if s := must(job.Status()); s.Stop || s.Search.MostLeft != 1000 || !strings.Contains(s.String(), `no row of class "rare" has been found`) {
		t.Errorf("with no labels, got %v", s)
	}
	h.label(t, job, 0, 1)
	h.rounds(t, job, 12, 10)
	early := must(job.Status()) // a classifier has settled by now
	if early.Stop || early.Search.Found != 40 || early.Search.Left > 3 || early.Changes != nil {
		t.Fatalf("got %v", early)
	}
	if again := must(h.campaign(path, al.Recall(0.8)).Suggest(20)); !slices.Equal(again.Rows, must(job.Suggest(20)).Rows) {
		t.Error("a resumed search suggests other rows")
	}
	if s := must(h.campaign(path, al.Budget(100)).Status()); s.Advice != al.BudgetSpent || !s.Stop {
		t.Errorf("got %v", s)
	}
	s := early
	for ; !s.Stop; s = must(job.Status()) {
		rows := must(job.Suggest(20)).Rows
		slices.Sort(rows) // the order within a batch must not matter
		h.label(t, job, rows...)
	}
	if foretold := early.Labelled + early.Search.LabelsToStop; s.Advice != al.RecallReached || s.Search.LeastRecall < 0.8 || s.Labelled > 450 || max(s.Labelled-foretold, foretold-s.Labelled) > 50 {
		t.Errorf("foretold %d labels, and got %v", foretold, s)
	}
	wantText(t, s.String(), `You can stop: with 95% confidence, you have found at least 80% of the rows of class "rare"`)

	for row, class := range must(job.Labels()) {
		if class == "a" {
			check(t, job.Label(row, "b"))
		}
	}
	if corrected := must(job.Status()).Search; corrected.MostLeft != s.Search.MostLeft {
		t.Errorf("corrections moved the bound from %d to %d", s.Search.MostLeft, corrected.MostLeft)
	}
}

func TestSearchWordsNeedNoVocabulary(t *testing.T) {
	h := remarks(300, map[int]string{7: "Chargebacks!", 70: "我要申请退款谢谢", 170: "МОШЕННИК", 270: "Kreditkartenbetrug"})
	for _, method := range []al.Method{{}, {Learner: learner.Logistic{}}, {Strategy: strategy.Margin{}}} {
		job := h.search(t, al.SearchWords("chargeback, 退款", "мошенник", "betrug", "zebra"), al.Using(method))
		if found := h.rounds(t, job, 1, 4); found != 4 {
			t.Errorf("%v: the first 4 rows hold %d of the matches", method, found)
		}
		wantText(t, must(job.Status()).String(), `in no row's text: "zebra"`)
	}
}

func TestALargePoolIsSearchedWhole(t *testing.T) {
	rare := map[int]string{}
	for i := range 12 {
		rare[1500*i] = "embezzlement"
	}
	for _, h := range []haystack{remarks(20_000, rare), clustered(40_000)} {
		job, first := h.search(t), slices.Index(h.truth[1:], "rare")+1
		h.label(t, job, 0, first, 101, 102)
		if found := h.rounds(t, job, 3, 5); found < 10 {
			t.Errorf("%v: found %d in 15 labels", h.header, found)
		}
	}
}

func TestASearchLearnsFromThousandsOfLabels(t *testing.T) {
	h := clustered(3000)
	job := al.NewCampaign(filepath.Join(t.TempDir(), "job.labels"), h.labelled(func(row int) bool { return row < 4 || row >= 1000 }), al.Find("rare"))
	if found := h.rounds(t, job, 1, 36); found < 34 {
		t.Errorf("found %d of the 36", found)
	}
}

func TestASearchExplainsWhatIsWrong(t *testing.T) {
	numbers, text := clustered(100), remarks(100, nil)
	for want, job := range map[string]*al.Campaign{
		"not one of the classes":     numbers.search(t, al.Classes("a", "b")),
		"needs the name of a class":  numbers.search(t, al.Find(" ")),
		"such as 0.9":                numbers.search(t, al.Recall(95)),
		"such as 0.95":               numbers.search(t, al.Confidence(1)),
		"are numbers":                numbers.search(t, al.Numbers()),
		"need a column of free text": numbers.search(t, al.SearchWords("x")),
		"any of the search words":    text.search(t, al.SearchWords("zebra")),
		"belong to a search":         al.NewCampaign(filepath.Join(t.TempDir(), "job.labels"), data.Iris(), al.Recall(0.9)),
	} {
		if _, err := job.Suggest(1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %v", want, err)
		}
	}
	job := numbers.search(t, al.Find("fraud"))
	if classes, _, _ := job.Classes(); !slices.Equal(classes, []string{"fraud"}) {
		t.Errorf("the classes on offer are %q", classes)
	}
	numbers.label(t, job, 0, 50)
	wantText(t, must(job.Status()).String(), `The labels are "a", "rare". If one of them means "fraud"`)
}

func TestCompareSaysWhatASearchSaves(t *testing.T) {
	table := clustered(500).labelled(func(int) bool { return true })
	c := must(al.Compare(table, al.Plan{Find: "rare", Recall: 0.8, Repeats: 4}))
	// In random order, the 32nd of 40 among 500 is expected at 32·501/41.
	random, _ := c.LabelsNeeded("Random order", 0.8)
	search, _ := c.LabelsNeeded("Search", 0.8)
	if saved, _ := c.LabelsSaved("Search"); random.Excludes(391) || search.Mean > 100 || fmt.Sprintf("%.3f", saved.Mean) != fmt.Sprintf("%.3f", random.Mean-search.Mean) {
		t.Errorf("saved %v in\n%v", saved, c)
	}
	wantText(t, c.Verdict(), "less reading")
	wantText(t, c.Verdict(), "The advice to stop")

	path := filepath.Join(t.TempDir(), "search.json")
	if check(t, c.Save(path)); must(al.LoadComparison(path)).String() != c.String() {
		t.Error("a saved search reads differently")
	}
	wantText(t, must(al.Compare(table, al.Plan{Find: "rare", Labels: 20, Repeats: 2})).Verdict(), "raise the plan's Labels")
	if _, err := al.Compare(table, al.Plan{Find: "fraud"}); err == nil || !strings.Contains(err.Error(), `"rare"`) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkSearchRound times one Suggest(20) after a first one, with so many labels in the table.
func BenchmarkSearchRound(b *testing.B) {
	rare := map[int]string{}
	for i := range 100 {
		rare[7*i] = "embezzlement"
	}
	for name, table := range map[string]func() haystack{
		"numbers=3000": func() haystack { return clustered(3000) }, "numbers=1000000": func() haystack { return clustered(1_000_000) },
		"text=3000": func() haystack { return remarks(3000, rare) }, "text=300000": func() haystack { return remarks(300_000, rare) },
	} {
		for _, labels := range []int{100, 2500} {
			b.Run(fmt.Sprintf("%s/labels=%d", name, labels), func(b *testing.B) {
				job := al.NewCampaign(filepath.Join(b.TempDir(), "job.labels"), table().labelled(func(row int) bool { return row < labels }), al.Find("rare"))
				must(job.Suggest(20))
				for b.Loop() {
					must(job.Suggest(20))
				}
			})
		}
	}
}
