package plot

import "slices"

// The first five colours follow Okabe and Ito. The rest were chosen to stay apart
// from them and from each other under red-green colour blindness, and to show on
// both white and near-black.
const (
	blue       = "#0a7bc2"
	vermilion  = "#d55e00"
	green      = "#009e73"
	amber      = "#e69f00"
	sky        = "#56b4e9"
	crimson    = "#c00030"
	plum       = "#785484"
	lime       = "#97b35a"
	cobalt     = "#0060f0"
	rose       = "#fca8a8"
	aqua       = "#48ccd8"
	moss       = "#486c3c"
	periwinkle = "#6090fc"
	teal       = "#0c6c60"
	grey       = "#8a8f98"
)

var palette = []string{blue, vermilion, green, amber, sky, crimson, plum, lime, cobalt, rose, aqua, moss, periwinkle, teal}

// inkOn returns the colour for text on a marker.
func inkOn(colour string) string {
	if slices.Contains([]string{amber, sky, lime, rose, aqua}, colour) {
		return ink
	}
	return "#fff"
}

// key is one entry of a legend.
type key struct {
	Name   string `json:"name"`
	Glyph  string `json:"glyph"` // "line", "dash", "dot" or "box"
	Colour string `json:"colour"`

	of string // the name of the key whose baseline this is
}

// paint gives out colours in legend order, for as long as they last. A baseline
// shares its method's, and the first other dashed line is grey.
func paint(keys []key) {
	methods := map[string]int{} // those whose colour no baseline shares yet
	for i, k := range keys {
		if k.Glyph != "dash" {
			methods[k.Name] = i
		}
	}
	shares := map[int]int{}
	used, greyUsed := 0, false
	for i, k := range keys {
		method, paired := methods[k.of]
		switch {
		case k.Glyph == "dash" && paired:
			shares[i] = method
			delete(methods, k.of)
		case k.Glyph == "dash" && !greyUsed:
			keys[i].Colour, greyUsed = grey, true
		default:
			keys[i].Colour = palette[used%len(palette)]
			used++
		}
	}
	for baseline, method := range shares {
		keys[baseline].Colour = keys[method].Colour
	}
}
