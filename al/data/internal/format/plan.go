package format

import (
	"fmt"
	"slices"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// Plan is what a format knows about the text that it wrote.
type Plan struct {
	sheet.Options
	Note   string // says what the file was; empty for delimited text
	Binary bool   // the decimal points in the text are the format's, and not the user's

	Omitted []sheet.Constant // see sheet.Layout
	Origin  sheet.Origin     // likewise
	Names   []string         // of the columns of a file that has an Origin
	Pickers []sheet.Picker   // by column, if a row may be a line of the file

	// Finish, if it is not nil, adds to the parsed sheet what rests on all of its rows.
	Finish func(*sheet.Sheet) (*sheet.Sheet, error)
}

// way describes what a conversion found besides its text.
func (p Plan) way() string { return fmt.Sprintf("%+v", p) }

// describe returns s, which it may change, with what the format knows.
func (p Plan) describe(s *sheet.Sheet) *sheet.Sheet {
	if p.Note == "" {
		p.Note = fmt.Sprintf("Cells are separated by %v.", s.Dialect)
	}
	s.Notes, s.Omitted = slices.Concat([]string{p.Note}, s.Notes, NoteOmitted(len(p.Omitted))), p.Omitted
	if p.Binary && s.Decimal == '.' {
		s.Decimal = 0
	}
	if p.Origin != sheet.NoOrigin {
		s = s.Renamed(p.Names)
		s.Series, s.Origin = []string{"c"}, p.Origin
		for j := range s.Columns {
			s.Columns[j].Indexed = j > 0
		}
	}
	return s
}
