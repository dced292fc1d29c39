// Package guard calls code that may be a user's.
package guard

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// ErrPanic is wrapped by the error for a panic.
var ErrPanic = errors.New("panic")

// Call returns what call does, or an error that says where it panicked.
func Call[T any](call func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w%s: %v", ErrPanic, panicSite(), cause)
		}
	}()
	return call()
}

// panicSite names the function in which the current panic began, passing over
// those of the standard library and gonum.
func panicSite() (site string) {
	var callers [64]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		switch root, _, nested := strings.Cut(f.Function, "/"); {
		case f.Function == "runtime.gopanic":
			site = "" // what came before only passed the panic on
		case site == "" && (strings.HasPrefix(root, "main.") || nested && strings.Contains(root, ".") && root != "gonum.org"):
			site = fmt.Sprintf(" in %s (%s:%d)", filepath.Base(f.Function), filepath.Base(f.File), f.Line)
		}
	}
	return site
}
