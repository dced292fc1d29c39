package nb

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/learner"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTypedQuestionsShowTheRowAsTextAndHideItsLabel(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "mail.csv"), "size,<u>,class\n1.50,<i>\x1b[2J,secret\n2,b,other\n")
	text := question{layout: Must(newLayout(Must(data.File(path, data.Label("class")).Load()), nil))}.text()
	if !strings.Contains(text, "size: 1.50") || strings.ContainsAny(text, "\x1b") || strings.Contains(text, "secret") {
		t.Errorf("want the cells as written, with no control character or label, in:\n%s", text)
	}
}

func TestProseLeadsAndAnEmbeddingIsHidden(t *testing.T) {
	header, rows := []string{"size", "body"}, make([][]string, 40)
	for j := range 128 {
		header = append(header, "emb_"+strconv.Itoa(j))
	}
	for i := range rows {
		rows[i] = []string{strconv.Itoa(i % 7), strings.Repeat("some words ", 5+i)}
		for j := range 128 {
			rows[i] = append(rows[i], strconv.FormatFloat(float64((i+3)*(j+5)*7919%1009)/1009-0.5, 'f', 4, 64))
		}
	}
	table := Must(data.Records(header, rows).Load())
	for want, chosen := range map[string][]string{"body size": nil, "emb_3 size": {"emb_3", "size"}} {
		var names []string
		for _, c := range Must(newLayout(table, chosen)).cells(0) {
			names = append(names, c.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("the columns are %s, want %s", got, want)
		}
	}
	if _, err := newLayout(table, []string{"bdoy"}); err == nil || !strings.Contains(err.Error(), `no column "bdoy"`) {
		t.Errorf("error = %v", err)
	}
}

func TestPicturesComeOnlyFromTheTablesFolder(t *testing.T) {
	above := t.TempDir()
	folder := filepath.Join(above, "table")
	outside := write(t, filepath.Join(above, "outside.png"), "secret")
	Show(os.MkdirAll(filepath.Join(folder, "pictures", "folder.png"), 0o777), os.Symlink(outside, filepath.Join(folder, "link.png")), os.Symlink(above, filepath.Join(folder, "up")))
	inside := write(t, filepath.Join(folder, "pictures", "a.PNG"), "fine")
	write(t, filepath.Join(folder, "notes.txt"), "secret")
	l := Must(newLayout(Must(data.File(write(t, filepath.Join(folder, "t.csv"), "x\n1\n2\n")).Load()), nil))
	for path, shown := range map[string]bool{
		"pictures/a.PNG": true, `pictures\a.PNG`: true, inside: true,
		"../outside.png": false, outside: false, "link.png": false, "up/outside.png": false, "notes.txt": false,
		"pictures/folder.png": false, "https://example.invalid/a.png": false, "file://" + outside: false,
	} {
		if got := l.withPictures([]cell{{Text: path}})[0].Picture; got != map[bool]string{true: "data:image/png;base64,ZmluZQ=="}[shown] {
			t.Errorf("%s gives the picture %q", path, got)
		}
	}
}

func TestACardIgnoresAnAnswerToAnEarlierRow(t *testing.T) {
	c := newCard(t.Context())
	c.view.Serial = 1
	c.receive(`{"serial": 1, "action": "label", "text": "late"}`)
	c.receive(`{"serial": 2, "action": "label", "text": "meant"}`)
	if a, err := c.ask(question{layout: Must(newLayout(Must(data.Iris().Load()), nil))}); err != nil || a.Text != "meant" {
		t.Errorf("answer = %v, %v", a, err)
	}
}

func TestACardEndsWhenItsPageFallsSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCard(t.Context())
		c.watch()
		if remark := c.leave(); !strings.Contains(remark, "Run the cell again") {
			t.Errorf("the remark is %q", remark)
		}
	})
}

func TestTheGuessIsHiddenByDefaultAndInAnAudit(t *testing.T) {
	job := campaign(t, unlabelledIris())
	Show(job.Label(0, "a"), job.Label(149, "b"))
	shows := func(wanted bool) bool { return strings.Contains(Must(inStep(job, wanted)(nil)).remark, "guesses") }
	if shows(false) || !shows(true) {
		t.Error("the guess does not follow the option")
	}
	if Must(job.Audit(5)); shows(true) {
		t.Error("the guess is shown in an audit")
	}
}

// slow is a learner whose fits take time, and which tells how many labels the last one had.
type slow struct {
	fit    time.Duration
	labels *atomic.Int64
}

func (s slow) Fit(sample learner.Sample) (learner.Model, error) {
	time.Sleep(s.fit)
	s.labels.Store(int64(len(sample.Rows)))
	return learner.Logistic{}.Fit(sample)
}

// The clock is synctest's, on which only the learner and the reader take time.
func TestWorkingAhead(t *testing.T) {
	const reading = time.Second
	for _, name := range []string{"", "ann"} {
		for fit, lag := range map[time.Duration]int{0: 0, reading / 2: 1, 5 * reading / 2: 6} {
			synctest.Test(t, func(t *testing.T) {
				var fitted atomic.Int64
				path := filepath.Join(t.TempDir(), "labels")
				job := al.NewCampaign(path, unlabelledIris(), al.Annotator(name), al.Using(al.Method{Learner: slow{fit, &fitted}}))
				a := newAhead(t.Context(), job, false)
				var answered []int
				for i := range 30 {
					start := time.Now()
					row := Must(a.next(answered)).row
					if waited := time.Since(start); i > 1 && waited > quickFit || slices.Contains(answered, row) || i-int(fitted.Load()) > lag {
						t.Fatalf("with fits of %v, row %d came after %v and %d answers, from a model of %d", fit, row, waited, i, fitted.Load())
					}
					if fit == 0 && row != Must(job.Suggest(1)).Rows[0] {
						t.Fatalf("row %d is not the one that Suggest gives", row)
					}
					time.Sleep(reading)
					Show(job.Label(row, strconv.Itoa(row/50)))
					answered = append(answered, row)
				}
				time.Sleep(time.Minute) // for the last fit
			})
		}
	}
}
