package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/google/renameio/v2"
)

const (
	kernelName  = "querist"
	displayName = "Go (Querist)"
	specVersion = 1
)

//go:embed querist-get
var getScript []byte

//go:embed go-wrapper
var goScript []byte

// A spec is a kernel.json, as jupyter_client reads it.
type spec struct {
	Argv          []string          `json:"argv"`
	DisplayName   string            `json:"display_name"`
	Language      string            `json:"language"`
	InterruptMode string            `json:"interrupt_mode"`
	Env           map[string]string `json:"env"`
	Metadata      struct {
		Querist struct {
			Version int    `json:"version"`
			Library string `json:"library"`
		} `json:"querist"`
	} `json:"metadata"`
}

// A kernel is GoNB set up for one copy of the library.
type kernel struct {
	home   home
	lib    library
	goRoot string
	goEnv  map[string]string // the settings that cells are built with
}

func newKernel(ctx context.Context, h home) (*kernel, error) {
	lib, err := findLibrary(ctx, h)
	if err != nil {
		return nil, err
	}
	if strings.Contains(lib.root, ",") {
		return nil, fmt.Errorf("GoNB cannot use a library whose path has a comma; move %s", lib.root)
	}
	// Asked in the library, go names a toolchain that is new enough for it.
	out, err := goCommand(ctx, lib.root, "env", "-json", "GOROOT", "GOMODCACHE", "GOCACHE")
	if err != nil {
		return nil, err
	}
	var found struct{ GOROOT, GOMODCACHE, GOCACHE string }
	if err := json.Unmarshal(out, &found); err != nil {
		return nil, err
	}
	// Every cell is linked anew, which is quicker without symbols, debugging data and libc.
	// Elsewhere than on Linux, Go's own resolver misses some names.
	flags := `-buildvcs=false "-ldflags=-s -w" -gcflags=all=-dwarf=false`
	if runtime.GOOS == "linux" {
		flags += " -tags=netgo,osusergo"
	}
	return &kernel{home: h, lib: lib, goRoot: found.GOROOT, goEnv: map[string]string{
		"GOMODCACHE":  found.GOMODCACHE,
		"GOCACHE":     found.GOCACHE,
		"GOTOOLCHAIN": "local",
		"GOWORK":      "auto",
		"GOOS":        runtime.GOOS,
		"GOARCH":      runtime.GOARCH,
		"GOFLAGS":     flags,
		// GoNB runs "go get" before every cell. Online, that is slow and
		// upgrades the library's dependencies behind the user's back.
		"GOPROXY":   "off",
		"GONOPROXY": "none",
		"GOSUMDB":   "off",
	}}, nil
}

// compile builds packages of the library as a cell would, which fills the
// build cache.
func (k *kernel) compile(ctx context.Context, patterns ...string) error {
	argv := []string{filepath.Join(k.goRoot, "bin", "go"), "build"}
	for _, pattern := range patterns {
		argv = append(argv, modulePath+"/"+pattern)
	}
	var env []string
	for name, value := range k.goEnv {
		env = append(env, name+"="+value)
	}
	_, err := output(command(ctx, k.lib.root, append(env, "GOWORK=off"), argv...))
	return err
}

// spec describes the kernel as installed in dir. A headless one tells the
// library that nobody is there to click.
func (k *kernel) spec(dir string, headless bool) spec {
	s := spec{
		Argv:          []string{gonb.file(k.home), "--kernel", "{connection_file}", "-go_work=" + k.lib.root},
		DisplayName:   displayName,
		Language:      "go",
		InterruptMode: "message",
		Env:           map[string]string{},
	}
	s.Metadata.Querist.Version, s.Metadata.Querist.Library = specVersion, k.lib.root

	// Jupyter expands $NAME in these values, and reads $$ as a dollar sign.
	literal := strings.NewReplacer("$", "$$").Replace
	for name, value := range k.goEnv {
		s.Env[name] = literal(value)
	}
	for _, name := range []string{"GOPROXY", "GONOPROXY", "GOSUMDB"} {
		s.Env["QUERIST_"+name] = "${" + name + "}" // for querist-get
	}
	s.Env["QUERIST_GO"] = literal(filepath.Join(k.goRoot, "bin", "go"))
	s.Env["QUERIST_ECHARTS"] = literal(filepath.Join(dir, filepath.Base(echarts.path)))
	path := []string{dir, goimports.dir(k.home), gopls.dir(k.home), filepath.Join(k.goRoot, "bin")}
	s.Env["PATH"] = literal(strings.Join(path, ":")) + ":${PATH}"
	if headless {
		s.Argv = append(s.Argv, "-raw_error")
		s.Env["QUERIST_HEADLESS"] = "1"
	}
	return s
}

// writeSpec makes dir a kernelspec folder. Jupyter serves the files in it,
// which is how charts get ECharts offline.
func (k *kernel) writeSpec(dir string, headless bool) error {
	if err := checkSpecOwner(dir); err != nil {
		return err
	}
	config, err := json.MarshalIndent(k.spec(dir, headless), "", "  ")
	if err != nil {
		return err
	}
	charts, err := echarts.load(echarts.file(k.home))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("%w; set JUPYTER_DATA_DIR to a folder that you can write to", err)
	}
	if headless {
		// This hides the user's own gopls, which would outlive a killed kernel.
		if err := os.WriteFile(filepath.Join(dir, "gopls"), []byte("#!/bin/sh\n"), 0o755); err != nil {
			return err
		}
	}
	return errors.Join(
		renameio.WriteFile(filepath.Join(dir, filepath.Base(echarts.path)), charts, 0o644),
		renameio.WriteFile(filepath.Join(dir, "querist-get"), getScript, 0o755),
		renameio.WriteFile(filepath.Join(dir, "go"), goScript, 0o755),
		renameio.WriteFile(filepath.Join(dir, "kernel.json"), append(config, '\n'), 0o644),
	)
}

func readSpec(dir string) (spec, error) {
	var s spec
	text, err := os.ReadFile(filepath.Join(dir, "kernel.json"))
	if err != nil {
		return s, err
	}
	return s, json.Unmarshal(text, &s)
}

// checkSpecOwner refuses a folder that holds somebody else's kernel. A
// kernel.json that Jupyter cannot read either is nobody's.
func checkSpecOwner(dir string) error {
	s, err := readSpec(dir)
	if err == nil && s.Metadata.Querist.Version == 0 {
		return fmt.Errorf("%s holds a kernel that kernel-setup did not write; rename that folder", dir)
	}
	if errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}
