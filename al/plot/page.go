package plot

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"

	"github.com/querist-al/querist/al/internal/markup"
	"github.com/querist-al/querist/al/internal/output"
	"github.com/querist-al/querist/al/report"
)

// HTML returns a [Figure], a [Chart] or a [report.Reporter] as a part of a page.
// Its charts use the page's ECharts 5, or else the copy that Jupyter serves with
// Querist's kernel, or else one from the jsDelivr CDN, checked against its hash.
// Failing all three they are still pictures.
func HTML(value any) (string, error) {
	var body string
	var err error
	switch v := value.(type) {
	case Figure:
		body, err = figureHTML(v)
	case Chart:
		body, err = figureHTML(ECharts(v))
	case report.Reporter:
		body, err = reportHTML(v.Report())
	default:
		err = fmt.Errorf("cannot draw a %T: give a plot figure, a go-echarts chart or a result with a Report method", value)
	}
	if err != nil {
		return "", err
	}
	return markup.Output("querist", body), nil
}

func reportHTML(r report.Report) (string, error) {
	var out strings.Builder
	if r.Title != "" {
		out.WriteString(markup.Heading(r.Title))
	}
	var row Panels // curves that follow one another go side by side
	for i, block := range r.Blocks {
		switch b := block.(type) {
		case report.Text:
			out.WriteString(markup.Paragraph(string(b)))
		case report.Table:
			out.WriteString(markup.Table(b))
		default:
			row.Figures = append(row.Figures, figureOf(b))
			if i+1 < len(r.Blocks) && hasAxes(b) && hasAxes(r.Blocks[i+1]) {
				continue
			}
			chart, err := figureHTML(row)
			if err != nil {
				return "", err
			}
			out.WriteString(chart)
			row = Panels{}
		}
	}
	return out.String(), nil
}

func hasAxes(b report.Block) bool {
	switch b.(type) {
	case report.Curves, report.Scatter:
		return true
	}
	return false
}

// figureOf returns a figure as it is, the figure that draws a block of a report, or else nil.
func figureOf(value any) Figure {
	switch v := value.(type) {
	case Figure:
		return v
	case report.Curves:
		return Lines(v)
	case report.Scatter:
		f := XY{Title: v.Title, X: v.XAxis, Y: v.YAxis, Lines: v.Lines}
		for _, g := range v.Groups {
			f.Points = append(f.Points, Points{Name: g.Name, X: g.X, Y: g.Y})
		}
		return f
	case report.Bars:
		return Bars{Title: v.Title, Value: v.Axis.Name, Categories: v.Names, Groups: []BarGroup{{Values: v.Values}}}
	case report.Confusion:
		return confusion{v}
	}
	return nil
}

// Save writes values of the kinds that [HTML] takes to a page that needs no
// network. The page holds the copy of ECharts that kernel-setup installed, or
// the one that the environment variable QUERIST_ECHARTS names; without either, its
// charts are still pictures. If path ends in .svg, Save writes the still picture of
// figures or a report's charts, side by side.
func Save(path string, values ...any) (err error) {
	var content string
	switch ext := filepath.Ext(path); strings.ToLower(ext) {
	case ".html", ".htm":
		content, err = page(strings.TrimSuffix(filepath.Base(path), ext), values)
	case ".svg":
		content, err = picture(values)
	default:
		err = errors.New("its name must end in .html or .svg")
	}
	if err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	return output.ReplaceSealed(path, "", "a saved chart", func(w *bufio.Writer) error {
		_, err := w.WriteString(content + "<!-- " + output.Seal + " -->\n")
		return err
	})
}

func picture(values []any) (string, error) {
	var row Panels
	for _, value := range values {
		figure := figureOf(value)
		if figure == nil {
			return "", fmt.Errorf("a picture holds figures and a report's charts, and not a %T; save that as .html", value)
		}
		row.Figures = append(row.Figures, figure)
	}
	var figure Figure = row
	if len(row.Figures) == 1 {
		figure = row.Figures[0] // with its own title and columns
	}
	s, err := stage(figure)
	if err != nil {
		return "", err
	}
	return s.still(), nil
}

func page(title string, values []any) (string, error) {
	var out strings.Builder
	fmt.Fprintf(&out, `<!DOCTYPE html><html lang="en" class="querist-offline"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>%s</title>`+
		`<style>:root{color-scheme:light dark}body{font:14px/1.45 %s;max-width:1010px;margin:2em auto;padding:0 1em}`+
		`table{border-collapse:collapse;font-size:13px}td,th{padding:3px 9px;border-bottom:1px solid #8884}</style>`, html.EscapeString(title), font)
	if echarts, err := os.ReadFile(echartsPath()); err == nil {
		fmt.Fprintf(&out, "<script>%s</script>", echarts)
	} else {
		out.WriteString(markup.Paragraph("The charts are still pictures, because ECharts was not found. Run Querist's kernel-setup once, or name a copy of echarts.min.js in QUERIST_ECHARTS, and save again."))
	}
	for _, v := range values {
		part, err := HTML(v)
		if err != nil {
			return "", err
		}
		out.WriteString("\n" + part)
	}
	return out.String() + "\n</html>\n", nil
}

// echartsPath returns where kernel-setup keeps ECharts, unless the environment says otherwise.
func echartsPath() string {
	cache, _ := os.UserCacheDir() // without one, the file is simply not found
	installed := filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), cache), "querist", "kernel", "echarts-5.4.3", "echarts.min.js")
	return cmp.Or(os.Getenv("QUERIST_ECHARTS"), installed)
}
