package browser

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/google/go-cmp/cmp"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/notebooks/internal/rig"
)

// mail writes a table that has one each of ham and spam, and a notebook with these
// cells after its campaign's. It returns the labels that are given.
func mail(t *testing.T, u *rig.User, cells ...string) map[int]string {
	var table strings.Builder
	table.WriteString("length,links,kind\n1.5,0.5,ham\n9.5,8.5,spam\n")
	for i := range 30 {
		fmt.Fprintf(&table, "%d.25,%d.75,\n", i*7%11, i*5%13)
	}
	rig.Write(t, u.Path("mail.csv"), table.String())
	u.Notebook("n.ipynb", append([]string{rig.Imports("al", "al/data", "al/nb") +
		`var job = al.NewCampaign("mail.labels", data.File("mail.csv", data.Label("kind")))`}, cells...)...)
	return map[int]string{0: "ham", 1: "spam"}
}

// checkLabels reads the journal as another process would.
func checkLabels(t *testing.T, u *rig.User, want map[int]string) {
	t.Helper()
	got, err := al.NewCampaign(u.Path("mail.labels"), data.File(u.Path("mail.csv"), data.Label("kind"))).Labels()
	rig.Check(t, err)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("labels (-want +got):\n%s", diff)
	}
}

const (
	liveCard   = ".querist-label:not(.querist-dead, .querist-ended)"
	openRow    = `document.querySelector("` + liveCard + `[aria-busy=false] .querist-row").dataset.row`
	openPrompt = ".jp-Stdin-input:not(.answered)"
)

// row waits for a card that takes an answer, and returns its row.
func (p tab) row() int {
	p.t.Helper()
	p.until(openRow)
	return p.MustEval(`() => +` + openRow).Int()
}

// click presses a button of the card with the mouse, and returns the card's row.
func (p tab) click(selector, text string) int {
	p.t.Helper()
	row := p.row()
	p.MustElementR(liveCard+" "+selector, text).MustClick()
	return row
}

// press types keys wherever the focus is, and returns the card's row.
func (p tab) press(keys string) int {
	p.t.Helper()
	row := p.row()
	p.Keyboard.MustType([]input.Key(keys)...)
	return row
}

func (p tab) untilText(text string) {
	p.t.Helper()
	p.until(fmt.Sprintf(`document.querySelector(".jp-Notebook").innerText.includes(%q)`, text))
}

func TestLabellingAcrossAReloadAndARestart(t *testing.T) {
	u, page := rig.NewUser(t), newTab(t)
	want := mail(t, u, "%%\nos.WriteFile(\"pid\", fmt.Append(nil, os.Getpid()), 0o600)\nnb.Label(job, 5)")
	rig.Write(t, u.Path("other.ipynb"), rig.Read(t, u.Path("n.ipynb")))
	// The kernel makes its workspace in the temporary folder, here within another.
	workspace := t.TempDir()
	rig.Write(t, workspace+"/go.work", "go 1.26\n")
	rig.Write(t, workspace+"/tmp/keep", "")
	u.Env = append(u.Env, "TMPDIR="+workspace+"/tmp")
	page.open(startLab(t, u))
	page.runAll()

	first := page.click(".querist-class", "spam")
	skipped := page.click(".querist-skip", ".")
	slip := page.press("2")
	page.click(".querist-undo", ".")
	page.click(".querist-row", ".") // the card must keep the keys: m would make the cell Markdown
	if again := page.press("am\r"); again != slip {
		t.Errorf("undo brought back row %d, want %d", again, slip)
	}
	page.click(".querist-earlier", "spam")
	if again := page.press("1"); again != first {
		t.Errorf("the earlier answer is of row %d, want %d", again, first)
	}
	want[slip], want[first] = "ham", "ham"

	page.press("New York\r")
	page.untilText("“New York” is not a class yet")
	const hostile = `<b>eggs</b> & "co"`
	page.MustElement(".querist-answer").MustSelectAllText().MustInput(hostile)
	want[page.click(".querist-new", ".")] = hostile
	page.row()
	checkLabels(t, u, want)

	page.MustEval(`() => jupyterapp.shell.currentWidget.context.save()`)
	if saved := rig.Read(t, u.Path("n.ipynb")); strings.Contains(saved, ".75<") || strings.Contains(saved, "<script") {
		t.Error("the saved notebook holds a row or a script")
	}
	page.MustEval(`() => { window.beforeReload = true; location.reload() }`)
	page.until(`!window.beforeReload && document.querySelector(".querist-dead").innerText.includes("run the cell again")`)
	page.connect()
	page.runAll()
	want[page.press("3")] = hostile
	page.row()
	page.runAll() // while the cell waits, which clears its card
	page.untilText("Label 1 of 5")

	// The cell is still waiting for an answer.
	pid, err := strconv.Atoi(rig.Read(t, u.Path("pid")))
	rig.Check(t, err)
	page.MustEval(`() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()`)
	page.until(`!document.querySelector("` + liveCard + `")`)
	rig.Eventually(t, "the cell's program to end", func() bool { return syscall.Kill(pid, 0) != nil })
	page.connect()
	checkLabels(t, u, want)

	page.runAll()
	for range 4 {
		want[page.press("1")] = "ham"
	}
	last := page.press("1")
	page.click(".querist-undo", ".")
	if again := page.press("2"); again != last || want[skipped] != "" {
		t.Errorf("undo at the end brought back row %d, want %d; the skipped row has the label %q", again, last, want[skipped])
	}
	want[last] = "spam"
	page.untilText("Saved 5 of 5 labels")
	page.Keyboard.MustType('m', 'd', 'd')
	page.until(`document.activeElement.matches(".querist-ended") && document.querySelectorAll(".jp-CodeCell").length === 2`)

	// A card in another notebook takes over the page's one socket.
	page.runAll()
	page.row()
	page.MustEval(`async () => { await jupyterapp.commands.execute("docmanager:open", {path: "other.ipynb"}) }`)
	page.until(`jupyterapp.shell.currentWidget.context.path === "other.ipynb"`)
	page.connect()
	page.runAll()
	page.until(`document.body.textContent.includes("replaced by another")`)
	want[page.press("1")] = "ham"
	page.row()
	checkLabels(t, u, want)
}

var askedRow = regexp.MustCompile(`Label \d+ of \d+: row (\d+)`)

// answer types a line at the prompt, and returns the row that was asked about.
func (p tab) answer(text string) int {
	p.t.Helper()
	p.until(fmt.Sprintf("document.querySelector(%q)", openPrompt))
	asked := askedRow.FindAllStringSubmatch(p.MustElement(".jp-Notebook").MustText(), -1)
	if asked == nil {
		p.t.Fatal("the prompt came before its row")
	}
	box := p.MustElement(openPrompt)
	box.MustEval(`() => this.classList.add("answered")`)
	box.MustInput(text)
	p.Keyboard.MustType(input.Enter)
	row, err := strconv.Atoi(asked[len(asked)-1][1])
	rig.Check(p.t, err)
	return row
}

func TestLabellingUnderHTTPSAndAURLPrefix(t *testing.T) {
	u, page := rig.NewUser(t), newTab(t)
	want := mail(t, u, cardAndChart, "%%\nnb.Label(job, 3, nb.Typed())")
	page.open(secured(t, startLab(t, u, "--ServerApp.base_url=/user/one/")))
	page.useCardAndChart(want)

	want[page.answer("spam")] = "spam"
	page.answer("skip")
	slip := page.answer("spam")
	page.answer("undo")
	if again := page.answer("ham"); again != slip {
		t.Errorf("undo brought back row %d, want %d", again, slip)
	}
	want[slip] = "ham"
	want[page.answer("new eggs")] = "eggs"
	page.untilText("Saved 3 of 3 labels and skipped 1")
	checkLabels(t, u, want)
}
