package al

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al/data"
	"github.com/querist-al/querist/al/internal/encoded"
	"github.com/querist-al/querist/al/internal/guard"
	"github.com/querist-al/querist/al/internal/loop"
	"github.com/querist-al/querist/al/internal/modelfile"
	"github.com/querist-al/querist/al/internal/name"
	"github.com/querist-al/querist/al/internal/output"
	"github.com/querist-al/querist/al/internal/progress"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/report"
)

// Predictor is a model and the encoder of its table: all that predicting needs.
// It comes from [Campaign.Predictor], [Predictions] or [LoadModel]. It never
// changes, and is safe for concurrent use.
type Predictor struct {
	saved modelfile.Contents
	// learnt has the keys of the rows whose labels it was fitted to. A file does not keep them.
	learnt []uint64
}

// newPredictor returns the predictor of a model that was fitted to some rows of a table.
func newPredictor(l learner.Learner, model learner.Model, table *data.Table, rows []int, classes []string) *Predictor {
	p := &Predictor{saved: modelfile.Contents{
		Table: table.Name(), Learner: name.Of(l), Labels: len(rows), Classes: slices.Clone(classes), Encoder: table.Encoder(), Model: model,
	}}
	if numbers, ok := model.(loop.Numbers); ok {
		p.saved.Model, p.saved.Numbers = nil, numbers.NumberModel
	}
	for _, row := range rows {
		p.learnt = append(p.learnt, table.Keys()[row])
	}
	return p
}

// LoadModel opens a model that [Campaign.SaveModel] or [Predictor.Save] wrote.
// It needs no table or journal, and runs no code from the file.
func LoadModel(path string) (*Predictor, error) {
	saved, err := modelfile.Read(path)
	if err != nil {
		return nil, err
	}
	return &Predictor{saved: *saved}, nil
}

// Save writes the predictor to one file, whole or not at all. It replaces an
// earlier model of the same table, and refuses any other file. Some models hold rows of
// their table in another form; docs/models.md says which.
func (p *Predictor) Save(path string) error {
	if err := p.check(); err != nil {
		return err
	}
	return modelfile.Write(path, p.saved)
}

func (p *Predictor) check() error {
	if p == nil || p.saved.Encoder == nil {
		return errors.New("there is no model; take one from a campaign's Predictor or from al.LoadModel, and look at its error")
	}
	return nil
}

// Numeric reports whether it predicts numbers.
func (p *Predictor) Numeric() bool { return p.saved.Numbers != nil }

// outputs returns the probabilities or estimates for the rows of x.
func (p *Predictor) outputs(x mat.Matrix) (*mat.Dense, error) {
	if p.Numeric() {
		return outputs(loop.Numbers{NumberModel: p.saved.Numbers}, x, 0)
	}
	return outputs(p.saved.Model, x, len(p.saved.Classes))
}

// Classes returns the classes, in the order of the probabilities. A numeric target has none.
func (p *Predictor) Classes() []string { return slices.Clone(p.saved.Classes) }

// Columns returns the names of the columns that a table must have.
func (p *Predictor) Columns() []string { return p.saved.Encoder.Columns() }

// Predict returns the predictions for the rows of any table that has the
// predictor's columns, which are matched by name as [data.Encoder.Encode] says.
func (p *Predictor) Predict(rows data.Source) (*Predictions, error) {
	table, err := p.encode(rows)
	if err != nil {
		return nil, err
	}
	return p.predict(table)
}

func (p *Predictor) encode(rows data.Source) (*data.Table, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	if rows == nil {
		return nil, errNoTable
	}
	return p.saved.Encoder.Encode(rows)
}

// predict is like Predict for a table that is encoded already.
func (p *Predictor) predict(table *data.Table) (*Predictions, error) {
	defer progress.Busy("Predicting " + table.Name())()
	predicted, err := p.outputs(table.Inputs())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", table.Name(), err)
	}
	predictions := &Predictions{Classes: p.Classes(), Proba: predicted, Predictor: p}
	if p.Numeric() {
		predictions = &Predictions{Mean: mat.Col(nil, learner.Mean, predicted), Lower: mat.Col(nil, learner.Lower, predicted), Upper: mat.Col(nil, learner.Upper, predicted), Predictor: p}
	}
	if p.learnt != nil {
		predictions.keys = table.Keys()
	}
	return predictions, nil
}

// outputs returns a model's probabilities or estimates for the rows of x. Numbers have no classes. A lone class is
// certain, as no other has a name.
func outputs(model learner.Model, x mat.Matrix, classes int) (*mat.Dense, error) {
	if n, _ := x.Dims(); classes == 1 {
		return mat.NewDense(n, 1, slices.Repeat([]float64{1}, n)), nil
	}
	p, err := guard.Call(func() (*mat.Dense, error) { return loop.Outputs(model, x) })
	if err != nil {
		return nil, err
	}
	if _, k := p.Dims(); classes > 0 && k != classes {
		return nil, fmt.Errorf("the model returned %d logits a row for %d classes; return one for each of the sample's Classes", k, classes)
	}
	return p, nil
}

// PredictCSV reads delimited text of any length from r, in bounded memory, and
// writes its rows to w as [Campaign.Export] would, all of them predicted. The
// options are those of [data.File]. It calls progress, unless that is nil, with the
// number of rows written so far. After an error, w has only some of the rows.
func (p *Predictor) PredictCSV(w io.Writer, r io.Reader, progress func(rows int), opts ...data.Option) error {
	if err := p.check(); err != nil {
		return err
	}
	text, done := bufio.NewWriterSize(w, 1<<16), 0
	for piece, err := range p.saved.Encoder.EncodeStream(r, opts...) {
		if err != nil {
			return err
		}
		layout, x := output.NewLabelled(piece.ExportHeader(), p.saved.Classes), encoded.Of(piece.Inputs())
		if p.Numeric() {
			layout = layout.ForNumbers()
		}
		if done == 0 {
			output.Line(text, layout.Header())
		}
		err = layout.Write(text, output.Rows{Table: piece, Predict: func(lo, hi int) (*mat.Dense, error) {
			predicted, err := p.outputs(x.Range(lo, hi).Matrix())
			if err != nil {
				return nil, fmt.Errorf("%s, counting from row %d: %w", piece.Name(), done+lo, err)
			}
			return predicted, nil
		}})
		if err = errors.Join(err, text.Flush()); err != nil {
			return err
		}
		if done += piece.Len(); progress != nil {
			progress(done)
		}
	}
	return nil
}

// Report says what the model was fitted to, and what it reads and predicts.
func (p *Predictor) Report() (r report.Report) {
	if err := p.check(); err != nil {
		return report.Report{Blocks: []report.Block{report.Text(err.Error())}}
	}
	what := "the classes " + name.List(p.saved.Classes, strconv.Quote)
	if p.Numeric() {
		what = "a number with a 90% interval"
	}
	r.Say("A model by %s from %d labels of %s. It reads the columns %s, and predicts %s.",
		p.saved.Learner, p.saved.Labels, p.saved.Table, name.List(p.Columns(), strconv.Quote), what)
	return r
}

// String returns the report as text.
func (p *Predictor) String() string { return p.Report().String() }
