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
	sampleTime = time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC)
	sample     = []Entry{
		{sampleTime, Label, 3, ID{0x1234, 0}, "spam", 0},
		{sampleTime, Label, 0, ID{1 << 63, 2}, `a "quoted", größer class`, 0},
		{sampleTime, Skip, 7, ID{7, 0}, "", 0},
		{sampleTime, Undo, 7, ID{7, 0}, "", 0},
		{sampleTime, AddClass, 0, ID{}, "ham", 0},
		{sampleTime, Audit, 9, ID{9, 0}, "ham", 0.125},
		{sampleTime, Unlabel, 3, ID{0x1234, 0}, "", 0},
		{sampleTime, SetAside, 0, ID{1 << 63, 2}, "", 0},
		{sampleTime, Columns, 0, ID{}, `["x","y"]`, 0},
	}
	anyTime = cmp.Options{cmpopts.IgnoreFields(Entry{}, "Time"), cmpopts.EquateEmpty()}
)

func add(j *Journal, entries ...Entry) error {
	_, err := j.Append(func(News) ([]Entry, error) { return entries, nil })
	return err
}

func read(t *testing.T, j *Journal) News {
	t.Helper()
	news, err := j.Read()
	if err != nil {
		t.Fatal(err)
	}
	return news
}

func fileWith(t *testing.T, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "job.labels")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func versionOne(tb testing.TB) []byte {
	tb.Helper()
	content, err := os.ReadFile("testdata/v1.labels")
	if err != nil {
		tb.Fatal(err)
	}
	return content
}

func TestVersionOneOpensWhole(t *testing.T) {
	unix := versionOne(t)
	for _, content := range [][]byte{unix, bytes.ReplaceAll(unix, []byte("\n"), []byte("\r\n"))} {
		if diff := cmp.Diff(sample, read(t, New(fileWith(t, content))).Entries); diff != "" {
			t.Error(diff)
		}
	}
}

func TestACutAtAnyByteLosesNoWholeLine(t *testing.T) {
	content := versionOne(t)
	path := fileWith(t, nil)
	for cut := range content {
		if err := os.WriteFile(path, content[:cut], 0o600); err != nil {
			t.Fatal(err)
		}
		whole := max(0, bytes.Count(content[:cut+1], []byte("\n"))-1)
		if err := add(New(path), sample[0]); err != nil {
			t.Fatalf("cut at %d: %v", cut, err)
		}
		want := slices.Concat(sample[:whole], sample[:1])
		if diff := cmp.Diff(want, read(t, New(path)).Entries, anyTime); diff != "" {
			t.Fatalf("cut at %d: %s", cut, diff)
		}
	}
}

func TestRefusedFilesAreLeftUntouched(t *testing.T) {
	future := []byte("2,something new")
	for want, content := range map[string][]byte{
		"not a Querist label journal":     []byte("x,y\n1,2\n"),
		"line 2: it does not match":       bytes.Replace(versionOne(t), []byte("spam"), []byte("eggs"), 1),
		"line 2: it has format version 2": []byte(header + string(future) + checksum(future) + "\n"),
	} {
		path := fileWith(t, content)
		if err := add(New(path), sample[0]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(after, content) {
			t.Errorf("%s: the file changed", want)
		}
	}
}

func TestReadersSeeOnlyNewsAndNoticeReplacement(t *testing.T) {
	path := filepath.Join(t.TempDir(), "job.labels")
	reader, writer := New(path), New(path)
	if news := read(t, reader); news.Restart || len(news.Entries) > 0 {
		t.Errorf("a missing file gave %+v", news)
	}
	if _, err := os.Stat(path); err == nil {
		t.Error("reading created the file")
	}
	for i, e := range sample[:3] {
		if i == 2 {
			os.Remove(path)
		}
		if err := add(writer, e); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(News{[]Entry{e}, i == 2}, read(t, reader), anyTime); diff != "" {
			t.Errorf("entry %d: %s", i, diff)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(versionOne(f))
	f.Add([]byte(header + ",x00000000\n"))
	f.Add([]byte(header + "1,\"" + checksum([]byte("1,\"")) + "\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		// Sealing each line takes the fuzzer past the checksum.
		sealed := []byte(header)
		for line := range bytes.SplitSeq(text, []byte("\n")) {
			line = line[:max(0, bytes.LastIndexByte(line, ','))]
			sealed = append(append(sealed, line...), checksum(line)+"\n"...)
		}
		for _, input := range [][]byte{text, sealed} {
			entries, _ := new(Journal).parse(input)
			for _, e := range entries {
				again, err := parseLine(bytes.TrimSuffix(e.appendLine(nil), []byte("\n")))
				if err != nil || again.ID != e.ID || again.Class != e.Class || again.Action != e.Action {
					t.Errorf("%+v came back as %+v, %v", e, again, err)
				}
			}
		}
	})
}
