package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/data/internal/store"
)

const (
	// rules is part of each cache slot. Raise it with any change to how a file becomes a sheet.
	rules = 6
	// cacheFrom is the size of file from which the cache pays. A workbook, slow to read, needs an eighth.
	cacheFrom = 256 << 10
)

// Read returns the cells of the file at path. They enter the cache with [sheet.Sheet.Cache].
func Read(path string, o Options) (*sheet.Sheet, error) {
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
	s, err := from(file, info.Size(), o, store.Slot{Path: full, File: info})
	if now, statErr := file.Stat(); statErr == nil && changed(info, now) {
		return nil, errors.New("the file changed while it was being read; try again once it is saved")
	}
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
	s.Cache(nil)
	return s
}

func from(content io.ReaderAt, size int64, o Options, slot store.Slot) (*sheet.Sheet, error) {
	o.FileSize = size
	r := reading{file: io.NewSectionReader(content, 0, size), options: o}
	head := make([]byte, min(size, headSize))
	if _, err := io.ReadFull(r.whole(), head); err != nil {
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
	}
	if size >= cacheFrom || r.workbook && size >= cacheFrom/8 {
		slot.Options = fmt.Sprintf("%d %+v", rules, o)
		if s := r.restore(slot); s != nil {
			return s, nil
		}
		if scratch, err := store.NewScratch(); err == nil {
			defer scratch.Close()
			if s, err := r.parse(scratch, slot); err == nil || !scratch.Failed {
				return s, err
			}
		}
	}
	text := bytes.NewBuffer(make([]byte, 0, size))
	plan, _, err := r.convert(text)
	if err != nil {
		return nil, err
	}
	return plan.parse(text.Bytes(), nil, nil)
}

// reading is one file on its way to a sheet.
type reading struct {
	file     *io.SectionReader
	options  Options
	workbook bool
}

func (r reading) whole() *io.SectionReader { return io.NewSectionReader(r.file, 0, r.file.Size()) }

// hash returns the hash of the file, or one that matches nothing if it cannot be read.
func (r reading) hash() store.Hash {
	h := xxh3.New()
	if _, err := io.CopyBuffer(h, r.whole(), make([]byte, 1<<18)); err != nil {
		return store.Hash{}
	}
	return h.Sum128().Bytes()
}

// convert writes the file as delimited text, and returns the hash of what it read.
func (r reading) convert(dst io.Writer) (Plan, store.Hash, error) {
	if r.workbook {
		content := r.hash()
		plan, err := Excel(dst, r.whole(), r.options)
		if err == nil && r.hash() != content {
			content = store.Hash{}
		}
		return plan, content, err
	}
	h := xxh3.New()
	plan, err := convertText(dst, io.TeeReader(r.whole(), h), r.file.Size(), r.options)
	plan.Options.FileSize = r.file.Size()
	return plan, h.Sum128().Bytes(), err
}

func (p Plan) parse(text []byte, owner any, done func([]byte)) (*sheet.Sheet, error) {
	s, err := sheet.Parse(slices.Clip(text), p.Options, done)
	if err != nil {
		return nil, err
	}
	s.Owner = owner
	if p.describe(s); p.Finish != nil {
		return p.Finish(s)
	}
	return s, nil
}

// describe adds to s what the format knows.
func (p Plan) describe(s *sheet.Sheet) {
	if p.Note == "" {
		p.Note = fmt.Sprintf("Cells are separated by %v.", s.Dialect)
	}
	s.Notes = slices.Insert(s.Notes, 0, p.Note)
	if p.Binary && p.Options.Decimal == 0 && s.Decimal == '.' {
		s.Decimal = 0
	}
	for j := range min(len(p.Declared), len(s.Columns)) {
		s.Columns[j].Declared = p.Declared[j]
	}
}
