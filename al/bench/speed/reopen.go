package main

import (
	"archive/zip"
	"bufio"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// workbookRows is the most rows that reopen puts in a workbook.
const workbookRows = 50_000

// A fileFormat writes a table whose first column is an ID if it is named so.
type fileFormat struct {
	name  string
	write func(w io.Writer, header []string, records iter.Seq[[]string])
}

var fileFormats = []fileFormat{
	{"CSV", writeDelimited}, {"gzip", writeGzip}, {"ARFF", writeARFF}, {"JSON Lines", writeJSONLines}, {"LIBSVM", writeLIBSVM}, {"workbook", writeWorkbook},
}

// reopen gives the processor time that a new process takes over a campaign of 200 labels on
// 16 columns of numbers, with and without a column that is left out. That is an ID or, in
// LIBSVM, the label.
func reopen() {
	steps, program := []string{"Suggest 1", "Suggest 10", "Status"}, inScratch("reopener")
	output(exec.Command("go", "build", "-o", program, "./al/bench/speed/reopener"))
	printHeader("File", "Rows", steps[0]+" (ms)", steps[1]+" (ms)", steps[2]+" (ms)")
	for _, n := range numbers(cmp.Or(*rows, "1000000")) {
		all := gaussianTask(n, 16, 3, 0)
		for _, f := range fileFormats {
			for _, id := range []bool{false, true} {
				t, name := all, f.name+map[bool]string{true: " with an ID"}[id]
				if !strings.Contains(name, *only) || id && f.name == "LIBSVM" {
					continue
				} else if f.name == "workbook" {
					t = all.head(workbookRows, 0)
				}
				table, journal := inScratch(name), inScratch(fmt.Sprint(name, n, ".labels"))
				emptyCache()
				t.writeAs(f, table, id)
				output(exec.Command(program, "start", table, journal))
				cells := []any{name, len(t.classes)}
				for _, step := range steps {
					times := make([]time.Duration, 7)
					for k := range times {
						times[k] = must(time.ParseDuration(output(exec.Command(program, step, table, journal))))
					}
					cells = append(cells, ms(median(times)))
				}
				printRow(cells...)
				check(os.Remove(table))
			}
		}
	}
}

func output(cmd *exec.Cmd) string {
	cmd.Stderr = os.Stderr
	return string(must(cmd.Output()))
}

// writeAs writes the numbers to six decimals, after an ID if that is wanted.
func (t task) writeAs(f fileFormat, path string, id bool) {
	header, first := []string{"id"}, map[bool]int{false: 1}[id]
	for j := range t.x.RawMatrix().Cols {
		header = append(header, fmt.Sprint("x", j))
	}
	file := must(os.Create(path))
	w := bufio.NewWriter(file)
	f.write(w, header[first:], func(yield func([]string) bool) {
		for i := range t.classes {
			record := []string{fmt.Sprintf("user_%07d", i)}
			for _, v := range t.x.RawRowView(i) {
				record = append(record, strconv.FormatFloat(v, 'f', 6, 64))
			}
			if !yield(record[first:]) {
				return
			}
		}
	})
	check(w.Flush())
	check(file.Close())
}

func writeDelimited(w io.Writer, header []string, records iter.Seq[[]string]) {
	fmt.Fprintln(w, strings.Join(header, ","))
	for record := range records {
		fmt.Fprintln(w, strings.Join(record, ","))
	}
}

func writeGzip(w io.Writer, header []string, records iter.Seq[[]string]) {
	packed := gzip.NewWriter(w)
	writeDelimited(packed, header, records)
	check(packed.Close())
}

func writeARFF(w io.Writer, header []string, records iter.Seq[[]string]) {
	fmt.Fprintln(w, "@relation pool")
	for _, name := range header {
		fmt.Fprintln(w, "@attribute", name, map[bool]string{true: "string", false: "numeric"}[name == "id"])
	}
	writeDelimited(w, []string{"@data"}, records)
}

func writeJSONLines(w io.Writer, header []string, records iter.Seq[[]string]) {
	for record := range records {
		for j, name := range header {
			if name == "id" {
				record[j] = strconv.Quote(record[j])
			}
			record[j] = `"` + name + `":` + record[j]
		}
		fmt.Fprintf(w, "{%s}\n", strings.Join(record, ","))
	}
}

func writeLIBSVM(w io.Writer, _ []string, records iter.Seq[[]string]) {
	for record := range records {
		label := map[bool]string{true: "-1", false: "1"}[record[0][0] == '-']
		for j := range record {
			record[j] = strconv.Itoa(j+1) + ":" + record[j]
		}
		fmt.Fprintln(w, label, strings.Join(record, " "))
	}
}

// writeWorkbook writes the few parts that a workbook needs.
func writeWorkbook(w io.Writer, header []string, records iter.Seq[[]string]) {
	const schemas = "http://schemas.openxmlformats.org/"
	const main, link = schemas + "spreadsheetml/2006/main", schemas + "officeDocument/2006/relationships"
	book := zip.NewWriter(w)
	for name, to := range map[string][2]string{"_rels/.rels": {"officeDocument", "xl/workbook.xml"}, "xl/_rels/workbook.xml.rels": {"worksheet", "worksheets/sheet1.xml"}} {
		fmt.Fprintf(must(book.Create(name)), `<Relationships xmlns="%spackage/2006/relationships"><Relationship Id="a" Type="%s/%s" Target=%q/></Relationships>`, schemas, link, to[0], to[1])
	}
	fmt.Fprintf(must(book.Create("xl/workbook.xml")), `<workbook xmlns=%q xmlns:r=%q><sheets><sheet name="pool" sheetId="1" r:id="a"/></sheets></workbook>`, main, link)
	fmt.Fprintf(must(book.Create("xl/styles.xml")), `<styleSheet xmlns=%q><fonts><font/></fonts><fills><fill/></fills><borders><border/></borders><cellXfs><xf/></cellXfs></styleSheet>`, main)
	sheet, line := must(book.Create("xl/worksheets/sheet1.xml")), 0
	writeRow := func(record []string) {
		line++
		fmt.Fprintf(sheet, `<row r="%d">`, line)
		for j, text := range record {
			if line == 1 || header[j] == "id" {
				fmt.Fprintf(sheet, `<c r="%c%d" t="inlineStr"><is><t>%s</t></is></c>`, 'A'+j, line, text)
			} else {
				fmt.Fprintf(sheet, `<c r="%c%d"><v>%v</v></c>`, 'A'+j, line, must(strconv.ParseFloat(text, 64)))
			}
		}
		fmt.Fprint(sheet, "</row>")
	}
	fmt.Fprintf(sheet, "<worksheet xmlns=%q><sheetData>", main)
	writeRow(header)
	records(func(record []string) bool { writeRow(record); return true })
	fmt.Fprint(sheet, "</sheetData></worksheet>")
	check(book.Close())
}
