//go:build !linux

package huge

func advise([]float64) {}

func fits(int64) bool { return true }
