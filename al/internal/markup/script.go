package markup

import "strings"

// Compact drops the line ends, indentation and comment lines of a script or a
// style sheet, since every output carries a copy.
func Compact(script string) string {
	var out strings.Builder
	for line := range strings.Lines(script) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "//") {
			out.WriteString(line)
		}
	}
	return out.String()
}
