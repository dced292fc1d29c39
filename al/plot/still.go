package plot

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
	"unicode"
)

// The still picture is on a white card, which is legible on any page.
const (
	ink   = "#24292f"
	muted = "#57606a"
	inset = 10 // pixels between the card's edge and its text
)

// svg is a picture being written.
type svg struct{ strings.Builder }

func (out *svg) add(format string, args ...any) { fmt.Fprintf(out, format, args...) }

func (out *svg) text(x, y float64, attributes, text string) {
	// XML cannot hold control characters, even escaped.
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xfffe || r == 0xffff {
			return ' '
		}
		return r
	}, text)
	out.add(`<text x="%.0f" y="%.0f"%s>%s</text>`, x, y, attributes, html.EscapeString(text))
}

// lines writes lines of text from y down, and returns the y below them.
func (out *svg) lines(x, y, height float64, attributes string, lines []string) float64 {
	for _, line := range lines {
		y += height
		out.text(x, y-4, attributes, line)
	}
	return y
}

// still returns the scene's first frame as an SVG picture.
func (s *scene) still() string {
	var body svg
	y := s.stillTitle(&body, s.width)
	for row := range slices.Chunk(s.frames[s.start].panels, s.columns) {
		y = s.stillRow(&body, y, row, titleLines(row))
	}
	return body.card(s.width, s.stillFoot(&body, y, s.width))
}

// stillParts returns the same as a picture each for the title, the panels and the
// legend, so that a narrow page can wrap them and need not shrink them. The title
// and the legend may be empty.
func (s *scene) stillParts() (title string, panels []string, legend string) {
	const narrow = 450 // fits a notebook in a window of 900 pixels
	now := s.frames[s.start]
	for row := range slices.Chunk(now.panels, s.columns) {
		for i, p := range row {
			var body svg
			height := s.stillRow(&body, 0, row[i:i+1], titleLines(row))
			panels = append(panels, body.card(p.width, height))
		}
	}
	var head, foot svg
	if y := s.stillTitle(&head, narrow); head.Len() > 0 {
		title = head.card(narrow, y+inset/2)
	}
	if y := s.stillFoot(&foot, 0, narrow); foot.Len() > 0 {
		legend = foot.card(narrow, y)
	}
	return title, panels, legend
}

// card returns what has been written as a whole picture.
func (out *svg) card(width, height float64) string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" font-family="%s" font-size="%d" fill="%s">`+
		`<rect width="100%%" height="100%%" rx="6" fill="#fff"/>%s</svg>`, width, height, font, nameSize, ink, out.String())
}

// stillTitle writes the frame's title, and returns the y below it.
func (s *scene) stillTitle(out *svg, width float64) float64 {
	return out.lines(inset, inset, 20, ` font-size="15" font-weight="bold"`, wrap(s.frames[s.start].title, 16.5, width-2*inset, 3))
}

func (p *panel) wrappedTitle() []string { return wrap(p.Title, 14, p.width-2*inset, 3) }

// titleLines returns the lines of the tallest title in a row.
func titleLines(row []*panel) (lines int) {
	for _, p := range row {
		lines = max(lines, len(p.wrappedTitle()))
	}
	return lines
}

// stillRow writes panels side by side from y down, and returns the y below them.
func (s *scene) stillRow(out *svg, y float64, row []*panel, titleLines int) float64 {
	y += 4 + 17*float64(titleLines)
	height := 0.0
	for i, p := range row {
		title := p.wrappedTitle()
		out.add(`<g transform="translate(%.0f %.0f)">`, float64(i)*p.width, y)
		out.lines(inset, -17*float64(len(title)), 17, ` font-size="13" font-weight="bold"`, title)
		p.still(out, s)
		out.add(`</g>`)
		height = max(height, p.height)
	}
	return y + height
}

// stillFoot writes the legend and the notes from y down, and returns the picture's height.
func (s *scene) stillFoot(out *svg, y, width float64) float64 {
	y = s.stillLegend(out, y, width)
	notes := s.notes
	if len(s.frames) > 1 {
		notes = append([]string{s.slider + ": " + s.frames[s.start].label + "."}, notes...)
	}
	return out.lines(inset, y, 17, ` fill="`+muted+`"`, wrap(strings.Join(notes, " "), nameSize, width-2*inset, 4)) + inset
}

// stillLegend writes the legend in rows from y down, and returns the y below it.
func (s *scene) stillLegend(out *svg, y, right float64) float64 {
	x := right
	place := func(width float64) float64 {
		if x+width > right-inset {
			x, y = inset, y+19
		}
		x += width + 14
		return x - width - 14
	}
	for _, k := range s.keys {
		name := shorten(k.Name, keySize, right-60)
		at := place(26 + textWidth(name, keySize))
		switch k.Glyph {
		case "line":
			out.add(`<path d="M%.0f %.0fh20" stroke="%s" stroke-width="3"/>`, at, y-9, k.Colour)
		case "dash":
			out.add(`<path d="M%.0f %.0fh20" stroke="%s" stroke-width="2" stroke-dasharray="5 2.5"/>`, at, y-9, k.Colour)
		case "dot":
			out.add(`<circle cx="%.0f" cy="%.0f" r="5" fill="%s"/>`, at+15, y-9, k.Colour)
		default:
			out.add(`<rect x="%.0f" y="%.0f" width="11" height="11" rx="2" fill="%s"/>`, at+9, y-15, k.Colour)
		}
		out.text(at+26, y-5, "", name)
	}
	for i, r := range s.ramps {
		label := shorten(r.Name, nameSize, right-240) + ":  " + r.Low
		lead := textWidth(label, nameSize) + 5
		at := place(lead+105+textWidth(r.High, nameSize)) + lead
		out.text(at-5, y-5, ` text-anchor="end"`, label)
		out.add(`<linearGradient id="r%d">`, i)
		for j, offset := range []float64{0, 0.5, 0.5, 1} {
			out.add(`<stop offset="%g" stop-color="%s"/>`, offset, r.Stops[j])
		}
		out.add(`</linearGradient><rect x="%.0f" y="%.0f" width="100" height="10" fill="url(#r%d)" stroke="#ccc"/>`, at, y-14, i)
		out.text(at+105, y-5, "", r.High)
	}
	return y
}

// path returns SVG path data that joins the points of each run.
func (p *panel) path(runs ...[]point) string {
	var d svg
	for _, run := range runs {
		separator := "M"
		for _, at := range run {
			x, y := p.pixel(at)
			d.add("%s%g %g", separator, x, y)
			separator = " "
		}
		if len(run) == 1 {
			d.add("h0") // which a round cap draws as a dot
		}
	}
	return d.String()
}

func (p *panel) still(out *svg, s *scene) {
	if p.foreign != nil {
		title := shorten(foreign{p.foreign}.title(), 14, p.width-2*inset)
		out.text(p.width/2, p.height/2-20, ` text-anchor="middle" font-size="13" font-weight="bold"`, title)
		out.text(p.width/2, p.height/2, ` text-anchor="middle"`, "Run the cell to draw this chart.")
		return
	}
	w, h := p.plotSize()
	out.add(`<g transform="translate(%g %g)">`, p.left, p.top)
	p.stillAxes(out)
	// A nested picture clips what falls outside the axes.
	out.add(`<svg width="%g" height="%g" fill="none" stroke-linejoin="round">`, w, h)
	if f := p.Surface; f != nil {
		x0, y0 := p.pixel(point{f.X.Min, f.Y.Max})
		x1, y1 := p.pixel(point{f.X.Max, f.Y.Min})
		out.add(`<image x="%g" y="%g" width="%.1f" height="%.1f" preserveAspectRatio="none" href="%s"/>`, x0, y0, x1-x0, y1-y0, f.picture(f.shades(s)))
	}
	p.stillLines(out, s)
	for _, g := range p.swarms() {
		p.stillSwarm(out, g, s.colour(g.name))
	}
	if p.bars != nil {
		p.stillBars(out, s)
	}
	if p.matrix != nil {
		p.stillCells(out)
	}
	out.add(`</svg></g>`)
}

func (p *panel) stillAxes(out *svg) {
	w, h := p.plotSize()
	var grid svg
	out.add(`<g font-size="%d" fill="%s" text-anchor="middle">`, tickSize, muted)
	for _, t := range p.x.ticks {
		out.text(w*p.x.at(t), h+17, "", tickLabel(t))
		grid.add("M%.0f.5 0V%g", w*p.x.at(t), h)
	}
	for j, label := range p.xLabels {
		if x := w * (float64(j) + 0.5) / float64(len(p.xLabels)); p.slanted {
			out.text(x, h+12, fmt.Sprintf(` text-anchor="end" transform="rotate(-45 %.0f %g)"`, x, h+8), label)
		} else {
			out.text(x, h+17, "", label)
		}
	}
	labels := p.yLabels()
	for i, label := range labels {
		y := h * (float64(i) + 0.5) / float64(len(labels))
		if !p.categorical() {
			y = h - h*p.y.at(p.y.ticks[i])
			grid.add("M0 %.0f.5H%g", math.Abs(y), w)
		}
		out.text(-8, y+4, ` text-anchor="end"`, label)
	}
	out.add(`</g><g text-anchor="middle">`)
	out.lines(w/2, h+p.xNameOffset(), lineHeight, "", p.xName)
	out.lines(-h/2, 4-p.left, lineHeight, ` transform="rotate(-90)"`, p.yName)
	out.add(`</g>`)
	if p.Surface == nil {
		out.add(`<path d="%s" stroke="#eaecef"/>`, grid.String())
	}
	out.add(`<path d="M.5 0V%g.5H%g" stroke="#b6bcc4" fill="none"/>`, h, w)
}

func (p *panel) stillLines(out *svg, s *scene) {
	strokes := p.strokes()
	for _, line := range strokes {
		if len(line.bands) > 0 {
			out.add(`<path d="%s" fill="%s" opacity="%g"/>`, p.path(line.bands...), s.colour(line.name), p.bandOpacity())
		}
	}
	for _, line := range strokes {
		style := `stroke-linecap="round"`
		if line.dashed {
			style = `stroke-dasharray="6 3"`
		}
		out.add(`<path d="%s" stroke="%s" stroke-width="%g" %s/>`, p.path(line.runs...), s.colour(line.name), line.width(), style)
		if line.knots {
			p.dots(out, slices.Concat(line.runs...), 6, s.colour(line.name))
		}
	}
}

// dots draws round markers as one path, which is far shorter than circles.
func (p *panel) dots(out *svg, at []point, size int, colour string) {
	out.add(`<path d="%s" stroke="%s" stroke-width="%d" stroke-linecap="round"/>`, p.path(slices.Collect(slices.Chunk(at, 1))...), colour, size)
}

func (p *panel) stillSwarm(out *svg, g swarm, colour string) {
	out.add(`<g opacity="%g" font-size="9" font-weight="bold" text-anchor="middle" fill="%s">`, g.opacity, inkOn(colour))
	var plain []point
	for _, m := range g.markers {
		if !g.outlined && m.size == g.size {
			plain = append(plain, m.at)
			continue
		}
		x, y := p.pixel(m.at)
		out.add(`<circle cx="%g" cy="%g" r="%g" fill="%s" stroke="#fff"/>`, x, y, float64(m.size)/2, colour)
		if g.labelled {
			out.text(x, y+3, "", m.label)
		}
	}
	p.dots(out, plain, g.size, colour)
	out.add(`</g>`)
}

func (p *panel) stillBars(out *svg, s *scene) {
	w, h := p.plotSize()
	row := h / float64(len(p.bars.Categories))
	slot := 0.68 * row / float64(len(p.bars.Groups))
	for j, g := range p.bars.Groups {
		for i, v := range g.Values {
			y := row*(float64(i)+0.16) + slot*(float64(j)+0.5)
			segment := func(from, to, thickness float64, colour string) {
				out.add(`<path d="M%.1f %.1fH%.1f" stroke="%s" stroke-width="%.1f"/>`, w*p.x.at(from), y, w*p.x.at(to), colour, thickness)
			}
			if p.x.holds(v.Mean) {
				segment(0, v.Mean, 0.92*slot, s.barColour(g.Name, p.bars.Categories[i]))
			}
			if p.whiskered(v) {
				segment(v.Low, v.High, 1.5, ink)
			}
		}
	}
}
