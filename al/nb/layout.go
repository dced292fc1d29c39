package nb

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/output"
)

const (
	mostColumns    = 300
	longestField   = 48 // characters; a longer cell is set as prose
	longestText    = 50_000
	largestPicture = 10 << 20 // bytes, for all of a row's
)

// layout is which of a table's cells a person sees, and how.
type layout struct {
	table   *data.Table
	header  []string
	columns []int  // into the header
	text    []bool // for each column of the header, whether it is free text
	remark  string // on what is left out
}

// cell is one value of a row.
type cell struct {
	Name    string `json:"name"`
	Text    string `json:"text"`
	Prose   bool   `json:"prose,omitempty"`
	Picture string `json:"picture,omitempty"` // a data URL
}

// newLayout shows the chosen columns. By default those are all but the label, an
// embedding, and the predictions in an export.
func newLayout(table *data.Table, chosen []string) (*layout, error) {
	l := &layout{table: table, header: table.Header()}
	for _, column := range chosen {
		j := slices.Index(l.header, column)
		if j < 0 {
			return nil, fmt.Errorf("nb.Columns: %s has no column %q; it has %s", table.Name(), column, name.List(l.header, strconv.Quote))
		}
		l.columns = append(l.columns, j)
	}
	embedded, text := map[string]bool{}, table.TextColumns()
	for _, column := range table.EmbeddingColumns() {
		embedded[column] = true
	}
	var embedding []int
	for j, column := range l.header {
		switch l.text = append(l.text, slices.Contains(text, column)); {
		case len(chosen) > 0 || column == table.LabelColumn() || strings.HasPrefix(column, output.Prefix):
		case embedded[column]:
			embedding = append(embedding, j)
		default:
			l.columns = append(l.columns, j)
		}
	}
	if len(l.columns) == 0 {
		l.columns, l.remark = embedding, "If these numbers stand for texts or pictures, data.Join puts those beside them. "
	}
	if len(l.columns) > mostColumns {
		l.remark += fmt.Sprintf("These are the first %d of %d columns; nb.Columns chooses others.", mostColumns, len(l.columns))
		slices.SortStableFunc(l.columns, func(a, b int) int { return trueFirst(l.text[a], l.text[b]) })
		l.columns = l.columns[:mostColumns]
	}
	return l, nil
}

// trueFirst orders that which has a property before that which lacks it.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// cells returns a row's cells as the file has them, with the prose first.
func (l *layout) cells(row int) []cell {
	record, cells := l.table.Record(row), make([]cell, len(l.columns))
	for i, j := range l.columns {
		text, length := record[j], utf8.RuneCountInString(record[j])
		if length > longestText {
			text = fmt.Sprintf("%.*s… (%d more characters)", longestText, text, length-longestText)
		}
		cells[i] = cell{Name: l.header[j], Text: text, Prose: l.text[j] || length > longestField || strings.Contains(text, "\n")}
	}
	slices.SortStableFunc(cells, func(a, b cell) int { return trueFirst(a.Prose, b.Prose) })
	return cells
}

// gist returns the start of a row, by which to know it again.
func (l *layout) gist(row int) string {
	var texts []string
	for _, c := range l.cells(row)[:min(8, len(l.columns))] {
		texts = append(texts, c.Text)
	}
	return fmt.Sprintf("%.60s", strings.Join(texts, ", "))
}

// pictureTypes are the formats that browsers draw, by their files' endings.
var pictureTypes = map[string]string{
	".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp", ".avif": "avif", ".bmp": "bmp", ".svg": "svg+xml",
}

// withPictures fills in the picture of each cell that names one in the table's
// folder or below it. No path or link leads out of there, and nothing is fetched.
func (l *layout) withPictures(cells []cell) []cell {
	if l.table.Path() == "" {
		return cells
	}
	folder, _ := filepath.Abs(filepath.Dir(l.table.Path())) // without one, no picture is found
	root, err := os.OpenRoot(folder)
	if err != nil {
		return cells
	}
	defer root.Close()
	room := largestPicture
	for i, c := range cells {
		path := strings.ReplaceAll(strings.TrimSpace(c.Text), `\`, "/")
		kind, ok := pictureTypes[strings.ToLower(filepath.Ext(path))]
		if !ok {
			continue
		}
		if below, err := filepath.Rel(folder, path); err == nil {
			path = below
		}
		switch info, err := root.Stat(path); {
		case err != nil || !info.Mode().IsRegular():
		case info.Size() > int64(room):
			cells[i].Text += fmt.Sprintf(" (past the %d MB of pictures that a card shows)", largestPicture>>20)
		default:
			if content, err := root.ReadFile(path); err == nil {
				cells[i].Picture, room = "data:image/"+kind+";base64,"+base64.StdEncoding.EncodeToString(content), room-len(content)
			}
		}
	}
	return cells
}
