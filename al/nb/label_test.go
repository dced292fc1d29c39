package nb

import (
	"bufio"
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/janpfeifer/gonb/gonbui"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
)

func campaign(t *testing.T, pool data.Source, opts ...al.Option) *al.Campaign {
	opts = append(opts, al.Using(al.Method{Learner: learner.Logistic{}}))
	return al.NewCampaign(filepath.Join(t.TempDir(), "labels"), pool, opts...)
}

func unlabelledIris() data.Source { return data.With(data.Iris(), data.HideLabels()) }

// typeIn labels with the lines of input, and returns all that the user would read.
func typeIn(t *testing.T, job *al.Campaign, n int, input string) string {
	t.Helper()
	var out strings.Builder
	summary, err := label(job, n, options{}, func() labeller {
		return &typist{ctx: t.Context(), in: bufio.NewScanner(strings.NewReader(input)), out: &out}
	})
	if err != nil {
		t.Fatal(err)
	}
	return out.String() + summary
}

func labelsOf(t *testing.T, job *al.Campaign) map[int]string {
	t.Helper()
	labels, err := job.Labels()
	if err != nil {
		t.Fatal(err)
	}
	return labels
}

func TestTypedSessions(t *testing.T) {
	for _, c := range []struct {
		name, input string
		classes     []string
		labels      string // sorted
		says        string
	}{
		{"to the goal", "a\nA \n1\na\n", nil, "a a a", "Saved 3 of 3 labels."},
		{"a slip", "spam\nsapm\n", nil, "spam", "type “new sapm”"},
		{"numbers keep their meaning", "z\nnew a\n1\n", nil, "a z z", "1 for z, 2 for a"},
		{"a skip does not count", "skip\na\nstop\na\n", nil, "a", "Saved 1 of 3 labels and skipped 1."},
		{"undo", "a\nnew slip\nundo\n2\na\n", nil, "a a", "“2” is not a class yet"},
		{"nothing to undo", "undo\n", nil, "", "no answer to undo"},
		{"an empty line", "\n", nil, "", "Not saved"},
		{"fixed classes", "new c\nc\n2\n", []string{"a", "b"}, "b", "not one of the classes"},
		{"classes that are numbers", "1\n2\n", []string{"0", "1"}, "1", "Type 0, 1, skip"},
		{"a name that begins with New", "New York\nnew jersey\n/new New Haven\nNew Delhi\n", nil, "New Haven New York", "type “/new New Delhi”"},
		{"a class named like a command", "stop\n/stop\ngo\n", []string{"stop", "go"}, "stop", "Saved 1 of 3"},
	} {
		t.Run(c.name, func(t *testing.T) {
			job := campaign(t, unlabelledIris(), al.Classes(c.classes...))
			out := typeIn(t, job, 3, c.input)
			if got := strings.Join(slices.Sorted(maps.Values(labelsOf(t, job))), " "); got != c.labels || !strings.Contains(out, c.says) {
				t.Errorf("labels %q, want %q and the words %q in:\n%s", got, c.labels, c.says, out)
			}
		})
	}
}

func TestUndoAsksAgainAboutARowOfAnEarlierCall(t *testing.T) {
	job := campaign(t, unlabelledIris(), al.Classes("a", "b"))
	typeIn(t, job, 1, "a\n")
	row := slices.Collect(maps.Keys(labelsOf(t, job)))[0]
	typeIn(t, job, 1, "undo\nb\n")
	if got := labelsOf(t, job); !maps.Equal(got, map[int]string{row: "b"}) {
		t.Errorf("labels = %v, want row %d changed to b", got, row)
	}
}

func TestASessionEndsWithThePool(t *testing.T) {
	job := campaign(t, data.FromMatrix(mat.NewDense(2, 1, []float64{1, 2})))
	for _, want := range []string{"Saved 2 of 5 labels", "Saved 0 of 5 labels"} {
		if out := typeIn(t, job, 5, "a\na\na\n"); !strings.Contains(out, want) || !strings.Contains(out, "No row is left") {
			t.Errorf("want %q and that no row is left in:\n%s", want, out)
		}
	}
}

func TestAnAnswerThatCannotBeSavedIsNotCounted(t *testing.T) {
	job := al.NewCampaign(filepath.Join(t.TempDir(), "no such folder", "labels"), unlabelledIris())
	var out strings.Builder
	summary, err := label(job, 1, options{}, func() labeller {
		return &typist{ctx: t.Context(), in: bufio.NewScanner(strings.NewReader("a\n")), out: &out}
	})
	if err == nil && (!strings.Contains(out.String(), "Not saved") || !strings.HasPrefix(summary, "Saved 0")) {
		t.Errorf("no sign of the failure in:\n%s%s", &out, summary)
	}
}

func TestWaitingEndsOnInterruptOrSilence(t *testing.T) {
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	for want, who := range map[string]*typist{"Saved 0": {ctx: stopped}, "Nobody answered": {ctx: t.Context(), patience: time.Millisecond}} {
		silence, keys := io.Pipe()
		defer keys.Close()
		who.in, who.out = bufio.NewScanner(silence), io.Discard
		if summary, err := label(campaign(t, unlabelledIris()), 1, options{}, func() labeller { return who }); err != nil || !strings.Contains(summary, want) {
			t.Errorf("summary %q and error %v, want %q", summary, err, want)
		}
	}
}

func TestWithoutABrowser(t *testing.T) {
	defer func(was bool) { gonbui.IsNotebook = was }(gonbui.IsNotebook)
	gonbui.IsNotebook = true
	t.Setenv("GONB_JUPYTER_KERNEL_ID", "")
	t.Setenv("VSCODE_CWD", "")
	run := func(job *al.Campaign, o options) (string, error) {
		return label(job, 10, o, func() labeller { return o.labeller(t.Context()) })
	}

	job := campaign(t, unlabelledIris())
	if summary, err := run(job, options{}); err != nil || !strings.Contains(summary, "no browser") || len(labelsOf(t, job)) != 0 {
		t.Errorf("with no script: %q, %v", summary, err)
	}
	if summary, err := run(job, options{script: data.Iris()}); err != nil || !strings.Contains(summary, "Saved 10 of 10") || !strings.Contains(summary, "known classes") {
		t.Errorf("with a script: %q, %v", summary, err)
	}
	iris := Must(data.Iris().Load())
	for row, class := range labelsOf(t, job) {
		if want := iris.Classes()[row/50]; class != want {
			t.Errorf("row %d is %s, want %s", row, class, want)
		}
	}
	others := data.With(data.Iris(), data.Where(func(r data.Row) bool { return r.Index > 0 }))
	for want, script := range map[string]data.Source{"same rows": others, "no class": unlabelledIris()} {
		if _, err := run(job, options{script: script}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
	}
}

func TestAClassKeepsItsNumberFromCallToCall(t *testing.T) {
	job := campaign(t, unlabelledIris())
	typeIn(t, job, 3, "z\nnew slip\nnew m\n")
	Show(job.Unlabel(Must(job.Recent(2)).Rows[1]), job.AddClass("a"))
	if out := typeIn(t, job.As(""), 1, "2\n"); !strings.Contains(out, "1 for z, 3 for m, 4 for a") || !strings.Contains(out, "Saved 0") {
		t.Errorf("the numbers have moved in:\n%s", out)
	}
}

func TestASearchOffersItsClassFromTheStart(t *testing.T) {
	if out := typeIn(t, campaign(t, unlabelledIris(), al.Find("rare")), 2, "new other\n1\n"); !strings.Contains(out, "1 for rare, 2 for other") {
		t.Errorf("the class is not offered in:\n%s", out)
	}
}

func TestNumbersAreTyped(t *testing.T) {
	job := al.NewCampaign(filepath.Join(t.TempDir(), "labels"), data.FromMatrix(mat.NewDense(3, 1, []float64{1, 2, 3})), al.Numbers())
	out := typeIn(t, job, 2, "many\nInf\nnew 3\n12,5\n-1e3\n")
	if got := slices.Sorted(maps.Values(labelsOf(t, job))); !slices.Equal(got, []string{"-1000", "12.5"}) || strings.Count(out, "Not saved") != 3 {
		t.Errorf("labels %q after:\n%s", got, out)
	}
	if guess := Must(inStep(job, true)(nil)).remark; !strings.Contains(guess, " to ") {
		t.Errorf("the guess is %q, want an interval", guess)
	}
}

func TestReviewRulesOnDisagreements(t *testing.T) {
	job := campaign(t, unlabelledIris())
	for name, answers := range map[string][]string{"ann": {"a", "a", "a"}, "bob": {"a", "b", "a"}, "cy": {"b"}} {
		for row, class := range answers {
			Show(job.As(name).Label(row, class))
		}
	}
	var out strings.Builder
	summary := Must(review(job, options{}, func() labeller {
		return &typist{ctx: t.Context(), in: bufio.NewScanner(strings.NewReader("skip\nundo\nb\nskip\n")), out: &out}
	}))
	if got := labelsOf(t, job); !maps.Equal(got, map[int]string{0: "a", 1: "b", 2: "a"}) || summary != "Reviewed 2 of 2 rows, and saved 1 answers." ||
		!strings.Contains(out.String(), "ann: “a”, bob: “b”. A tie.") {
		t.Errorf("labels %v after:\n%s%s", got, &out, summary)
	}
}

func TestAConfirmedLabelIsNotReviewedAgain(t *testing.T) {
	job := campaign(t, unlabelledIris())
	for row := range 100 {
		Show(job.Label(row, []string{"a", "b"}[row/50]))
	}
	Show(job.Label(7, "b"))
	for _, step := range [][2]string{{"skip\n", "saved 0"}, {"b\n", "saved 1"}, {"", "No label needs"}} {
		summary := Must(review(job, options{}, func() labeller {
			return &typist{ctx: t.Context(), in: bufio.NewScanner(strings.NewReader(step[0])), out: new(strings.Builder)}
		}))
		if !strings.Contains(summary, step[1]) {
			t.Errorf("after %q: %s", step[0], summary)
		}
	}
	Must(job.Undo())
	if suspects := Must(job.Status()).Suspects; len(suspects) != 1 || suspects[0].Row != 7 || suspects[0].Given != "b" {
		t.Errorf("with the confirmation undone, the suspects are %v", suspects)
	}
}

// A cell that labels an audit's outstanding rows asks for none when it is run again.
func TestACountOfZeroAsksNothing(t *testing.T) {
	if got := typeIn(t, campaign(t, unlabelledIris()), 0, "setosa\n"); !strings.HasPrefix(got, "Saved 0 of 0 labels. In all, 0 of") {
		t.Errorf("got %q", got)
	}
}
