package progress_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"

	"github.com/querist-al/querist/al/internal/progress"
	"github.com/querist-al/querist/al/report"
)

func TestAnInterruptKeepsOnlyTheLeadingRepeats(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	ctx, cancel := context.WithCancel(t.Context())
	got, err := progress.Repeat(ctx, "", 10, func(ctx context.Context, repeat int) (int, error) {
		switch repeat {
		case 2: // a slow repeat, which 3 to 5 overtake
			<-ctx.Done()
			return 0, ctx.Err()
		case 5:
			cancel()
		}
		return 10 * repeat, nil
	})
	if err != nil || !slices.Equal(got, []int{0, 10}) {
		t.Errorf("got %v and error %v, want repeats 0 and 1", got, err)
	}
}

func TestAFailureIsNotTakenForAnInterrupt(t *testing.T) {
	failure := errors.New("failure")
	got, err := progress.Repeat(t.Context(), "", 10, func(_ context.Context, repeat int) (int, error) {
		if repeat == 4 {
			return 0, failure
		}
		return repeat, nil
	})
	if got != nil || !errors.Is(err, failure) {
		t.Errorf("got %v and error %v", got, err)
	}
}

// recorder keeps the title of each drawing that a job offers.
type recorder struct{ titles []string }

func (r *recorder) Stop() {}

func (r *recorder) Step(_ int, curves func() report.Curves) {
	if curves != nil {
		r.titles = append(r.titles, curves().Title)
	}
}

func TestOnlyTheFirstFinishedRepeatsAreDrawn(t *testing.T) {
	var seen recorder
	progress.Watch = func(ctx context.Context, _ string, _ int) (context.Context, progress.Watcher) { return ctx, &seen }
	defer func() { progress.Watch = nil }()
	run := func(_ context.Context, repeat int) (rune, error) { return 'a' + rune(repeat), nil }
	if _, err := progress.RepeatDrawing(t.Context(), "", 6, run, func(first []rune) report.Curves { return report.Curves{Title: string(first)} }); err != nil {
		t.Fatal(err)
	}
	if seen.titles[len(seen.titles)-1] != "abcdef" || slices.ContainsFunc(seen.titles, func(title string) bool { return title != "abcdef"[:len(title)] }) {
		t.Errorf("drew %q", seen.titles)
	}
}

func TestOnlyTheOutermostWorkIsReported(t *testing.T) {
	var events []string
	progress.Wait = func(title string) func() {
		events = append(events, title)
		return func() { events = append(events, "end") }
	}
	defer func() { progress.Wait = nil }()
	for _, outer := range []string{"first", "", "second"} {
		stop := progress.Busy(outer)
		progress.Busy("inner")()
		stop()
	}
	if want := []string{"first", "end", "second", "end"}; !slices.Equal(events, want) {
		t.Errorf("got %q, want %q", events, want)
	}
}
