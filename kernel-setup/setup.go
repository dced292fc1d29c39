package main

import (
	"context"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// notebookPackages is what the tutorials import, directly or not.
var notebookPackages = []string{"al/nb", "al/paper", "al/altest", "al/data/tickets", "al/lesson/..."}

// setUp installs whatever cells need and is missing, and returns the command
// line of the Jupyter app.
func (k *kernel) setUp(ctx context.Context, a app) (argv []string, err error) {
	g, ctx := errgroup.WithContext(ctx)
	g.Go(func() (err error) {
		argv, err = a.install(ctx, k.home)
		return err
	})
	for _, install := range []func(context.Context, home) error{echarts.install, mathjax.install} {
		g.Go(func() error { return install(ctx, k.home) })
	}
	// One build after another: they share packages, and each uses every core.
	g.Go(func() error {
		for _, t := range []tool{gonb, goimports} {
			if err := t.install(ctx, k.home); err != nil {
				return err
			}
		}
		return step("Compiling the library", 2*time.Second, func() error {
			if _, err := goCommand(ctx, k.lib.root, "mod", "download"); err != nil {
				return err
			}
			return k.compile(ctx, notebookPackages...)
		})
	})
	if err := g.Wait(); err != nil {
		return nil, err
	}
	return argv, k.writeSpec(k.home.spec, false)
}

func install(ctx context.Context, h home, noCompletion bool) error {
	k, err := newKernel(ctx, h)
	if err != nil {
		return err
	}
	if _, err := k.setUp(ctx, jupyterLab); err != nil {
		return err
	}
	log.Printf("The kernel %q is ready, in %s", displayName, h.spec)
	if noCompletion {
		return nil
	}
	return gopls.install(ctx, h)
}

// A session runs a Jupyter app with a kernelspec of its own, so that it keeps
// its copy of the library when another checkout rewrites the user's.
type session struct {
	*kernel
	app  app
	argv []string
	dir  string // removed by close
}

func (k *kernel) open(ctx context.Context, a app) (*session, error) {
	argv, err := k.setUp(ctx, a)
	if err != nil {
		return nil, err
	}
	dir, err := k.home.tempDir()
	if err != nil {
		return nil, err
	}
	s := &session{k, a, argv, dir}
	if err := k.writeSpec(filepath.Join(dir, "kernels", kernelName), a == nbconvert); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) close() { _ = os.RemoveAll(s.dir) }

// command prepares the app to run in dir. JUPYTER_PATH comes first in
// Jupyter's search for kernels.
func (s *session) command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := command(ctx, dir, []string{prependPath("JUPYTER_PATH", s.dir)}, slices.Concat(s.argv, args)...)
	// A second signal would cut short its stopping of the kernels, so it must
	// not hear the terminal's Ctrl-C as well as ours.
	cmd.SysProcAttr = ownGroup(s.app.stop)
	cmd.Cancel = func() error { return cmd.Process.Signal(s.app.stop) }
	return cmd
}
