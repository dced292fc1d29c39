// Package rig lets tests use kernel-setup as a user does.
//
// The tests share the tools in the user's cache folder, and install them if
// need be. They never touch the user's kernelspec or Jupyter settings.
package rig

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Module is the path of the library's module.
const Module = "github.com/querist-al/querist"

// Root returns the folder of the checkout.
func Root() string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(here, "../../../..")
}

var binDir string

// Main runs a package's tests and then removes the command that they built.
func Main(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "querist-test"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

var build = sync.OnceValues(func() (string, error) {
	// The go command reuses a test's result until a file that the test itself
	// looked at changes, and cannot see what the kernel compiles.
	err := filepath.WalkDir(Root(), func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() && path != Root() && strings.HasPrefix(d.Name(), ".") {
			return fs.SkipDir
		}
		_, _ = os.Stat(path)
		return nil
	})
	program := filepath.Join(binDir, "kernel-setup")
	if out, buildErr := exec.Command("go", "build", "-o", program, Module+"/kernel-setup").CombinedOutput(); buildErr != nil {
		err = fmt.Errorf("building kernel-setup: %w\n%s", buildErr, out)
	}
	return program, err
})

// A User has an empty working folder, and Jupyter folders of their own.
type User struct {
	Dir     string   // the working folder, with a space in its name
	Jupyter string   // Jupyter's data and configuration
	Data    string   // where public data sets are looked for
	Program string   // the kernel-setup that Try and Run use
	Env     []string // later entries override earlier ones
	t       testing.TB
}

// NewUser returns a user of this checkout's kernel-setup.
func NewUser(t testing.TB) *User {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out the tests that need Jupyter")
	}
	program, err := build()
	Check(t, err)
	u := &User{Dir: filepath.Join(t.TempDir(), "my work"), Jupyter: t.TempDir(), Program: program, t: t}
	Check(t, os.Mkdir(u.Dir, 0o755))
	u.Data = filepath.Join(Root(), "../shared/files")
	if _, err := os.Stat(u.Data); err != nil {
		u.Data = t.TempDir() // set but empty, so nothing is downloaded
	}
	u.Env = []string{"JUPYTER_DATA_DIR=" + u.Jupyter, "JUPYTER_CONFIG_DIR=" + u.Jupyter, "QUERIST_DATA=" + u.Data}
	return u
}

// OwnCache installs the shared tools and then gives the user a cache folder of
// links to them, which a test may damage. It returns kernel-setup's part of it.
func (u *User) OwnCache() string {
	u.t.Helper()
	u.Run("install", "-no-completion")
	var spec struct{ Argv []string }
	Check(u.t, json.Unmarshal([]byte(Read(u.t, u.Spec("kernel.json"))), &spec))
	Check(u.t, os.RemoveAll(u.Spec()))
	shared, cache := filepath.Join(spec.Argv[0], "../.."), u.t.TempDir()
	own := filepath.Join(cache, "querist", "kernel")
	Check(u.t, os.MkdirAll(own, 0o755))
	entries, err := os.ReadDir(shared)
	Check(u.t, err)
	for _, e := range entries {
		if name := e.Name(); e.IsDir() && name != "tmp" && !strings.HasPrefix(name, "querist-") {
			Check(u.t, os.Symlink(filepath.Join(shared, name), filepath.Join(own, name)))
		}
	}
	u.Env = append(u.Env, "GOCACHE="+u.Must("go", "env", "GOCACHE"), "XDG_CACHE_HOME="+cache)
	return own
}

// Spec returns a path in the user's kernelspec folder.
func (u *User) Spec(elem ...string) string {
	return filepath.Join(u.Jupyter, "kernels", "querist", filepath.Join(elem...))
}

// Path returns a path in the working folder.
func (u *User) Path(elem ...string) string { return filepath.Join(u.Dir, filepath.Join(elem...)) }

// Command prepares a program that is asked to stop when the test ends.
func (u *User) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), program, args...)
	cmd.Dir = u.Dir
	cmd.Env = append(cmd.Environ(), u.Env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 30 * time.Second
	return cmd
}

// Must runs a program that has to succeed, and returns what it printed.
func (u *User) Must(program string, args ...string) string {
	u.t.Helper()
	out, err := u.Command(program, args...).CombinedOutput()
	if err != nil {
		u.t.Fatalf("%s %s: %v\n%s", filepath.Base(program), strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Run runs kernel-setup, which has to succeed, and returns what it printed.
func (u *User) Run(args ...string) string {
	u.t.Helper()
	return u.Must(u.Program, args...)
}

// Fail runs kernel-setup, which has to fail, and returns what it printed.
func (u *User) Fail(args ...string) string {
	u.t.Helper()
	out, err := u.Command(u.Program, args...).CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		u.t.Fatalf("kernel-setup %s: got %v, want a failure\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// Notebook writes a notebook in the working folder. A cell that starts with
// "#" is Markdown, and any other is code.
func (u *User) Notebook(name string, sources ...string) {
	u.t.Helper()
	type object = map[string]any
	var cells []object
	for _, source := range sources {
		cell := object{"cell_type": "markdown", "metadata": object{}, "source": source}
		if !strings.HasPrefix(source, "#") {
			cell["cell_type"], cell["outputs"], cell["execution_count"] = "code", []any{}, nil
		}
		cells = append(cells, cell)
	}
	text, err := json.Marshal(object{
		"nbformat": 4, "nbformat_minor": 4, "cells": cells,
		"metadata": object{"kernelspec": object{"name": "querist", "display_name": "Go (Querist)"}},
	})
	Check(u.t, err)
	Write(u.t, u.Path(name), string(text))
}

// Imports returns a cell that imports packages of the library, such as "al/nb".
func Imports(packages ...string) string {
	var cell strings.Builder
	for _, p := range packages {
		fmt.Fprintf(&cell, "import %q\n", Module+"/"+p)
	}
	return cell.String()
}

// Check ends the test if there is an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Read returns the text of a file.
func Read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	Check(t, err)
	return string(text)
}

// Write writes a file, and makes its folder.
func Write(t testing.TB, path, text string) {
	t.Helper()
	Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Check(t, os.WriteFile(path, []byte(text), 0o644))
}

// Contains fails the test for each part that text lacks.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%.3000s", part, text)
		}
	}
}

// Eventually waits until done reports true, and ends the test if it never does.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
