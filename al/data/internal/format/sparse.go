package format

import (
	"fmt"

	"github.com/querist-al/querist/al/data/internal/sheet"
)

// forZeros is the memory that a sparse file may take with all its columns.
var forZeros = sheet.Allowance{Floor: 32 << 20, Ratio: sheet.ForCells.Ratio}

// WorthReducing reports whether a sparse file should be read without the columns that it never mentions.
func WorthReducing(rows, columns int, fileSize int64) bool {
	return 8*float64(rows)*float64(columns) > float64(forZeros.Bytes(fileSize))
}

// NoteOmitted returns what a report says of the columns that were left out, if any were.
func NoteOmitted(columns int) []string {
	if columns == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Columns that no row mentions were left out to save memory: %d in all.", columns)}
}
