package format

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/data/internal/store"
	"github.com/querist-al/querist/al/internal/testenv"
)

const parts = "Parts\r\nsize;kind\r\n1,5;né\r\n1,234;\"a\r\nb\"\r\n7;c\r\n8;c\r\nTotal;9\r\n"

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

// rowsOf returns the text and the values of each row, under the columns' names.
func rowsOf(s *sheet.Sheet) (rows []string) {
	for i := range s.Rows {
		rows = append(rows, fmt.Sprintf("%q %q %x", s.Header(), s.Record(i), recast[byte](s.Values[i*s.Stride:][:s.Stride])))
	}
	return rows
}

func streamed(r io.Reader, o Options) (rows, notes []string, err error) {
	for s, err := range Pieces(r, o) {
		if err != nil {
			return nil, nil, err
		}
		rows, notes = append(rows, rowsOf(s)...), s.Notes
	}
	return rows, notes, nil
}

func checkStream(t *testing.T, content string, o Options) {
	t.Helper()
	cache := t.TempDir()
	t.Setenv("QUERIST_CACHE", cache)
	rows, notes, err := streamed(iotest.OneByteReader(strings.NewReader(content)), o)
	if left, _ := os.ReadDir(cache); err != nil || len(left) > 0 {
		t.Fatalf("error %v, and the cache holds %v", err, left)
	}
	whole, err := from(strings.NewReader(content), int64(len(content)), o, store.Slot{})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(whole.Notes, notes) + cmp.Diff(rowsOf(whole), rows); diff != "" {
		t.Error(diff)
	}
}

func TestAStreamIsDecodedAsAFileIs(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(parts)
	legacy, _ := charmap.Windows1252.NewEncoder().String(parts)
	for _, content := range []string{parts, "\ufeff" + parts, utf16, gzipped(utf16), gzipped(parts[:20]) + gzipped(parts[20:])} {
		checkStream(t, content, Options{})
	}
	checkStream(t, legacy, Options{Encoding: charmap.Windows1252})
	checkStream(t, gzipped("x,note\n"+strings.Repeat("1.5,"+strings.Repeat("a", 4000)+"\n", 1100)), Options{})
}

func TestRealFilesStreamAsTheyRead(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "files"), "*.[cdt][sax][vt]*"))
	if len(paths) == 0 {
		t.Fatal("there are no files")
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) { checkStream(t, string(content), Options{}) })
	}
}

func TestOnlyDelimitedTextIsStreamed(t *testing.T) {
	const arff = "@relation r\n@attribute a real\n@data\n1\n"
	for _, content := range []string{arff, gzipped(arff), "1 1:2\n", npyMagic + "\x01\x00", parquetMagic, zipMagic + "xl/worksheets/"} {
		if _, _, err := streamed(strings.NewReader(content), Options{Encoding: charmap.Windows1252}); !errors.Is(err, ErrNotDelimited) {
			t.Errorf("%q gives %v", content, err)
		}
	}
	for content, want := range map[string]string{"": "no rows", "x,y\n": "no rows", `[{"x": 1}]`: "JSON", gzipped(parts)[:40]: "cut short"} {
		if _, _, err := streamed(strings.NewReader(content), Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", content, err, want)
		}
	}
}

func TestAFailedReadIsNotTheEndOfAStream(t *testing.T) {
	for _, rows := range []int{0, 1, headSize} {
		broken := io.MultiReader(strings.NewReader(strings.Repeat("1,2\n", rows)), iotest.ErrReader(io.ErrUnexpectedEOF))
		if _, _, err := streamed(broken, Options{}); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("after %d rows: %v", rows, err)
		}
	}
}

// terminal waits for more text if it is read again after an end.
type terminal struct {
	io.Reader
	ends int
}

func (t *terminal) Read(p []byte) (int, error) {
	n, err := t.Reader.Read(p)
	if err != nil {
		t.ends++
	}
	return n, err
}

func TestTypedTextNeedsOneEnd(t *testing.T) {
	typed := &terminal{Reader: strings.NewReader(parts)}
	if rows, _, err := streamed(typed, Options{}); err != nil || len(rows) != 4 || typed.ends != 1 {
		t.Errorf("%d rows after %d ends, error %v", len(rows), typed.ends, err)
	}
}

func BenchmarkPieces(b *testing.B) {
	text := strings.Repeat("0.123456,-17.25,3,red,2024-01-05,1e-3\n", 1<<20)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		for _, err := range Pieces(strings.NewReader(text), Options{}) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
