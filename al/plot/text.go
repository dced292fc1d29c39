package plot

import (
	"slices"
	"strings"
	"unicode"
)

// font is the same in live and still charts, so that one estimate of a text's
// width lays out both.
const font = "Helvetica,Arial,Liberation Sans,sans-serif"

// Sizes of text, in pixels.
const (
	tickSize   = 11
	nameSize   = 12
	lineHeight = 15
)

// textWidth estimates the width of s in pixels, erring on the wide side.
func textWidth(s string, size float64) float64 {
	var ems float64
	for _, r := range s {
		switch {
		case strings.ContainsRune(" .,:;'|!()[]/-fijlrtI", r):
			ems += 0.31
		case r >= 0x2e80: // East Asian scripts and emoji
			ems += 1.1
		case strings.ContainsRune("mwMW%@", r):
			ems += 0.9
		case unicode.IsUpper(r):
			ems += 0.72
		default:
			ems += 0.57
		}
	}
	return ems * size
}

// shorten cuts s to the width, marking the cut.
func shorten(s string, size, width float64) string {
	if textWidth(s, size) <= width {
		return s
	}
	used := size
	for i, r := range s {
		if used += textWidth(string(r), size); used > width {
			return s[:i] + "…"
		}
	}
	return s
}

// Users' names are measured at a larger size than they are drawn, which leaves
// room for the wider fonts that stand in where a machine has none of ours.
const (
	labelSize = 1.15 * tickSize
	keySize   = 1.15 * nameSize
)

// abridge cuts the middle out of each name that is too wide for an axis. Names
// that would then look alike lose the start that they share.
func abridge(names []string, width float64) []string {
	labels, alike := make([]string, len(names)), map[string][]int{}
	for i, name := range names {
		labels[i] = cutMiddle(name, width)
		alike[labels[i]] = append(alike[labels[i]], i)
	}
	for _, group := range alike {
		first := []rune(names[group[0]])
		shared := len(first)
		for _, i := range group[1:] {
			other, n := []rune(names[i]), 0
			for n < min(shared, len(other)) && other[n] == first[n] {
				n++
			}
			shared = n
		}
		const context = 6 // characters kept before the first that differs
		if shared <= context || textWidth(string(first), labelSize) <= width || len(group) == 1 {
			continue
		}
		for _, i := range group {
			labels[i] = shorten("…"+string([]rune(names[i])[shared-context:]), labelSize, width)
		}
	}
	return labels
}

func cutMiddle(name string, width float64) string {
	if name = strings.Join(strings.Fields(name), " "); textWidth(name, labelSize) <= width {
		return name
	}
	tail := strings.TrimSuffix(shorten(reversed(name), labelSize, width/2), "…")
	return shorten(name, labelSize, width/2) + reversed(tail)
}

func reversed(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}

func widest(labels []string) (width float64) {
	for _, label := range labels {
		width = max(width, textWidth(label, labelSize))
	}
	return width
}

// wrap breaks s into at most limit lines of the width.
func wrap(s string, size, width float64, limit int) []string {
	var lines []string
	for word := range strings.FieldsSeq(s) {
		last := len(lines) - 1
		if last >= 0 && (len(lines) == limit || textWidth(lines[last]+" "+word, size) <= width) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	for i, line := range lines {
		lines[i] = shorten(line, size, width)
	}
	return lines
}
