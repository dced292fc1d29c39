package journal

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var (
	// sample is what testdata/v1.labels holds, and how testdata/v2.labels begins.
	sample = []Entry{
		{Action: Label, Row: 3, ID: ID{0x1234, 0}, Class: "spam"},
		{Action: Label, ID: ID{1 << 63, 2}, Class: `a "quoted", größer class`},
		{Action: Skip, Row: 7, ID: ID{7, 0}},
		{Action: Undo, Row: 7, ID: ID{7, 0}},
		{Action: AddClass, Class: "ham"},
		{Action: Audit, Row: 9, ID: ID{9, 0}, Class: "ham", Chance: 0.125},
		{Action: Unlabel, Row: 3, ID: ID{0x1234, 0}},
		{Action: SetAside, ID: ID{1 << 63, 2}},
		{Action: Columns, Class: `["x","y"]`},
	}
	newInVersion2 = []Entry{
		{Action: Table, Row: 150, Detail: Detail{Hash: "h12"}},
		{Action: Label, Row: 1, ID: ID{1, 0}, Class: "12.5", By: "night shift, left", Detail: Detail{Fingerprint: "AQID", Over: "a.b"}},
		{Action: Out, Row: 2, ID: ID{2, 0}, Detail: Detail{File: "a&b, c.csv"}},
		{Action: Export, Detail: Detail{File: "all.csv", Hash: "h34"}},
	}
	unstamped = cmp.Options{cmpopts.IgnoreFields(Entry{}, "Time", "Name", "Undoes", "Version"), cmpopts.EquateEmpty()}
)

func add(j *Journal, entries ...Entry) error {
	_, err := j.Append(func(bool) ([]Entry, error) { return slices.Clone(entries), nil })
	return err
}

func read(t *testing.T, path string) []Entry {
	t.Helper()
	j := New(path)
	if _, err := j.Read(); err != nil {
		t.Fatal(err)
	}
	return j.Entries()
}

func fileWith(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "job.labels")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func text(tb testing.TB, path string) string {
	tb.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}

func TestEveryVersionOpensWholeAsEditorsSaveIt(t *testing.T) {
	for path, want := range map[string][]Entry{"testdata/v1.labels": sample, "testdata/v2.labels": slices.Concat(sample, newInVersion2)} {
		plain := text(t, path)
		for _, content := range []string{plain, "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"), strings.TrimSpace(plain), strings.ReplaceAll(plain, "\n", " \n\n")} {
			path := fileWith(t, content)
			got := read(t, path)
			if diff := cmp.Diff(want, got, unstamped); diff != "" || got[3].Undoes != got[2].Name || got[0].Time.Format(time.DateTime) != "2027-01-02 09:00:00" {
				t.Error(diff, got)
			}
			if err := add(New(path), sample[0]); err != nil || !slices.Equal(read(t, path)[:len(got)], got) || len(read(t, path)) != len(got)+1 {
				t.Errorf("continuing gave %v and\n%s", err, text(t, path))
			}
		}
	}
}

func TestAMigrationKeepsTheOriginalAndOthersFollowIt(t *testing.T) {
	original := text(t, "testdata/v1.labels")
	path := fileWith(t, original)
	link, other := path+".link", New(path)
	if _, err := other.Read(); err != nil || text(t, path) != original {
		t.Fatal("reading changed the file", err)
	}
	if os.Symlink(path, link) != nil || os.WriteFile(path+".v1", []byte("someone's"), 0o600) != nil || add(New(link), sample[0]) != nil || add(other, sample[1]) != nil {
		t.Fatal("cannot go on")
	}
	if got := text(t, path); text(t, path+".v1") != "someone's" || text(t, path+".v1-2") != original || !strings.HasPrefix(got, header) || strings.Count(got, "\n2,") != len(sample)+2 {
		t.Errorf("the journal is\n%s", got)
	}
}

func TestACutAtAnyByteLosesNoWholeLineAndErasesNothing(t *testing.T) {
	for name, all := range map[string][]Entry{"testdata/v1.labels": sample, "testdata/v2.labels": slices.Concat(sample, newInVersion2)} {
		content := text(t, name)
		for cut := range len(content) {
			path := fileWith(t, content[:cut])
			whole := max(0, strings.Count(content[:cut+1], "\n")-1)
			if err := add(New(path), sample[0]); err != nil {
				t.Fatalf("cut at %d: %v", cut, err)
			}
			want := slices.Clone(all[:whole])
			if start := strings.LastIndex(content[:cut+1], "\n") + 1; start > 0 && start < cut {
				want = append(want, Entry{Action: Torn, Detail: Detail{Text: strings.TrimSpace(content[start:cut])}})
			}
			if diff := cmp.Diff(append(want, sample[0]), read(t, path), unstamped); diff != "" {
				t.Fatalf("cut at %d: %s", cut, diff)
			}
		}
	}
}

func TestAnEditedLineIsRefusedUntilItIsMarked(t *testing.T) {
	for _, name := range []string{"testdata/v1.labels", "testdata/v2.labels"} {
		lines := strings.SplitAfter(text(t, name), "\n")
		changed := lines[0] + strings.TrimSpace(strings.Replace(lines[1], "spam", "ham", 1))
		path := fileWith(t, changed)
		if err := add(New(path), sample[0]); err == nil || !strings.Contains(err.Error(), "line 2: it does not match") || text(t, path) != changed {
			t.Errorf("got %v", err)
		}
		if got := read(t, fileWith(t, changed[:strings.LastIndex(changed, ",")]+",edited")); len(got) != 1 || got[0].Class != "ham" {
			t.Errorf("got %v", got)
		}
	}
}

func TestRefusedFilesAreLeftUntouched(t *testing.T) {
	for want, content := range map[string]string{
		"not a Querist label journal":     "x,y\n1,2\n",
		"line 2: it is not a whole entry": header + "2,2027\n" + header,
		"line 2: it has format version 3": header + "3,something new\n",
		"upgrade Querist":                 "querist_journal,something new\n",
	} {
		path := fileWith(t, content)
		if err := add(New(path), sample[0]); err == nil || !strings.Contains(err.Error(), want) || text(t, path) != content {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALaterAnswerIsLaterWhateverTheClocksSay(t *testing.T) {
	ahead := sample[0]
	ahead.Time, ahead.Name = time.Now().AddDate(1, 0, 0), "e1"
	path := fileWith(t, string(ahead.appendLine([]byte(header))))
	if err := add(New(path), sample[1]); err != nil || read(t, path)[1].Class != sample[1].Class {
		t.Error(err, read(t, path))
	}
}

func TestReadersNoticeEveryChange(t *testing.T) {
	path := filepath.Join(t.TempDir(), "job.labels")
	reader, writer := New(path), New(path)
	for i, step := range []struct {
		do      func() error
		changed bool
		entries int
	}{
		{func() error { return nil }, false, 0},
		{func() error { return add(writer, sample[:2]...) }, true, 2},
		{func() error { return add(reader, sample[2]) }, false, 3},
		{func() error { return os.Rename(fileWith(t, text(t, "testdata/v1.labels")), path) }, true, len(sample)},
		{func() error { return os.Remove(path) }, true, 0},
	} {
		if err := step.do(); err != nil {
			t.Fatal(err)
		}
		if changed, err := reader.Read(); err != nil || changed != step.changed || len(reader.Entries()) != step.entries {
			t.Errorf("step %d: %t, %v, %d entries", i, changed, err, len(reader.Entries()))
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(text(f, "testdata/v1.labels"))
	f.Add(text(f, "testdata/v2.labels"))
	f.Fuzz(func(t *testing.T, text string) {
		marked := []byte(header) // takes the fuzzer past the checksum
		for line := range strings.Lines(text) {
			marked = append(marked, line[:max(0, strings.LastIndexByte(line, ','))]+",edited\n"...)
		}
		for _, input := range []string{text, string(marked)} {
			c, _ := parse(input)
			for _, e := range c.entries {
				again, err := parseLine(string(bytes.TrimSuffix(e.appendLine(nil), []byte("\n"))))
				if err != nil || again.ID != e.ID || again.Class != e.Class || again.Action != e.Action || again.Detail != e.Detail {
					t.Errorf("%+v came back as %+v, %v", e, again, err)
				}
			}
		}
	})
}
