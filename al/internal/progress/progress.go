// Package progress runs repeated experiments where a front end can watch and
// interrupt them. The library reports here, and package nb listens, so that
// neither imports the other.
package progress

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/querist-al/querist/al/report"
)

// Watcher follows one job.
type Watcher interface {
	// Step notes that done repeats have finished.
	// Curves, unless it is nil, draws what they show.
	Step(done int, curves func() report.Curves)
	// Stop notes that the job has ended.
	Stop()
}

// Watch is called, if set, as a job of total repeats starts. The job stops
// early once the context that it returns is done. Only an init function sets it.
var Watch func(ctx context.Context, title string, total int) (context.Context, Watcher)

type silent struct{}

func (silent) Step(int, func() report.Curves) {}
func (silent) Stop()                          {}

// Repeat calls run for repeats 0 to total−1 on all cores and returns the results
// in that order. When ctx is cancelled or the user interrupts, it returns those
// of the repeats before the first unfinished one, since keeping only the quick
// repeats would bias them; it is an error if there are none. run should return
// its context's error soon after that context is done.
func Repeat[T any](ctx context.Context, title string, total int, run func(ctx context.Context, repeat int) (T, error)) ([]T, error) {
	return RepeatDrawing(ctx, title, total, run, nil)
}

// RepeatDrawing is like [Repeat], but lets the watcher draw the repeats that have
// finished. draw must not modify them.
func RepeatDrawing[T any](ctx context.Context, title string, total int, run func(ctx context.Context, repeat int) (T, error), draw func([]T) report.Curves) ([]T, error) {
	defer Busy("")()
	var watcher Watcher = silent{}
	if Watch != nil {
		ctx, watcher = Watch(ctx, title, total)
	}
	defer watcher.Stop()

	results, finished := make([]T, total), make([]bool, total)
	var next atomic.Int64
	var mu sync.Mutex
	var done, kept int // all that have finished, and those before the first that has not
	finish := func(r int) {
		mu.Lock()
		defer mu.Unlock()
		for done, finished[r] = done+1, true; kept < total && finished[kept]; {
			kept++
		}
		var curves func() report.Curves
		if first := slices.Clip(results[:kept]); draw != nil && kept > 0 {
			curves = func() report.Curves { return draw(first) }
		}
		watcher.Step(done, curves)
	}
	group, running := errgroup.WithContext(ctx)
	for range min(total, runtime.GOMAXPROCS(0)) {
		group.Go(func() (err error) {
			for r := int(next.Add(1)) - 1; r < total && running.Err() == nil; r = int(next.Add(1)) - 1 {
				if results[r], err = run(running, r); err != nil {
					return err
				}
				finish(r)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil && !errors.Is(err, ctx.Err()) {
		return nil, err
	}
	if kept == 0 && total > 0 {
		return nil, fmt.Errorf("stopped before the first repeat finished: %w", ctx.Err())
	}
	return results[:kept], nil
}
