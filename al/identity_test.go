package al_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/testenv"
)

func TestALabelNeverGoesToAnotherRecord(t *testing.T) {
	for _, shape := range slices.Sorted(maps.Keys(shapes)) {
		present, asked := 0, 0
		for seed := range *identitySeeds {
			rng := rand.New(rand.NewPCG(seed, 3))
			l, journal := labelledLedger(t, rng, shape)
			had := map[int][]string{}
			for step := range 3 {
				for row, record := range l.records {
					had[record] = append(had[record], l.cells(row))
				}
				for range rng.IntN([]int{8, 60}[seed%2]) {
					switch row := rng.IntN(len(l.rows)); rng.IntN(3) {
					case 0:
						l.remove(row)
					case 1:
						l.correct(rng, row)
					default:
						l.add(rng)
					}
				}
				if rng.IntN(2) == 0 {
					l.shuffle(rng)
				}
				l.round([]string{"%v", "%v", "%.9g", "%.4f", "%.2f"}[rng.IntN(5)])
				job := l.open(journal)
				check(t, errors.Join(job.SetAside(), job.AddClass(fmt.Sprint("step ", step))))
				labels := must(job.Labels())
				wantLabels(t, l.open(journal), labels)
				for record := range 30 {
					if row := slices.Index(l.records, record); row >= 0 && step == 0 && had[record][0] != l.cells(row) {
						if present++; labels[row] == "" {
							asked++
						}
					}
				}
				if wrong := l.wrong(labels, had); wrong != nil {
					t.Errorf("%s, seed %d, step %d: %s", shape, seed, step, wrong)
				}
				// Between equal rows, either is right.
				if slices.ContainsFunc(slices.Collect(maps.Keys(labels)), func(row int) bool { return labels[row] != fmt.Sprint("record ", l.records[row]) }) {
					break
				}
			}
		}
		t.Logf("%s: %d of %d changed rows needed Reattach", shape, asked, present)
	}
}

var identitySeeds = flag.Uint64("identity-seeds", 8, "the runs of random edits for each shape of table")

// builtinLedger returns the features of a table, of which 30 rows are labelled with their own number.
func builtinLedger(t *testing.T, rng *rand.Rand, src data.Source) (l *ledger, journal string) {
	table := must(src.Load())
	l, journal = &ledger{header: table.Columns()}, filepath.Join(t.TempDir(), "job.labels")
	for row := range table.Len() {
		if slices.Index(table.Keys(), table.Keys()[row]) == row { // nothing shows which of two equal rows has changed
			l.rows = append(l.rows, table.Record(row)[:len(l.header)])
		}
	}
	l.records = rng.Perm(len(l.rows))
	job := l.open(journal)
	for record := range 30 {
		check(t, job.Label(slices.Index(l.records, record), fmt.Sprint("record ", record)))
	}
	return l, journal
}

func TestACorrectedCellInAnOrdinaryTableNeedsNoHelp(t *testing.T) {
	for _, src := range []data.Source{data.Iris(), data.Wine()} {
		rng := rand.New(rand.NewPCG(1, 7))
		labelled, journal := builtinLedger(t, rng, src)
		for _, also := range []string{"nothing", "sorted", "extended"} {
			for record := range 30 {
				l := &ledger{header: labelled.header, rows: slices.Clone(labelled.rows), records: slices.Clone(labelled.records)}
				row := slices.Index(l.records, record)
				l.rows[row] = slices.Clone(l.rows[row])
				l.rows[row][record%len(l.header)] = "12.3"
				for k := 0; also == "extended" && k < 20; k++ {
					l.rows, l.records = append(l.rows, slices.Repeat([]string{fmt.Sprint(k, ".5")}, len(l.header))), append(l.records, -1)
				}
				if also == "sorted" {
					l.shuffle(rng)
				}
				l.wantAll(t, l.header[0]+", "+also, l.open(journal))
			}
		}
	}
}

func TestANewRowThatIsLikeADeletedOneGetsNoLabel(t *testing.T) {
	for _, shape := range []string{"one number", "lengths", "a survey"} {
		rng := rand.New(rand.NewPCG(1, 8))
		l, journal := labelledLedger(t, rng, shape)
		row := slices.Index(l.records, 7)
		like := slices.Clone(l.rows[row])
		like[1] = "9"
		l.remove(row)
		for range 10 {
			l.add(rng)
		}
		l.rows[len(l.rows)-1] = like
		wantError(t, errOf(l.open(journal).Labels()), `("record 7") may now be`)
	}
}

func TestARowThatWasAlwaysNearGetsNoLabel(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 9))
	l, journal := new(shapes["measurements"]), filepath.Join(t.TempDir(), "job.labels")
	for range 2000 {
		l.add(rng)
	}
	for j := range l.header {
		copy(l.rows[2*j+1], l.rows[2*j])
		l.rows[2*j+1][j] = "7"
		check(t, l.open(journal).Label(2*j, "a"))
	}
	for j := range l.header {
		l.remove(j)
	}
	l.round("%.9g") // so that every row is new to the census
	job := l.open(journal)
	check(t, job.SetAside())
	wantLabels(t, job, map[int]string{})
}

// wantAll checks that each of the 30 labels is on its record.
func (l *ledger) wantAll(t *testing.T, what string, job *al.Campaign) {
	t.Helper()
	labels, err := job.Labels()
	if err != nil || len(labels) != 30 || l.wrong(labels, nil) != nil {
		t.Errorf("%s: %d labels, %v, %v", what, len(labels), l.wrong(labels, nil), err)
	}
}

func TestLabelsFollowRoundingAndACorrectedCell(t *testing.T) {
	for _, shape := range []string{"measurements", "an ID", "an index"} {
		for _, format := range []string{"%v", "%.15g", "%.9g", "%.7g", "%.5g", "%.6f", "%.4f", "%.3f", "%.2f"} {
			rng := rand.New(rand.NewPCG(1, 4))
			l, journal := labelledLedger(t, rng, shape)
			l.shuffle(rng)
			l.round(format)
			l.wantAll(t, shape+" as "+format, l.open(journal))
			for record := range 10 {
				l.correct(rng, slices.Index(l.records, record))
			}
			l.wantAll(t, shape+" corrected, as "+format, l.open(journal))

			// Each answer brings the journal up to date, so corrections do not add up.
			check(t, l.open(journal).Skip(slices.Index(l.records, 100)))
			for record := range 10 {
				l.correct(rng, slices.Index(l.records, record))
			}
			l.wantAll(t, shape+" corrected twice, as "+format, l.open(journal))
		}
	}
}

func TestLabelsFollowNoneBecomingBlankAmongFewAnswers(t *testing.T) {
	d := newDesk(t, []string{"a,None", "b,None", "a,red", "b,red"})
	check(t, errors.Join(d.open().Label(0, "cat"), d.open().Label(3, "dog")))
	d.write("x,y", []string{"b,red", "b,", "a,"})
	wantLabels(t, d.open(), map[int]string{2: "cat", 0: "dog"})
}

func TestWithAnIDAnyOtherCellMayChange(t *testing.T) {
	rng, id := rand.New(rand.NewPCG(1, 5)), data.ID("customer_id")
	l, journal := labelledLedger(t, rng, "an ID")
	check(t, l.open(journal, id).Skip(slices.Index(l.records, 100))) // it may be named late
	l.header = []string{"Customer ID", "height", "weight"}
	for _, row := range l.rows {
		row[1], row[2] = measurement(rng, 0), measurement(rng, 0)
	}
	l.shuffle(rng)
	l.wantAll(t, "all changed", l.open(journal, id))

	row := slices.Index(l.records, 7)
	l.rows[row][0] = "9999"
	wantError(t, errOf(l.open(journal, id).Labels()), `("record 7")`)
	l.rows[row][0] = l.rows[0][0]
	wantError(t, errOf(l.open(journal, id).Labels()), "row 0 has the same ID")
	l.rows[row][0] = ""
	wantError(t, errOf(l.open(journal, id).Labels()), fmt.Sprintf(`row %d, column "Customer ID": the ID is missing`, row))
}

func TestWhatIsNotClearIsShownAndSettledInOneCall(t *testing.T) {
	lines := append(points(40), "7.5,1.25", "7.5,3.75")
	d := newDesk(t, lines)
	check(t, errors.Join(d.open().Label(3, "a"), d.open().Label(40, "b")))

	// The row next to the deleted one differs from it in one cell, and always did.
	d.write("x,y", append(lines[:40:40], lines[41]))
	var missing *al.MissingRowsError
	if err := errOf(d.open().Labels()); !errors.As(err, &missing) || fmt.Sprint(missing.Rows, missing.Candidates) != "[40] [[40]]" {
		t.Fatalf("got %v", err)
	}
	wantText(t, missing.Error(), `row 40: "7.5, 3.75"`)

	lines[3] = "9.25,9.75"
	d.write("x,y", lines)
	wantError(t, errOf(d.open().Labels()), "What was row 3 (\"a\") may now be\n  row 3: \"9.25, 9.75\"")
	wantError(t, d.open().Reattach(map[int]int{3: 40}), "both the labels")
	wantError(t, d.open().Reattach(map[int]int{4: 3}), "no missing label was on row 4")
	for range 2 {
		check(t, d.open().Reattach(nil))
	}
	wantLabels(t, d.open(), map[int]string{3: "a", 40: "b"})
	wantText(t, must(d.open().Status()).String(), "1 labels were re-attached to rows whose cells had changed: rows 3.")

	lines[3], lines[0] = lines[0], "-9.5,-9.5"
	d.write("x,y", lines)
	for range 2 {
		check(t, d.open().Reattach(map[int]int{3: 0}))
	}
	wantLabels(t, d.open(), map[int]string{0: "a", 40: "b"})
}

func TestAnIndexThatTravelsTellsEqualRowsApart(t *testing.T) {
	d := newDesk(t, nil)
	d.write("index,colour,n", []string{"1001,red,1", "1002,blue,2", "1003,red,1"})
	check(t, errors.Join(d.open().Label(0, "a"), d.open().Label(2, "b")))
	d.write("index,colour,n", []string{"1003,red,1", "1002,blue,2", "1001,red,1"})
	wantLabels(t, d.open(), map[int]string{0: "b", 2: "a"})
	d.write("index,colour,n", []string{"0,blue,2", "1,red,1", "2,red,1"})
	wantLabels(t, d.open(), map[int]string{1: "a", 2: "b"})
	for _, left := range [][]string{{"1002,blue,2", "1003,red,1"}, {"1002,blue,2", "1003,red,1", "1004,red,1"}} {
		d.write("index,colour,n", left)
		wantError(t, errOf(d.open().Labels()), `changed: row 0 ("a"), numbered`)
	}
	check(t, d.open().SetAside())
	wantLabels(t, d.open(), map[int]string{1: "b"})
}

func TestALabelStaysWhereItWasWhenAnotherRowBecomesEqual(t *testing.T) {
	d := newDesk(t, nil)
	d.write("colour,n", []string{"red,7", "blue,2", "red,1"})
	check(t, d.open().Label(2, "a"))
	d.write("colour,n", []string{"red,1", "blue,2", "red,1"})
	wantLabels(t, d.open(), map[int]string{2: "a"})
	check(t, d.open().Label(1, "b"))
	wantLabels(t, d.open(), map[int]string{1: "b", 2: "a"})
}

func TestTheTablesLabelColumnAndTheJournal(t *testing.T) {
	d := newDesk(t, nil)
	d.write("x,kind", []string{"0.5,", "0.5,", "4.5,", "7.5,cat"})
	check(t, errors.Join(d.openWithKind().Label(0, "cat"), d.openWithKind().Label(2, "dog"), d.openWithKind().Label(3, "dog")))
	for _, copied := range [][]string{{"0.5,cat", "0.5,"}, {"0.5,", "0.5,cat"}} {
		d.write("x,kind", append(copied, "4.5,dog", "7.5,cat"))
		wantLabels(t, d.openWithKind(), map[int]string{slices.Index(copied, "0.5,cat"): "cat", 2: "dog", 3: "dog"})
	}
	if s := must(d.openWithKind().Status()); s.Conflicts != nil {
		t.Errorf("got %v", s.Conflicts)
	}

	d.write("x,kind", []string{"0.5,cat", "0.5,", "4.5,bird", "7.5,cat"})
	wantLabels(t, d.openWithKind(), map[int]string{0: "cat", 2: "bird", 3: "dog"})
	wantText(t, must(d.openWithKind().Status()).String(), `Row 2 counts as "bird" (answered "dog", and the table has "bird")`)
	check(t, d.openWithKind().Label(2, "dog"))
	wantLabels(t, d.openWithKind(), map[int]string{0: "cat", 2: "dog", 3: "dog"})
}

func TestLabelsOutlastOtherPrograms(t *testing.T) {
	pandas := func(script string) func(t *testing.T, from, folder string) (*exec.Cmd, string) {
		return func(t *testing.T, from, folder string) (*exec.Cmd, string) {
			return exec.Command(testenv.Python(t, "pandas"), "-c", "import pandas, sys; frame = pandas.read_csv(sys.argv[1]); "+script, from, folder+"/t.csv"), folder + "/t.csv"
		}
	}
	for name, resave := range map[string]func(t *testing.T, from, folder string) (*exec.Cmd, string){
		"pandas":         pandas("frame.to_csv(sys.argv[2])"),
		"pandas float32": pandas("frame.astype({c: 'float32' for c in 'abcde'}).astype({'a': 'float64'}).to_csv(sys.argv[2], index=False)"),
		"pandas rounded": pandas("frame.round(3).to_csv(sys.argv[2], sep=';', decimal=',', index=False)"),
		"LibreOffice": func(t *testing.T, from, folder string) (*exec.Cmd, string) {
			return exec.Command(testenv.Program(t, "soffice"), "-env:UserInstallation=file://"+folder+"/profile", "--headless", "--convert-to", "csv", "--outdir", folder, from), folder + "/t.csv"
		},
	} {
		t.Run(name, func(t *testing.T) {
			l, journal := labelledLedger(t, rand.New(rand.NewPCG(1, 6)), "measurements")
			text, from := strings.Join(l.header, ",")+"\n", filepath.Join(t.TempDir(), "t.csv")
			for _, row := range l.rows {
				text += strings.Join(row, ",") + "\n"
			}
			check(t, os.WriteFile(from, []byte(text), 0o600))
			cmd, to := resave(t, from, t.TempDir())
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			job := al.NewCampaign(journal, data.File(to), al.Using(logistic))
			if l.wantAll(t, name, job); name != "LibreOffice" && len(must(job.Status()).Reattached) == 0 {
				t.Error("no row had changed")
			}
		})
	}
}
