package progress

import "sync/atomic"

// Wait is called, if set, as work of unknown length starts. It returns what to
// call when the work ends. Only an init function sets it.
var Wait func(title string) (stop func())

var busy atomic.Int64

// Busy notes that work has started, and returns what to call when it ends. Only
// the outermost work is reported, and none with an empty title, which is for work
// that shows its own progress.
func Busy(title string) (stop func()) {
	stopWaiting := func() {}
	if busy.Add(1) == 1 && Wait != nil && title != "" {
		stopWaiting = Wait(title)
	}
	return func() {
		stopWaiting()
		busy.Add(-1)
	}
}
