package labels

import (
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/labels/journal"
	"github.com/querist-al/querist/al/internal/output"
)

// Export writes every row to a CSV file with its given or predicted label. Proba
// returns the predictions for rows lo to hi−1, and is nil if there are none. It
// replaces only an export of this journal's that nobody has changed.
func (s *Store) Export(path string, proba func(lo, hi int) (*mat.Dense, error)) error {
	if output.Exists(path) && (!output.HasColumns(path, output.LabelColumn, output.SourceColumn) || slices.Contains(s.table.Header(), output.SourceColumn)) {
		return output.Occupied(path, "this campaign's export as it was written")
	}
	layout := output.NewLabelled(s.table.ExportHeader(), s.classes)
	if s.Numeric() {
		layout = layout.ForNumbers()
	}
	content, err := layout.CSV(path, output.Rows{Table: s.table, Given: s.labels, Predict: proba})
	if err != nil {
		return err
	}
	return output.Replace(path, content, func(old, hash string) error {
		if old != "" && old != hash && !s.exports[old] {
			return output.Occupied(path, "this campaign's export as it was written")
		}
		// A journal that cannot be written must not keep anyone from their labels.
		// The next export to this path is then refused.
		_ = s.write(func() ([]journal.Entry, error) {
			if s.exports[hash] {
				return nil, nil
			}
			return []journal.Entry{{Action: journal.Export, Detail: journal.Detail{File: filepath.Base(path), Hash: hash}}}, nil
		})
		return nil
	})
}
