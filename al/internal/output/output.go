// Package output writes result files: whole or not at all, and safe to open in
// a spreadsheet.
package output

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/zeebo/xxh3"
)

// Exists reports whether writing to path would replace something.
func Exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.Size() > 0 || !info.Mode().IsRegular())
}

// Occupied returns the error for a path that holds something other than kind.
func Occupied(path, kind string) error {
	return fmt.Errorf("%s exists and is not %s, so it was left untouched; choose another name, or delete the file", path, kind)
}

// Content writes a file's bytes.
type Content func(w *bufio.Writer) error

// Replace puts the content at path, in one step. Just before, it asks allow, unless
// that is nil, with the hashes of the file that is there ("" for none) and of the new one.
func Replace(path string, content Content, allow func(old, hash string) error) error {
	if path == "" {
		return errors.New("no file was named; give the path to write to")
	}
	f, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		// The cause alone, as the error's own path is that of a temporary file.
		return fmt.Errorf("%s cannot be written: %w; choose a folder that exists and that you may write to", path, cmp.Or(errors.Unwrap(err), err))
	}
	defer func() { _ = f.Cleanup() }()
	hash := xxh3.New()
	w := bufio.NewWriterSize(io.MultiWriter(f, hash), 1<<16)
	if err := content(w); err != nil {
		return err
	}
	if err := w.Flush(); err != nil {
		return err
	}
	if allow != nil {
		old, err := hashFile(path)
		if err == nil {
			err = allow(old, hashText(hash.Sum64()))
		}
		if err != nil {
			return err
		}
	}
	return f.CloseAtomicallyReplace()
}

func hashText(hash uint64) string { return fmt.Sprintf("h%016x", hash) }

func hashFile(path string) (string, error) {
	if !Exists(path) {
		return "", nil
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := xxh3.New()
	_, err = io.Copy(hash, f)
	return hashText(hash.Sum64()), err
}

// byteOrderMark makes Excel read the file as UTF-8.
const byteOrderMark = "\ufeff"

// CSV returns the content of a header and n lines, with every cell as [Text] returns
// it, or an error if path names another format. It will call fill concurrently, to
// pass lines lo to hi−1 to write.
func CSV(path string, header []string, n int, fill func(lo, hi int, write func(cells []string)) error) (Content, error) {
	return withHeader(path, header, func(w *bufio.Writer) error {
		return writeLines(w, len(header), n, func(text []byte, lo, hi int) ([]byte, error) {
			err := fill(lo, hi, func(cells []string) { text = append(appendCells(text, cells), '\n') })
			return text, err
		})
	})
}

func withHeader(path string, header []string, lines Content) (Content, error) {
	if slices.Contains([]string{".xlsx", ".xls", ".ods", ".parquet", ".json", ".gz"}, strings.ToLower(filepath.Ext(path))) {
		return nil, fmt.Errorf("%s would hold plain CSV under another format's name; end the name in .csv, which spreadsheets and pandas open", path)
	}
	return func(w *bufio.Writer) error {
		_, _ = w.WriteString(byteOrderMark) // the writer keeps its first error for Flush
		Line(w, header)
		return lines(w)
	}, nil
}

// Line writes one line, with every cell as [Text] returns it.
func Line(w *bufio.Writer, cells []string) { _, _ = w.Write(append(appendCells(nil, cells), '\n')) }

// HasColumns reports whether the file at path is one that [CSV] wrote, with
// these columns among its own.
func HasColumns(path string, columns ...string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	mark := make([]byte, len(byteOrderMark))
	if _, err := io.ReadFull(f, mark); err != nil || string(mark) != byteOrderMark {
		return false
	}
	header, err := csv.NewReader(io.LimitReader(f, 1<<22)).Read()
	return err == nil && !slices.ContainsFunc(columns, func(name string) bool { return !slices.Contains(header, name) })
}
