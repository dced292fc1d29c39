// Package testenv finds the data and programs that tests use and the repository
// does not hold. Without them a test is skipped, or fails if CI is set.
package testenv

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

func lacking(tb testing.TB, format string, args ...any) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf(format, args...)
	}
	tb.Skipf(format, args...)
}

// Shared returns the path of a file in the folder "shared" beside the repository.
func Shared(tb testing.TB, elem ...string) string {
	tb.Helper()
	_, here, _, _ := runtime.Caller(0)
	path := filepath.Join(here, "../../../../../shared", filepath.Join(elem...))
	if _, err := os.Stat(path); err != nil {
		lacking(tb, "needs ../shared/%s beside the repository", filepath.Join(elem...))
	}
	return path
}

// Program returns the path of a program on the PATH.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		lacking(tb, "needs %s on the PATH", name)
	}
	return path
}

// Python returns the path of a Python that has the module: that in QUERIST_PYTHON, or else python3.
func Python(tb testing.TB, module string) string {
	tb.Helper()
	python := Program(tb, cmp.Or(os.Getenv("QUERIST_PYTHON"), "python3"))
	if err := exec.Command(python, "-c", "import "+module).Run(); err != nil {
		lacking(tb, "needs a Python with %s; QUERIST_PYTHON names one", module)
	}
	return python
}
