package notebooks

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/querist-al/querist/notebooks/internal/rig"
)

// These tests run the tutorials' cells without a kernel. A notebook becomes one
// program, which holds all its declarations and runs one cell's statements at a time.

// A course is a notebook taken apart.
type course struct {
	prose, declarations string
	statements          []string // of each cell that has some
	exercises           []exercise
}

// An exercise is a cell's statements, before and after the edit in its folded answer.
type exercise struct{ before, after string }

var (
	statementsMark = regexp.MustCompile(`(?m)^%%$`)
	editedLine     = regexp.MustCompile(`(?m)^- (.*)\n\+ (.*)$`)
	link           = regexp.MustCompile(`\]\(([^)#]*)[^)]*\)`)
)

func readCourse(t *testing.T, name string) (c course) {
	var nb struct {
		Cells []struct {
			Type   string `json:"cell_type"`
			Source []string
		}
	}
	rig.Check(t, json.Unmarshal([]byte(rig.Read(t, name)), &nb))
	for _, cell := range nb.Cells {
		source := strings.Join(cell.Source, "")
		if cell.Type == "code" {
			parts := statementsMark.Split(source, 2)
			c.declarations, c.statements = c.declarations+parts[0]+"\n", append(c.statements, parts[1:]...)
			continue
		}
		c.prose += source + "\n"
		if strings.HasPrefix(source, "<details>") {
			cell := c.statements[len(c.statements)-1]
			e := exercise{cell, cell}
			for _, edit := range editedLine.FindAllStringSubmatch(source, -1) {
				e.after = replaceOnce(t, e.after, edit[1], edit[2])
			}
			c.exercises = append(c.exercises, e)
		}
	}
	return c
}

func replaceOnce(t *testing.T, text, from, to string) string {
	t.Helper()
	if n := strings.Count(text, from); n != 1 {
		t.Fatalf("%q occurs %d times, want once", from, n)
	}
	return strings.Replace(text, from, to, 1)
}

// cellWith returns the statements of the first cell that holds the text.
func (c course) cellWith(t *testing.T, text string) string {
	for _, cell := range c.statements {
		if strings.Contains(cell, text) {
			return cell
		}
	}
	t.Fatalf("no cell holds %q", text)
	return ""
}

// compile builds the program, and returns a function that runs one of its cells
// in a new process, as the kernel does, beside the files that answers name.
func (c course) compile(t *testing.T) func(t *testing.T, cell string) output {
	dir, cells := t.TempDir(), map[string]int{}
	program := "package main\nimport process \"os\"\n" + c.declarations + "func main() {\nswitch process.Args[1] {\n"
	add := func(cell string) {
		if _, known := cells[cell]; !known {
			cells[cell] = len(cells)
			program += fmt.Sprintf("case \"%d\":%s\n", cells[cell], cell)
		}
	}
	for _, cell := range c.statements {
		add(cell)
	}
	for _, e := range c.exercises {
		add(e.after)
	}
	source, binary := filepath.Join(dir, "main.go"), filepath.Join(dir, "cells")
	rig.Write(t, source, program+"}\n}\n")
	if out, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, source).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for name, shift := range map[string]float64{"mail.csv": 0, "old.csv": 0, "new.csv": 2} {
		rig.Write(t, filepath.Join(dir, name), mail(name, shift))
	}
	return func(t *testing.T, cell string) output {
		cmd := exec.Command(binary, strconv.Itoa(cells[cell]))
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "QUERIST_DATA="+dir, "GONB_TMP_DIR="+dir) // so nothing is downloaded or left behind
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s\n%v\n%s", cell, err, out)
		}
		t.Logf("%s\n%s", cell, out)
		return output{t, string(out)}
	}
}

// mail returns a reader's table. What makes a mail spam changes in its last third,
// and shift moves its column of links.
func mail(seed string, shift float64) string {
	rng := rand.New(rand.NewPCG(uint64(seed[0]), 0))
	var text strings.Builder
	text.WriteString("date,links,capitals,spam\n")
	for row := range 336 {
		links, capitals := rng.NormFloat64(), rng.NormFloat64()
		score := links + 0.2*rng.NormFloat64()
		if row >= 224 {
			score += 1.5 * capitals
		}
		fmt.Fprintf(&text, "2024-%02d-%02d,%.3f,%.3f,%t\n", 1+row/28, 1+row%28, links+shift, capitals, score > 0)
	}
	return text.String()
}

// An output is what a cell printed.
type output struct {
	t    *testing.T
	text string
}

var number = regexp.MustCompile(`-?\d+(\.\d+)?(e[-+]\d+)?`)

// after returns the numbers on the rest of the line on which the text first occurs.
func (o output) after(text string) (numbers []float64) {
	o.t.Helper()
	line, _, _ := strings.Cut(o.from(text).text, "\n")
	for _, digits := range number.FindAllString(line, -1) {
		v, _ := strconv.ParseFloat(digits, 64)
		numbers = append(numbers, v)
	}
	return numbers
}

// from returns the output that follows the text.
func (o output) from(text string) output {
	o.t.Helper()
	_, rest, found := strings.Cut(o.text, text)
	if !found {
		o.t.Fatalf("the output lacks %q", text)
	}
	return output{o.t, rest}
}

// end returns the last value of a curve.
func (o output) end(curve string) float64 { return o.after("\n" + curve + "  ")[1] }

func (o output) says(parts ...string) bool {
	rig.Contains(o.t, o.text, parts...)
	return true
}

func eachCourse(t *testing.T, test func(t *testing.T, c course, want findings)) {
	eachTutorial(t, func(t *testing.T, name string) {
		if testing.Short() {
			t.Skip("it links a program for each tutorial")
		}
		test(t, readCourse(t, name), expected[name[:2]])
	})
}

func TestAnswersAndProseHold(t *testing.T) {
	eachCourse(t, func(t *testing.T, c course, want findings) {
		if len(c.exercises) != len(want.answers) {
			t.Fatalf("there are %d folded answers and %d checks of them", len(c.exercises), len(want.answers))
		}
		if len(want.answers) == 0 {
			return
		}
		run := c.compile(t)
		for i, e := range c.exercises {
			t.Run(fmt.Sprint("answer ", i+1), func(t *testing.T) {
				if before, after := run(t, e.before), run(t, e.after); before.text == after.text || !want.answers[i](before, after) {
					t.Error("the edit does not do what the answer says")
				}
			})
		}
		for text, holds := range want.prose {
			t.Run(text, func(t *testing.T) {
				if !holds(run(t, c.cellWith(t, text))) {
					t.Error("the cell does not show what the prose says")
				}
			})
		}
	})
}

// The check against the library must notice a change to the method, and later cells must follow it.
func TestLaterCellsUseTheReadersDefinitions(t *testing.T) {
	eachCourse(t, func(t *testing.T, c course, want findings) {
		change := want.change
		if change.from == "" {
			return
		}
		c.declarations = replaceOnce(t, c.declarations, change.from, change.to)
		run := c.compile(t)
		run(t, c.cellWith(t, change.check)).says("✗")
		if want.prose[change.later](run(t, c.cellWith(t, change.later))) {
			t.Errorf("the cell with %q shows what it did before", change.later)
		}
	})
}

// JupyterLab serves nothing above the tutorials' folder, and a copy has no manual beside it.
func TestTutorialsLinkToEachOtherOnly(t *testing.T) {
	index := readCourse(t, "00-index.ipynb").prose
	eachTutorial(t, func(t *testing.T, name string) {
		prose := readCourse(t, name).prose
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			if target := match[1]; target != "" && !strings.HasPrefix(target, "https://") {
				if _, err := os.Stat(target); err != nil || filepath.Base(target) != target || filepath.Ext(target) != ".ipynb" {
					t.Errorf("the link to %s is dead", target)
				}
			}
		}
		rig.Contains(t, prose, "After a kernel restart")
		if !strings.HasPrefix(name, "00") {
			rig.Contains(t, index, "("+name+")")
			rig.Contains(t, prose, "(00-index.ipynb)")
		}
	})
}
