package parquet

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"

	pq "github.com/parquet-go/parquet-go"

	"github.com/querist-al/querist/al/data/internal/format"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

// table is one Parquet file, or several that have the same columns.
type table struct {
	files      []*pq.File // that have rows
	paths      [][]string // of the columns
	partitions []*partition
	declared   declarations
	rows       int
	size       int64 // of the files

	// Unless the reading is careful, the length of some lists may be guessed, which spares
	// unpacking them twice. A wrong guess ends in an error.
	careful, guessed bool
}

func open(parts []format.Part) (*table, error) {
	t := new(table)
	var first string
	var columns map[string]string
	for _, part := range parts {
		t.size += part.Content.Size()
		file, err := pq.OpenFile(part.Content, part.Content.Size(), pq.SkipPageIndex(true), pq.SkipBloomFilters(true))
		if err != nil && part.Path != "" {
			err = fmt.Errorf("%s: %w", part.Path, err)
		}
		if err != nil {
			return nil, damaged(err)
		}
		if file.NumRows() <= 0 {
			continue
		}
		keys, values := partitionsOf(part.Path)
		declared := declarationsOf(file)
		if own := describe(file, declared, keys); t.files == nil {
			first, columns, t.paths, t.declared = part.Path, own, file.Schema().Columns(), declared
			for _, key := range keys {
				t.partitions = append(t.partitions, &partition{name: key})
			}
		} else if err := checkAgree(first, columns, part.Path, own); err != nil {
			return nil, err
		}
		t.files, t.rows = append(t.files, file), t.rows+int(min(file.NumRows(), sheet.MaxRows+1))
		for _, p := range t.partitions {
			p.values, p.ends = append(p.values, []byte(values[p.name])), append(p.ends, t.rows)
		}
	}
	if t.rows == 0 || len(t.paths) == 0 {
		return nil, sheet.ErrEmpty
	}
	return t, t.check()
}

// describe returns the type of each of a file's columns, in words.
func describe(file *pq.File, declared declarations, partitions []string) map[string]string {
	columns := map[string]string{}
	for _, name := range partitions {
		columns[name] = "a subfolder's name"
	}
	for _, path := range file.Schema().Columns() {
		found, _ := file.Schema().Lookup(path...)
		name := strings.Join(path, ".")
		columns[name] = strings.Repeat("list of ", found.MaxRepetitionLevel) + found.Node.Type().String()
		if classes := declared.classes[name]; classes != nil {
			columns[name] += fmt.Sprintf(" for %q", classes)
		}
	}
	return columns
}

func checkAgree(first string, want map[string]string, other string, got map[string]string) error {
	all := maps.Clone(want)
	maps.Copy(all, got)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if want[name] != got[name] {
			return fmt.Errorf("column %q is %.200s in %s and %.200s in %s; write all files with one schema, or give the path of one",
				name, cmp.Or(want[name], "absent"), first, cmp.Or(got[name], "absent"), other)
		}
	}
	return nil
}

// check refuses what the files' footers show cannot be read, before any page is.
func (t *table) check() error {
	if err := sheet.ForCells.Check(t.rows, len(t.paths), t.size); err != nil {
		return err
	}
	var values, unpacked float64
	for _, file := range t.files {
		for _, group := range file.Metadata().RowGroups {
			for _, chunk := range group.Columns {
				m := &chunk.MetaData
				if pq.LookupCompressionCodec(m.Codec).String() == "UNSUPPORTED" {
					return fmt.Errorf("column %q is compressed with the codec %v, which Querist lacks; save the table with Snappy, Zstandard, gzip, Brotli or LZ4",
						strings.Join(m.PathInSchema, "."), m.Codec)
				}
				values, unpacked = values+float64(m.NumValues), unpacked+float64(m.TotalUncompressedSize)
			}
		}
	}
	if max(8*values, unpacked) > float64(sheet.ForCells.Bytes(t.size)) {
		return fmt.Errorf("its %.0f values unpack to %w", values, sheet.ForCells.Exceeded(t.size))
	}
	return nil
}

// partition is a column whose value is in the path of each file, as Hive writes it.
type partition struct {
	name   string
	values [][]byte // by file
	ends   []int    // the row after each file
}

// partitionsOf returns the key=value folders in the path of a file.
func partitionsOf(file string) (keys []string, values map[string]string) {
	values = map[string]string{}
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if key, value, found := strings.Cut(folder, "="); found {
			if value == "__HIVE_DEFAULT_PARTITION__" {
				value = ""
			}
			keys, values[unescape(key)] = append(keys, unescape(key)), unescape(value)
		}
	}
	return keys, values
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		text = plain
	}
	return strings.ToValidUTF8(text, "?")
}

func (p *partition) names() []string { return []string{p.name} }

func (p *partition) start(columns []sheet.ColumnBuilder) (reader, func()) {
	file := 0
	return byRow(1, func(row int, cells []float64) error {
		if row == p.ends[file] {
			file++
		}
		cells[0] = columns[0].Text(row, p.values[file])
		return nil
	}), func() {}
}

func (p *partition) finish(s *sheet.Sheet, column int) { s.Columns[column].Declared = sheet.Text }
