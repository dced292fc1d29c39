// Package browser tests notebooks in real JupyterLab, Notebook 7 and JupyterHub, through Chromium and Firefox.
package browser

import (
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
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
	t testing.TB
}

// unavailable skips a test that lacks something, or fails it under CI.
func unavailable(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// newTab returns a tab that may also ask for the given addresses, which the test must answer itself.
func newTab(t testing.TB, intercepted ...string) tab {
	t.Helper()
	program, found := launcher.LookPath()
	if !found {
		unavailable(t, "needs Chromium or Chrome on PATH")
	}
	// Given a program, the launcher downloads none.
	l := launcher.New().Bin(program).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("disable-gpu").Set("disable-quic").Set("disable-component-update").Set("no-proxy-server").Set("ignore-certificate-errors").
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	address, err := l.Launch()
	if err != nil {
		unavailable(t, "%s does not start: %v", program, err)
	}
	b := rod.New().ControlURL(address).NoDefaultDevice().WithPanic(func(v any) { t.Fatal(v) })
	rig.Check(t, b.Connect())
	page := b.MustPage().Timeout(8*time.Minute).MustSetViewport(1280, 800, 1, false)

	var watching sync.WaitGroup
	watching.Go(page.Context(t.Context()).EachEvent(func(e *proto.NetworkRequestWillBeSent) {
		if to, err := url.Parse(e.Request.URL); err == nil && to.Host != "" && to.Hostname() != "127.0.0.1" && !slices.Contains(intercepted, e.Request.URL) {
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

// open loads n.ipynb in JupyterLab and waits for its kernel.
func (p tab) open(lab *url.URL) {
	p.t.Helper()
	p.MustNavigate(notebookAt(lab))
	p.connect()
}

func notebookAt(lab *url.URL) string {
	to := *lab
	prefix, _, _ := strings.Cut(lab.Path, "/lab")
	to.Path = prefix + "/lab/tree/n.ipynb"
	return to.String()
}

const kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"

func (p tab) connect() {
	p.t.Helper()
	p.until(kernel + ".connectionStatus === 'connected'")
	p.MustEval(`async () => { await jupyterapp.restored; await ` + kernel + `.info }`)
}

// runAll starts Run All Cells, as the menu would, and does not wait for it.
func (p tab) runAll() { p.MustEval("() => { " + runAll + " }") }

const runAll = `void jupyterapp.commands.execute("notebook:run-all-cells")`

var labAddress = regexp.MustCompile(`http://127\.0\.0\.1:\d+/\S*lab\S*\?token=\w+`)

// labFlags let tests reach the application, and keep it from listing packages online.
var labFlags = []string{"--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"}

// install sets up the user's kernel, and a JupyterLab that fetches no news.
func install(t testing.TB, u *rig.User) {
	t.Helper()
	u.Run("install", "-no-completion")
	settings := filepath.Join(u.Jupyter, "lab/user-settings/@jupyterlab")
	rig.Write(t, filepath.Join(settings, "apputils-extension/notification.jupyterlab-settings"), `{"fetchNews": "false", "checkForUpdates": false}`)
}

func freePort(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Check(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// serve runs a program until the test ends, and waits until its log has a match, which it returns.
func serve(t testing.TB, cmd *exec.Cmd, ready *regexp.Regexp) (match string) {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	rig.Check(t, err)
	defer log.Close()
	cmd.Stderr = log
	// The test ends as with Ctrl-C, which a terminal sends to the whole group.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	rig.Check(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait() // reports the cancelled context
		if text := rig.Read(t, log.Name()); t.Failed() {
			t.Logf("the end of %s's log:\n%s", filepath.Base(cmd.Path), text[max(0, len(text)-4000):])
		}
	})
	rig.Eventually(t, cmd.Path+" to start", func() bool {
		match = ready.FindString(rig.Read(t, log.Name()))
		return match != ""
	})
	return match
}

// startLab serves the user's folder, and returns the address that kernel-setup printed.
func startLab(t testing.TB, u *rig.User, jupyterFlags ...string) *url.URL {
	t.Helper()
	install(t, u)
	cmd := u.Command(u.Program, slices.Concat([]string{"lab", "-dir", ".", "-port", freePort(t), "-no-browser", "-no-completion", "--"}, labFlags, jupyterFlags)...)
	t.Cleanup(func() {
		if left, _ := filepath.Glob(filepath.Join(u.Jupyter, "runtime/kernel-*.json")); left != nil || !cmd.ProcessState.Success() {
			t.Errorf("Ctrl-C gave %v and left the kernels %v", cmd.ProcessState, left)
		}
	})
	lab, err := url.Parse(serve(t, cmd, labAddress))
	rig.Check(t, err)
	rig.Eventually(t, "JupyterLab to listen", func() bool {
		conn, err := net.Dial("tcp", lab.Host)
		return err == nil && conn.Close() == nil
	})
	return lab
}
