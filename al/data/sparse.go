package data

import (
	"slices"
	"strconv"
	"strings"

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
		for j, c := range s.Columns {
			if c.Indexed {
				header[j] = renumber(c.Name, e.Origin)
			}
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

// renumber returns the name of a LIBSVM column under the other origin. Where
// indices count from 1, index 0 is c0, since c1 is the label.
func renumber(name string, to sheet.Origin) string {
	series := strings.TrimRight(name, "0123456789")
	n, _ := strconv.Atoi(name[len(series):])
	switch {
	case to == sheet.FromZero:
		n = max(n+1, 2)
	case n == 2:
		n = 0
	default:
		n--
	}
	return series + strconv.Itoa(n)
}
