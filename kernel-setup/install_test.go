package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard)
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	check(t, os.WriteFile(path, []byte(text), 0o755))
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

func tempHome(t *testing.T) home {
	return home{cache: filepath.Join(t.TempDir(), "my cache"), spec: filepath.Join(t.TempDir(), kernelName)}
}

// onlyPrograms leaves nothing on PATH but the given shell scripts.
func onlyPrograms(t *testing.T, scripts map[string]string) {
	dir := t.TempDir()
	for name, script := range scripts {
		write(t, filepath.Join(dir, name), "#!/bin/sh\nPATH=/usr/bin:/bin\n"+script+"\n")
	}
	t.Setenv("PATH", dir)
}

func TestHomeFollowsTheEnvironment(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the default folders are those of Linux")
	}
	for _, c := range []struct{ cache, data, jupyter, wantCache, wantSpec string }{
		{"", "", "", "/h/.cache/querist/kernel", "/h/.local/share/jupyter/kernels/querist"},
		{"/c", "/d", "", "/c/querist/kernel", "/d/jupyter/kernels/querist"},
		{"/c", "/d", "/j", "/c/querist/kernel", "/j/kernels/querist"},
	} {
		t.Setenv("HOME", "/h")
		t.Setenv("XDG_CACHE_HOME", c.cache)
		t.Setenv("XDG_DATA_HOME", c.data)
		t.Setenv("JUPYTER_DATA_DIR", c.jupyter)
		if got, err := findHome(); err != nil || got != (home{c.wantCache, c.wantSpec}) {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
}

func TestJupytersPlatformFoldersOnMacOS(t *testing.T) {
	for choice, want := range map[string]string{"1": "/u/Library/Application Support/Jupyter", "Off": "/u/Library/Jupyter"} {
		t.Setenv("JUPYTER_PLATFORM_DIRS", choice)
		if _, got := usualFolders("darwin", "/u"); got != want {
			t.Errorf("with %q the folder is %s, want %s", choice, got, want)
		}
	}
}

func TestOnceStartsAfreshAfterAnInterruptAndRunsOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "tool")
	done := func() bool { return exists(filepath.Join(dir, "done")) }
	err := once(t.Context(), "Step", dir, done, func() error {
		write(t, filepath.Join(dir, "half"), "")
		return context.Canceled
	})
	wantError(t, err, "Step", "canceled")

	var fills atomic.Int32
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			err := once(t.Context(), "Step", dir, done, func() error {
				fills.Add(1)
				return os.WriteFile(filepath.Join(dir, "done"), nil, 0o644)
			})
			if err != nil || !done() {
				t.Errorf("returned %v with done = %v", err, done())
			}
		})
	}
	all.Wait()
	if half := exists(filepath.Join(dir, "half")); fills.Load() != 1 || half {
		t.Errorf("filled %d times, old files kept: %v", fills.Load(), half)
	}
}

func TestScriptSources(t *testing.T) {
	const good = "draw()"
	npmWith := func(text string) string {
		var packed bytes.Buffer
		zipped := gzip.NewWriter(&packed)
		archive := tar.NewWriter(zipped)
		check(t, archive.WriteHeader(&tar.Header{Name: "package/dist/c.js", Size: int64(len(text))}))
		_, err := io.WriteString(archive, text)
		check(t, errors.Join(err, archive.Close(), zipped.Close()))
		path := filepath.Join(t.TempDir(), "charts-1.0.0.tgz")
		write(t, path, packed.String())
		return fmt.Sprintf("cp '%s' .", path)
	}
	for _, c := range []struct{ name, npm, cdn, wantErr string }{
		{"npm", npmWith(good), "", ""},
		{"no npm", "", good, ""},
		{"npm fails", "exit 1", good, ""},
		{"npm altered", npmWith("other()"), good, ""},
		{"CDN altered", "", "other()", "SHA-256"},
		{"CDN lacks it", "", "", "404"},
	} {
		t.Run(c.name, func(t *testing.T) {
			cdn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if c.cdn == "" || r.URL.Path != "/charts@1.0.0/dist/c.js" {
					w.WriteHeader(http.StatusNotFound)
				}
				_, _ = io.WriteString(w, c.cdn)
			}))
			defer cdn.Close()
			programs := map[string]string{}
			if c.npm != "" {
				programs["npm"] = c.npm
			}
			onlyPrograms(t, programs)
			h := tempHome(t)
			s := script{"charts", "1.0.0", "dist/c.js", fmt.Sprintf("%x", sha256.Sum256([]byte(good))), cdn.URL + "/"}
			write(t, s.file(h), "damaged")

			err := s.install(t.Context(), h)
			if c.wantErr != "" {
				wantError(t, err, c.wantErr, "save "+s.url())
				if exists(s.file(h)) {
					t.Error("a wrong script is installed")
				}
				return
			}
			check(t, err)
			if got := read(t, s.file(h)); got != good {
				t.Errorf("installed %q", got)
			}
		})
	}
}

func TestJupyterSources(t *testing.T) {
	// An installer leaves a python that says which one it was.
	installer := func(name, prefix string) string {
		return fmt.Sprintf(`mkdir -p "%s/bin" && printf '#!/bin/sh\necho %s' >"%[1]s/bin/python" && chmod +x "%[1]s/bin/python"`, prefix, name)
	}
	mamba, conda, venv := installer("mamba", "$5"), installer("conda", "$5"), installer("venv", "$3")
	for _, c := range []struct {
		want     string
		programs map[string]string
	}{
		{"own", map[string]string{"jupyter": "echo own", "mamba": mamba}},
		{"mamba", map[string]string{"jupyter": "exit 1", "mamba": mamba, "conda": conda, "python3": venv}},
		{"conda", map[string]string{"micromamba": mamba + "; exit 1", "conda": conda}},
		{"venv", map[string]string{"python3": venv}},
	} {
		t.Run(c.want, func(t *testing.T) {
			onlyPrograms(t, c.programs)
			argv, err := jupyterLab.install(t.Context(), tempHome(t))
			check(t, err)
			if out, err := output(command(t.Context(), "", nil, argv...)); string(out) != c.want+"\n" {
				t.Errorf("%v printed %q, %v", argv, out, err)
			}
		})
	}

	onlyPrograms(t, nil)
	_, err := jupyterLab.install(t.Context(), tempHome(t))
	wantError(t, err, "found nothing", "micromamba", "python3-venv")

	onlyPrograms(t, map[string]string{"python3": "echo ensurepip is missing >&2; exit 1"})
	_, err = jupyterLab.install(t.Context(), tempHome(t))
	wantError(t, err, "ensurepip is missing", "python3-venv")
}

func TestAnotherKernelOfTheSameNameIsLeftAlone(t *testing.T) {
	h := tempHome(t)
	const theirs = `{"argv": ["python"], "display_name": "Mine"}`
	write(t, filepath.Join(h.spec, "kernel.json"), theirs)
	wantError(t, (&kernel{home: h}).writeSpec(h.spec, false), "did not write", "rename")
	check(t, h.uninstall())
	if got := read(t, filepath.Join(h.spec, "kernel.json")); got != theirs {
		t.Errorf("kernel.json is now %s", got)
	}
}

func TestSpecOfVersion1IsOurs(t *testing.T) {
	const dir = "testdata/spec-v1"
	check(t, checkSpecOwner(dir))
	if s, err := readSpec(dir); err != nil || s.Metadata.Querist.Library != "/src/querist" {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestSpecKeepsDollarSignsInPaths(t *testing.T) {
	env := (&kernel{home: home{cache: "/$HOME"}, goRoot: "/go"}).spec("/$USER", true).Env
	if got := env["PATH"]; !strings.HasPrefix(got, "/$$USER:/$$HOME/goimports-") || !strings.HasSuffix(got, ":/go/bin:${PATH}") {
		t.Errorf("PATH is %q", got)
	}
}

func TestCommandLineMistakes(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("XDG_CACHE_HOME", filepath.Join(dir, "cache"))
	write(t, "table.csv", "a,b\n")
	write(t, "old.ipynb", `{"nbformat": 3}`)
	write(t, "n.ipynb", `{"nbformat": 4}`)
	for line, want := range map[string]string{
		"start":                   `no command "start"`,
		"run":                     "needs an argument",
		"run -timeout 0 n.ipynb":  "must be positive",
		"run n.ipynb -out pages":  "-out must come before",
		"run absent.ipynb":        "absent.ipynb: no such file",
		"run table.csv":           "table.csv is not a notebook",
		"refresh old.ipynb":       "nbformat is 3",
		"run a/n.ipynb b/n.ipynb": "both become n.html",
		"uninstall everything":    `does not expect "everything"`,
		"lab notes":               "-dir",
		"-dir absent":             "absent is not a folder",
		"-prot 80":                "-prot",
	} {
		wantError(t, dispatch(t.Context(), strings.Fields(line)), want)
	}
	if exists("cache") {
		t.Error("installed something before refusing")
	}
}
