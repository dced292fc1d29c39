package memo_test

import (
	"fmt"

	"github.com/querist-al/querist/al/internal/memo"
)

func ExampleGet() {
	var cache memo.Cache
	var fibonacci func(n int) int
	builds := 0
	fibonacci = func(n int) int {
		v, _ := memo.Get(&cache, n, func() (int, error) {
			if builds++; n < 2 {
				return n, nil
			}
			return fibonacci(n-1) + fibonacci(n-2), nil
		})
		return v
	}
	fmt.Println(fibonacci(30), builds)
	// Output: 832040 31
}
