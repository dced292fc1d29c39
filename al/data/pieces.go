package data

import (
	"fmt"
	"io"
	"iter"

	"github.com/querist-al/querist/al/data/internal/cell"
	"github.com/querist-al/querist/al/data/internal/format"
	"github.com/querist-al/querist/al/data/internal/sheet"
)

// EncodeStream is like [Encoder.Encode] for delimited text of any length, which
// it yields as tables of a few megabytes each. The options are those of [File].
// An error ends the sequence, and counts its row and line from the start of r.
// That a column does not fit the encoder is known only at the end.
func (e *Encoder) EncodeStream(r io.Reader, opts ...Option) iter.Seq2[*Table, error] {
	return func(yield func(*Table, error) bool) {
		stream, _ := resolve(With(recipe{name: "the stream", like: e, unchecked: true}, opts...)) // only a foreign Source can fail
		if e == nil || len(e.Inputs) == 0 {
			stream.mistake = errNothingLearnt
		}
		if stream.mistake != nil {
			yield(nil, stream.place(stream.mistake))
			return
		}
		var earlier *Table
		differences := make(contrasts, len(e.Inputs))
		fits := func(t *Table) error { return t.take(func() error { return differences.check(t) }) }
		for piece, err := range format.Pieces(r, stream.options()) {
			if err != nil {
				yield(nil, stream.place(err))
				return
			}
			stream.read = func(format.Options) (*sheet.Sheet, error) { return piece, nil }
			t, err := stream.Load()
			if err == nil && earlier != nil {
				err = t.checkDatesAgree(earlier)
			}
			if err == nil {
				if differences.add(t); piece.Last {
					err = fits(t)
				}
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if earlier = t; !yield(t, nil) {
				return
			}
		}
		if err := fits(earlier); err != nil {
			yield(nil, err)
		}
	}
}

// checkDatesAgree returns an error if a piece shows that dates before it were misread.
func (t *Table) checkDatesAgree(earlier *Table) error {
	for k, c := range earlier.features {
		if c.kind == date && c.order != t.features[k].order && earlier.sheet.Columns[c.index].Orders[cell.EitherOrder] > 0 {
			return t.recipe.place(fmt.Errorf("later dates show that those in column %q were read with day and month swapped; add data.DayFirst(%t), and start again",
				c.name, t.features[k].order == cell.DayFirst))
		}
	}
	return nil
}
