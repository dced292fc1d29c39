package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/data/internal/store"
)

// Read returns the cells of the file at path. They enter the cache with [sheet.Sheet.Cache].
func Read(path string, o Options) (s *sheet.Sheet, err error) {
	defer store.Sweep()
	full, _ := filepath.Abs(path)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w at %s; check the name and the folder", fs.ErrNotExist, full)
	case err != nil:
		return nil, err
	case info.IsDir():
		return readFolder(path, o)
	case !info.Mode().IsRegular():
		return nil, errors.New("this is a pipe or a device; give the path of a file")
	case info.Size() > maxText:
		return nil, fmt.Errorf("the file is larger than the limit of %d GiB; use a random sample of its rows", maxText>>30)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if target, err := filepath.EvalSymlinks(full); err == nil { // a file has its entries under one name
		full = target
	}
	defer func() {
		if now, statErr := file.Stat(); statErr == nil && changed(info, now) {
			_ = recover() // its mapped text may have changed or gone under the parser
			s, err = nil, errors.New("the file changed while it was being read; try again once it is saved")
		}
	}()
	s, err = from(file, info.Size(), o, store.Slot{Path: full, File: info})
	if err == nil && s.Spread && !o.Unspread {
		s.Unspread = func() *sheet.Sheet { return readUnspread(path, info) }
	}
	return s, err
}

func changed(before, now fs.FileInfo) bool {
	return now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime())
}

// readUnspread returns nil if the file is no longer the one that was read.
func readUnspread(path string, before fs.FileInfo) *sheet.Sheet {
	s, err := Read(path, Options{Unspread: true})
	if now, statErr := os.Stat(path); err != nil || statErr != nil || changed(before, now) {
		return nil
	}
	return s
}

func from(content io.ReaderAt, size int64, o Options, slot store.Slot) (*sheet.Sheet, error) {
	o.FileSize = size
	r := reading{file: io.NewSectionReader(content, 0, size), options: o, slot: slot}
	head := make([]byte, min(size, headSize))
	if _, err := io.ReadFull(io.NewSectionReader(content, 0, size), head); err != nil {
		return nil, err
	}
	isParquet := bytes.HasPrefix(head, []byte(parquetMagic))
	switch r.workbook = isWorkbook(r.file, head); {
	case bytes.HasPrefix(head, []byte(npyMagic)):
		return readNPY(r.file)
	case isParquet && Parquet != nil:
		return Parquet([]Part{{Content: r.file}}, o)
	case isParquet:
		return nil, needsPackage("a Parquet file", "parquet")
	case r.workbook && Excel == nil:
		return nil, needsPackage("an Excel workbook", "xlsx")
	case r.workbook:
		return r.readConverted()
	}
	return r.readText(head)
}

// reading is one file on its way to a sheet.
type reading struct {
	file     *io.SectionReader
	slot     store.Slot
	options  Options
	workbook bool
}
