// Package browser tests notebooks in real JupyterLab, driven through Chromium.
package browser

import (
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"

	"github.com/querist-al/querist/notebooks/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// A tab is a page in a browser that can reach no other machine. The test fails
// if the page tries to.
type tab struct {
	*rod.Page
	t *testing.T
}

func newTab(t *testing.T) tab {
	t.Helper()
	unavailable := t.Skipf
	if os.Getenv("CI") != "" {
		unavailable = t.Fatalf
	}
	program, found := launcher.LookPath()
	if !found {
		unavailable("needs Chromium or Chrome on PATH")
	}
	// Given a program, the launcher downloads none.
	l := launcher.New().Bin(program).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").Set("no-proxy-server").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	address, err := l.Launch()
	if err != nil {
		unavailable("%s does not start: %v", program, err)
	}
	b := rod.New().ControlURL(address).NoDefaultDevice().WithPanic(func(v any) { t.Fatal(v) })
	rig.Check(t, b.Connect())
	page := b.MustPage().Timeout(8*time.Minute).MustSetViewport(1280, 2000, 1, false)

	var watching sync.WaitGroup
	watching.Go(page.Context(t.Context()).EachEvent(func(e *proto.NetworkRequestWillBeSent) {
		if to, err := url.Parse(e.Request.URL); err == nil && to.Host != "" && to.Hostname() != "127.0.0.1" {
			t.Errorf("the page asked for %s", to)
		}
	}))
	t.Cleanup(func() {
		watching.Wait()
		if text, err := page.Eval(`() => document.body.innerText`); err == nil && t.Failed() {
			t.Logf("the page says:\n%.4000s", text.Value.Str())
		}
		if b.Close() != nil {
			l.Kill()
		}
		l.Cleanup()
	})
	return tab{page, t}
}

// until waits for a JavaScript expression to be true.
func (p tab) until(expression string) {
	p.t.Helper()
	rig.Eventually(p.t, expression, func() bool {
		result, err := p.Eval("() => Boolean(" + expression + ")")
		return err == nil && result.Value.Bool()
	})
}

// open loads a notebook in JupyterLab and waits for its kernel.
func (p tab) open(lab *url.URL, name string) {
	p.t.Helper()
	to := *lab
	prefix, _, _ := strings.Cut(lab.Path, "/lab")
	to.Path = prefix + "/lab/tree/" + name
	p.MustNavigate(to.String())
	p.connect()
}

const kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"

func (p tab) connect() {
	p.t.Helper()
	p.until(kernel + ".connectionStatus === 'connected'")
	p.MustEval(`async () => { await jupyterapp.restored; await ` + kernel + `.info }`)
}

// runAll starts Run All Cells, as the menu would, and does not wait for it.
func (p tab) runAll() { p.MustEval(`() => { jupyterapp.commands.execute("notebook:run-all-cells") }`) }

var labAddress = regexp.MustCompile(`http://127\.0\.0\.1:\d+/\S*lab\S*\?token=\w+`)

// startLab serves the user's folder, and returns the address that kernel-setup printed.
func startLab(t *testing.T, u *rig.User, jupyterFlags ...string) *url.URL {
	t.Helper()
	u.Run("install", "-no-completion")
	settings := filepath.Join(u.Jupyter, "lab/user-settings/@jupyterlab")
	rig.Write(t, filepath.Join(settings, "apputils-extension/notification.jupyterlab-settings"), `{"fetchNews": "false", "checkForUpdates": false}`)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Check(t, err)
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	rig.Check(t, listener.Close())
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	rig.Check(t, err)
	defer log.Close()

	cmd := u.Command(u.Program, append([]string{
		"lab", "-dir", ".", "-port", port, "-no-browser", "-no-completion", "--",
		"--expose-app-in-browser", "--LabApp.extension_manager=readonly", // the usual one lists packages online
	}, jupyterFlags...)...)
	cmd.Stderr = log
	// The test ends as with Ctrl-C, which a terminal sends to the whole group.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	rig.Check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait() // reports the cancelled context
		if left, _ := filepath.Glob(filepath.Join(u.Jupyter, "runtime/kernel-*.json")); left != nil || !cmd.ProcessState.Success() {
			t.Errorf("Ctrl-C gave %v and left the kernels %v", cmd.ProcessState, left)
		}
		if t.Failed() {
			t.Logf("JupyterLab's log:\n%s", rig.Read(t, log.Name()))
		}
	})
	var address string
	rig.Eventually(t, "JupyterLab to listen", func() bool {
		conn, err := net.Dial("tcp", "127.0.0.1:"+port)
		if err == nil {
			conn.Close()
		}
		address = labAddress.FindString(rig.Read(t, log.Name()))
		return err == nil && address != ""
	})
	lab, err := url.Parse(address)
	rig.Check(t, err)
	return lab
}
