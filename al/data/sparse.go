package data

import (
	"slices"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// align gives a sparse file the encoder's columns. Which indices such a file
// happens to use must not decide what they are called, or that they exist.
func (e *Encoder) align(s *sheet.Sheet) *sheet.Sheet {
	if s.Series == nil && s.Omitted == nil {
		return s
	}
	if s.Origin != sheet.NoOrigin && e.Origin != sheet.NoOrigin && s.Origin != e.Origin {
		header := s.Header()
		for k, index := range s.Indices {
			header[1+k] = e.Origin.Name(index)
		}
		s = s.Renamed(header)
		s.Origin, s.Omitted = e.Origin, nil
	}
	present := indexNames(s.Header())
	constants, _ := s.Constants(slices.DeleteFunc(e.Columns(), func(name string) bool {
		_, found := present.lookUp(name)
		return found
	}))
	return s.Restoring(constants)
}
