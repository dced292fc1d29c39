package sheet

import (
	"fmt"

	"github.com/querist-al/querist/al/data/internal/huge"
)

// Allowance bounds the memory that a file may expand to, so that no small file
// exhausts it.
type Allowance struct {
	Floor, Ratio int64 // bytes, and times the file's size
	copies       int64 // that the work on it will make
}

// The allowances for a file's cells, and for the matrix that encodes them.
var (
	ForCells  = Allowance{Floor: 512 << 20, Ratio: 200}
	ForMatrix = Allowance{Floor: 1 << 30, Ratio: 1000, copies: 1}
)

// Bytes returns the most that a file of the given size may take.
func (a Allowance) Bytes(fileSize int64) int64 { return max(a.Floor, a.Ratio*fileSize) }

// Check refuses a table that is past the limits, past the allowance of its file,
// or larger than the system would allocate. A fileSize of 0 stands for no file.
func (a Allowance) Check(rows, columns int, fileSize int64) error {
	if err := CheckSize(rows, columns); err != nil {
		return err
	}
	bytes := 8 * int64(rows) * int64(columns)
	switch needed := bytes * (1 + a.copies); {
	case fileSize > 0 && bytes > a.Bytes(fileSize):
		return fmt.Errorf("%d rows of %d columns are %w", rows, columns, a.Exceeded(fileSize))
	case !huge.Fits(needed):
		return fmt.Errorf("%d rows of %d columns need %d MiB, which is past the limit of this process's memory; use a random sample of the rows, or fewer columns", rows, columns, needed>>20)
	}
	return nil
}

// Exceeded returns the end of an error about what is past the allowance.
func (a Allowance) Exceeded(fileSize int64) error {
	return fmt.Errorf("more than the limit of %d MiB in memory for a file of %d KiB; keep fewer rows or columns, or save the table as uncompressed CSV",
		a.Bytes(fileSize)>>20, fileSize>>10)
}
