package splitmix_test

import (
	"fmt"

	"github.com/querist-al/querist/al/internal/splitmix"
)

// This is the first output of the reference generator from the seed 0.
func ExampleStep() {
	fmt.Printf("%#x\n", splitmix.Step(0))
	// Output: 0xe220a8397b1dcdaf
}
