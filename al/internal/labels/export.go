package labels

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/internal/output"
)

// Export writes every row to a CSV file with its given or predicted class. Proba
// returns the probabilities of rows lo to hi−1, and is nil if there are none. It
// replaces an earlier export at path, and refuses any other file.
func (s *Store) Export(path string, proba func(lo, hi int) (*mat.Dense, error)) error {
	header := s.table.Header()
	if output.Exists(path) && (!output.HasColumns(path, output.LabelColumn, output.SourceColumn) || slices.Contains(header, output.SourceColumn)) {
		return output.Occupied(path, "an earlier export of this table")
	}
	layout := output.NewLabelled(s.table.ExportHeader(), s.classes)
	return output.CSV(path, layout.Header(), s.table.Len(), func(lo, hi int, write func(cells []string)) (err error) {
		var p *mat.Dense
		if proba != nil {
			if p, err = proba(lo, hi); err != nil {
				return err
			}
		}
		for row := lo; row < hi; row++ {
			var chances []float64
			if p != nil {
				chances = p.RawRowView(row - lo)
			}
			write(layout.Line(s.table.PointRecord(row), s.labels[row], chances))
		}
		return nil
	})
}
