package plot

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-echarts/go-echarts/v2/charts"
	"github.com/go-echarts/go-echarts/v2/opts"

	"github.com/querist-al/querist/al/report"
)

// maxMatrixSide bounds the rows and the columns of a confusion matrix.
const maxMatrixSide = 60

// The widest labels of a matrix, in pixels.
const (
	maxRowLabel    = 230
	maxColumnLabel = 170
)

// confusion is a confusion matrix as a figure.
type confusion struct{ report.Confusion }

func (f confusion) arrange() (*scene, error) {
	rows, columns := len(f.Truth), len(f.Predicted)
	if len(f.Cells) != rows || slices.ContainsFunc(f.Cells, func(row []report.Cell) bool { return len(row) != columns }) {
		return nil, fmt.Errorf("cannot draw %q: it needs %d rows of %d cells, one for each true and predicted class", f.Title, rows, columns)
	}
	if max(rows, columns) > maxMatrixSide {
		return nil, fmt.Errorf("cannot draw %q: it has %d classes, and %d can be read", f.Title, max(rows, columns), maxMatrixSide)
	}
	return single(&panel{
		XY:     XY{Title: f.Title, Note: "Numbers: rows. Shading: their share of the true class."},
		matrix: &f, x: &scale{Axis: report.Axis{Name: "Predicted class"}}, y: &scale{Axis: report.Axis{Name: "True class"}},
	}), nil
}

// naturalWidth returns the width at which the matrix looks best on its own.
func (f confusion) naturalWidth() float64 {
	cell := max(52, min(widest(f.Predicted)+12, 130))
	return math.Round(max(380, min(60+min(widest(f.Truth), maxRowLabel)+cell*float64(len(f.Predicted)), 900)))
}

func (p *panel) fitMatrix() {
	rows, columns := float64(len(p.matrix.Truth)), float64(max(1, len(p.matrix.Predicted)))
	plotHeight := max(90, rows*max(20, min(math.Floor(300/rows), 45)))
	p.xName, p.bottom = []string{p.x.Name}, 28+lineHeight
	p.height = p.top + plotHeight + p.bottom
	p.fitSides()
	w, _ := p.plotSize()
	p.xLabels = abridge(p.matrix.Predicted, max(maxColumnLabel, w/columns-6))
	if p.slanted = widest(p.xLabels) > w/columns-6; p.slanted {
		reach := math.Ceil(widest(p.xLabels) / math.Sqrt2) // down and to the left
		p.bottom, p.height, p.left = p.bottom+reach, p.height+reach, max(p.left, reach)
	}
}

// tile is a cell ready to draw.
type tile struct {
	At    [2]int    `json:"value"` // its column and row
	Fill  string    `json:"fill"`
	Text  string    `json:"text"`
	Count string    `json:"count"`
	Share []float64 `json:"share,omitempty"` // and the ends of its interval
}

func (f confusion) tiles() (tiles []tile) {
	for i, row := range f.Cells {
		for j, cell := range row {
			t := tile{At: [2]int{j, i}, Fill: grey + "14", Count: cell.String()}
			if cell.Count != 0 {
				t.Text = brief(cell)
			}
			if share := cell.Share.Mean; share > 0 {
				colour := vermilion
				if f.Truth[i] == f.Predicted[j] {
					colour = blue
				}
				// The root lets a few mistakes show. Being see-through, the fill suits any page and its text.
				t.Fill = fmt.Sprintf("%s%02x", colour, int(255*(0.08+0.57*math.Sqrt(min(share, 1)))))
			}
			for _, v := range []float64{cell.Share.Mean, cell.Share.Low, cell.Share.High} {
				if drawable(v, false) {
					t.Share = append(t.Share, significant(v, 3))
				}
			}
			tiles = append(tiles, t)
		}
	}
	return tiles
}

// brief returns a count in about four characters.
func brief(cell report.Cell) string {
	switch n := cell.Count; {
	case n >= 1e4 && drawable(n, false):
		return tickLabel(significant(math.Round(n/1e3)*1e3, 3))
	case n >= 100:
		cell.Count = math.Round(n)
	}
	return cell.String()
}

// series returns the cells, which chart.js draws.
func (f confusion) series() charts.SingleSeries {
	return charts.SingleSeries{Type: "custom", Data: f.tiles()}
}

func (p *panel) matrixAxis() opts.XAxis {
	axis := opts.XAxis{
		Type: "category", Name: strings.Join(p.xName, "\n"), NameLocation: "middle", NameGap: int(p.xNameOffset()),
		AxisLabel: &opts.AxisLabel{Interval: "0"},
	}
	if p.slanted {
		axis.AxisLabel.Rotate = 45
	}
	return axis
}

func (p *panel) stillCells(out *svg) {
	w, h := p.plotSize()
	w, h = w/float64(len(p.matrix.Predicted)), h/float64(len(p.matrix.Truth))
	out.add(`<g font-size="%d" text-anchor="middle" fill="%s">`, tickSize, ink)
	for _, t := range p.matrix.tiles() {
		x, y := w*float64(t.At[0]), h*float64(t.At[1])
		out.add(`<path d="M%.1f %.1fh%.1fv%.1fH%.1[1]fz" fill="%[5]s"/>`, x+1, y, w-1, h-1, t.Fill)
		if t.Text != "" && textWidth(t.Text, tickSize) <= w {
			out.text(x+w/2, y+h/2+4, "", t.Text)
		}
	}
	out.add(`</g>`)
}
