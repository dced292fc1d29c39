package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A home is the two folders that kernel-setup writes to. All of a user's
// copies of the library share them.
type home struct {
	cache string // tools, scripts and the private Jupyter
	spec  string // the kernelspec that the user's own Jupyter finds
}

func findHome() (home, error) {
	user, err := os.UserHomeDir()
	if err != nil {
		return home{}, fmt.Errorf("%w; set it to a folder that you can write to", err)
	}
	cache, data := usualFolders(runtime.GOOS, user)
	if cache, err = filepath.Abs(cache); err != nil {
		return home{}, err
	}
	data, err = filepath.Abs(envOr("JUPYTER_DATA_DIR", data))
	return home{
		cache: filepath.Join(cache, "querist", "kernel"),
		spec:  filepath.Join(data, "kernels", kernelName),
	}, err
}

// usualFolders returns a system's cache folder, and the one that
// jupyter_core.paths.jupyter_data_dir gives.
func usualFolders(system, user string) (cache, data string) {
	if system != "darwin" { // JUPYTER_PLATFORM_DIRS makes no difference here
		return envOr("XDG_CACHE_HOME", filepath.Join(user, ".cache")), filepath.Join(envOr("XDG_DATA_HOME", filepath.Join(user, ".local", "share")), "jupyter")
	}
	library := filepath.Join(user, "Library")
	data = filepath.Join(library, "Jupyter")
	if choice, set := os.LookupEnv("JUPYTER_PLATFORM_DIRS"); set && !slices.Contains([]string{"no", "n", "false", "off", "0", "0.0"}, strings.ToLower(choice)) {
		data = filepath.Join(library, "Application Support", "Jupyter")
	}
	return envOr("XDG_CACHE_HOME", filepath.Join(library, "Caches")), data
}

func envOr(name, fallback string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	return fallback
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// tempDir makes a private folder that uninstall finds if its maker is killed.
func (h home) tempDir() (string, error) {
	dir := filepath.Join(h.cache, "tmp")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	return os.MkdirTemp(dir, "")
}

// once fills the folder dir unless done reports that it is complete. The
// folder starts empty and is locked against other processes, so fill only has
// to make sure that done stays false until its last step.
func once(ctx context.Context, title, dir string, done func() bool, fill func() error) error {
	if done() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return fmt.Errorf("%w; set XDG_CACHE_HOME to a folder that you can write to", err)
	}
	lock := flock.New(dir + ".lock")
	defer lock.Close()
	locked, err := lock.TryLock()
	if err == nil && !locked {
		log.Printf("%s: waiting for another kernel-setup", title)
		_, err = lock.TryLockContext(ctx, 200*time.Millisecond)
	}
	if err != nil || done() {
		return err
	}
	return step(title, 0, func() error {
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		if err := os.Mkdir(dir, 0o755); err != nil {
			return err
		}
		return fill()
	})
}

// step does some work and shows its progress, unless it is over within quiet.
func step(title string, quiet time.Duration, work func() error) error {
	start := time.Now()
	result := make(chan error, 1)
	go func() { result <- work() }()
	state := "started"
	for next := time.After(quiet); ; next = time.After(20 * time.Second) {
		select {
		case <-next:
			log.Printf("%s: %s", title, state)
			state = "still working"
		case err := <-result:
			if err != nil {
				return fmt.Errorf("%s: %w", title, err)
			}
			if took := time.Since(start); took >= quiet {
				log.Printf("%s: done in %.0f s", title, took.Seconds())
			}
			return nil
		}
	}
}

// uninstall removes the two folders. Package managers keep their own caches.
func (h home) uninstall() error {
	dirs := []string{h.cache}
	if err := checkSpecOwner(h.spec); err != nil {
		log.Printf("Kept %s, which kernel-setup did not write", h.spec)
	} else {
		dirs = append(dirs, h.spec)
	}
	for _, dir := range dirs {
		if !exists(dir) {
			continue
		}
		if err := os.RemoveAll(dir); err != nil {
			return err
		}
		log.Printf("Removed %s", dir)
	}
	_ = os.Remove(filepath.Dir(h.cache)) // stays if the library keeps data there
	return nil
}
