// Package format recognises a file by its content and reads it into a sheet.
//
// JSON, ARFF, LIBSVM and Excel are first converted to delimited text, so that one
// parser and one cache serve them all. NumPy and Parquet files hold their
// numbers ready for use, and need neither.
package format

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/querist-al/querist/al/data/internal/sheet"
	"github.com/querist-al/querist/al/data/internal/store"
)

// Options settle what would otherwise be worked out from the file.
type Options struct {
	sheet.Options
	Encoding  encoding.Encoding
	Worksheet string
	Unspread  bool // see sheet.Sheet.Unspread
}

// These are set by the packages that read the formats, which are too heavy to link into every program.
var (
	// Excel writes the table in a workbook as delimited text: at least so many lines of it, or all for 0.
	Excel func(dst io.Writer, file *io.SectionReader, lines int, o Options) (Plan, error)
	// Parquet reads one Parquet file, or those of a folder.
	Parquet func(parts []Part, o Options) (*sheet.Sheet, error)
)

// Written is the options for text that [sheet.AppendField] wrote, with a header.
var Written = sheet.Options{Separator: ',', Decimal: '.', Header: sheet.Present, Exact: true}

// ItemName returns the name of the column for item k of a list.
func ItemName(list string, k int) string { return list + "_" + strconv.Itoa(k+1) }

const (
	headSize   = 1 << 16
	bufferSize = 1 << 18
	maxText    = 32 << 30
)

// The first bytes of binary formats.
const (
	npyMagic     = "\x93NUMPY"
	parquetMagic = "PAR1\x15"
	gzipMagic    = "\x1f\x8b"
	zipMagic     = "PK\x03\x04"
)

// MaxExpanded returns the most bytes that a compressed file of the given size may hold.
func MaxExpanded(size int64) int64 { return min(maxText, max(256<<20, 200*size)) }

// unreadable lists files that people mistake for tables, by how they begin.
var unreadable = []struct{ magic, advice string }{
	{"\xd0\xcf\x11\xe0", "this is an old or password-protected Excel workbook; save it as .xlsx without a password, or as CSV"},
	{zipMagic, "this is a zip archive and not an Excel workbook; unpack it, or save the table in it as CSV"},
	{"\xfd7zXZ", "this file is compressed with xz; unpack it first"},
	{"\x28\xb5\x2f\xfd", "this file is compressed with Zstandard; unpack it first"},
	{"BZh91AY", "this file is compressed with bzip2; unpack it first"},
	{"%PDF", "this is a PDF document; export the table as CSV"},
	{"SQLite format", "this is an SQLite database; export the table as CSV"},
	{"ARROW1", "this is an Arrow or Feather file; save the table as Parquet or CSV"},
	{npyMagic, "this NumPy file is compressed; unpack it first"},
	{"version https://git-lfs", `this is a Git LFS pointer and not the data; run "git lfs pull"`},
	{"<!DOCTYPE", "this is a web page; download the raw file"},
	{"<!doctype", "this is a web page; download the raw file"},
	{"<html", "this is a web page; download the raw file"},
	{"<?xml", "this is XML; export the table as CSV"},
}

// isWorkbook reports whether a file is a zip archive that lists worksheets.
func isWorkbook(file *io.SectionReader, head []byte) bool {
	if !bytes.HasPrefix(head, []byte(zipMagic)) {
		return false
	}
	tail := make([]byte, min(headSize, file.Size()))
	n, _ := file.ReadAt(tail, file.Size()-int64(len(tail))) // a failed read fails again later
	return bytes.Contains(tail[:n], []byte("xl/worksheets/"))
}

func needsPackage(what, name string) error {
	return fmt.Errorf(`this is %s; import "github.com/querist-al/querist/al/data/%s" and use %[2]s.File in place of data.File`, what, name)
}

// convertText unpacks and decodes the first lines of src, and writes the table in them as delimited text.
func convertText(dst io.Writer, src *io.SectionReader, lines int, o Options) (Plan, error) {
	decoded, head, err := decode(bufio.NewReaderSize(src, int(min(src.Size(), bufferSize))+1), true, o.Encoding)
	if err == nil {
		err = checkText(head)
	}
	if err != nil {
		return Plan{}, err
	}
	text, size := io.Reader(decoded), int(src.Size())
	if lines != allLines {
		text, size = &firstLines{decoded, lines}, 0
	}
	convert := converter(head, o)
	if convert == nil {
		_, err = io.Copy(struct{ io.Writer }{dst}, text) // hides ReadFrom, whose buffer would be smaller
		return Plan{Options: o.Options}, err
	}
	var whole strings.Builder
	whole.Grow(size)
	if _, err := io.Copy(&whole, text); err != nil {
		return Plan{}, err
	}
	return convert(dst, whole.String(), o)
}

// decode returns src as UTF-8, unpacked within [MaxExpanded] if it is bounded, and a view of how it begins.
func decode(src *bufio.Reader, bounded bool, from encoding.Encoding) (text *bufio.Reader, head []byte, err error) {
	text = src
	if head, err = peek(text); err == nil && bytes.HasPrefix(head, []byte(gzipMagic)) {
		var unpacked *gzip.Reader
		packed := &counter{from: text}
		if unpacked, err = gzip.NewReader(packed); err != nil {
			return nil, nil, gzipError(err)
		}
		text = bufio.NewReaderSize(&gunzip{from: unpacked, packed: packed, bounded: bounded}, bufferSize)
		head, err = peek(text)
	}
	if err == nil && (from != nil || len(head) > 0 && head[0] >= 0xef) { // as every byte-order mark starts
		var decoder transform.Transformer = transform.Nop
		if from != nil {
			decoder = from.NewDecoder()
		}
		text = bufio.NewReaderSize(transform.NewReader(text, unicode.BOMOverride(decoder)), bufferSize)
		head, err = peek(text)
	}
	return text, head, err
}

// peek returns the first bytes of r without consuming them.
func peek(r *bufio.Reader) ([]byte, error) {
	head, err := r.Peek(min(headSize, r.Size()))
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return head, err
}

// checkText refuses content whose first bytes show that it is no table in text.
func checkText(head []byte) error {
	for _, kind := range unreadable {
		if bytes.HasPrefix(head, []byte(kind.magic)) {
			return errors.New(kind.advice)
		}
	}
	if bytes.Count(head, []byte{0}) > len(head)/4 || bytes.ContainsAny(head[:min(len(head), 512)], "\x02\x03\x04\x05\x06") {
		return errors.New("this is not text, or is UTF-16 without a byte-order mark; save the table as CSV in UTF-8")
	}
	return nil
}

// converter returns what rewrites a text as delimited text, or nil if it is that already.
func converter(head []byte, o Options) func(dst io.Writer, text string, o Options) (Plan, error) {
	switch {
	case isJSON(head):
		return convertJSON
	case isARFF(head):
		return convertARFF
	case o.Separator == 0 && isLIBSVM(head):
		return convertLIBSVM
	}
	return nil
}

// gunzip explains a gzip stream's errors, and stops one as soon as it has
// expanded past the limit for the part that was read.
type gunzip struct {
	from     io.Reader
	packed   *counter
	unpacked int64
	bounded  bool
}

// counter counts the bytes that are read through it.
type counter struct {
	from  io.Reader
	bytes int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.from.Read(p)
	c.bytes += int64(n)
	return n, err
}

func (g *gunzip) Read(p []byte) (int, error) {
	n, err := g.from.Read(p)
	if g.unpacked += int64(n); g.bounded && g.unpacked > MaxExpanded(g.packed.bytes) {
		// A bufio.Reader goes on past an error for as long as bytes come with it.
		return 0, errors.New("the gzip file expands to more than the limit of 200 times its size; if that is right, unpack it first")
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = gzipError(err)
	}
	return n, err
}

func gzipError(err error) error {
	if errors.Is(err, store.ErrChanged) {
		return err
	}
	return fmt.Errorf("the gzip file is damaged or cut short (%w); copy or download it again", err)
}
