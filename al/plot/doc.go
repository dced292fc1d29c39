// Package plot draws results as ECharts charts.
//
// A few general figures cover the library: [XY] layers a surface, lines and
// points on two axes, and [Bars] compares values. [Panels] puts figures side by
// side, and a [Timeline] puts them on a slider. Figures are plain structs that
// say what to draw and hold no styling. nb.Show displays one in a notebook, and
// [Save] writes it as a page or a picture.
//
// Each figure is drawn twice from the one description: as a live chart with
// tooltips, and as a still picture for wherever scripts do not run. The same
// figure always gives the same bytes. Names are text, never markup.
//
// Colours go in legend order, and a name has one colour in all the panels and
// frames of a figure. A baseline is dashed, in the colour of the curve that it is
// [report.Curve.Of].
//
// The 14 colours stay apart under red-green colour blindness, and repeat past that many
// names. A line of over 600 points keeps the lowest and highest of each stretch. A confusion
// matrix of over 60 classes is an error.
//
// For anything else, [XY.Chart] and [Bars.Chart] return a go-echarts chart to
// change at will, and [ECharts] makes a figure of any go-echarts chart.
package plot
