package browser

import (
	"encoding/json"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/querist-al/querist/notebooks/internal/rig"
)

// cardAndChart is a cell that needs all that a host must serve.
const cardAndChart = "%%\nnb.Label(job, 2)\nnb.Show(report.Bars{Names: []string{\"a\"}, Values: []report.Interval{report.Exact(1)}})"

// useCardAndChart runs a notebook with [cardAndChart], and adds its answers to labels.
func (p tab) useCardAndChart(labels map[int]string) {
	p.t.Helper()
	p.runAll()
	labels[p.click(".querist-class", "spam")] = "spam"
	labels[p.press("1")] = "ham"
	p.press("\r")
	p.until(chartDrawn)
}

// secured puts an HTTPS proxy in front of a server, and returns the address through it.
func secured(t *testing.T, server *url.URL) *url.URL {
	proxy := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: server.Host}))
	t.Cleanup(func() {
		proxy.CloseClientConnections()
		proxy.Close()
	})
	through := *server
	through.Scheme, through.Host = "https", proxy.Listener.Addr().String()
	return &through
}

// startHub serves the user's folder through a JupyterHub that lets anyone in, and returns its address.
func startHub(t *testing.T, u *rig.User) string {
	program, err := exec.LookPath(filepath.Join(filepath.Dir(os.Getenv("QUERIST_PYTHON")), "jupyterhub"))
	if err != nil {
		unavailable(t, "needs JupyterHub with Notebook 7, on PATH or beside QUERIST_PYTHON")
	}
	install(t, u)
	u.Env = append(u.Env, "PATH="+filepath.Dir(program)+":"+os.Getenv("PATH"))
	local := func() string { return "http://127.0.0.1:" + freePort(t) }
	address, home := local(), t.TempDir()
	type section = map[string]any
	config, err := json.Marshal(section{
		"JupyterHub":            section{"bind_url": address, "hub_bind_url": local(), "authenticator_class": "dummy", "spawner_class": "simple"},
		"ConfigurableHTTPProxy": section{"api_url": local()},
		"Authenticator":         section{"allow_all": true},
		"Spawner": section{
			"notebook_dir": u.Dir, "home_dir_template": home, "http_timeout": 150, "start_timeout": 150,
			"env_keep": []string{"PATH", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR"},
			"args":     append([]string{"--allow-root", "--JupyterNotebookApp.expose_app_in_browser=True"}, labFlags...),
		},
	})
	rig.Check(t, err)
	rig.Write(t, filepath.Join(home, "hub.json"), string(config))
	cmd := u.Command(program, "--config", "hub.json")
	cmd.Dir = home
	serve(t, cmd, regexp.MustCompile("JupyterHub is now running"))
	return address
}

func TestJupyterHubWithJupyterLabAndNotebook7(t *testing.T) {
	u, page := rig.NewUser(t), newTab(t)
	want := mail(t, u, cardAndChart)
	rig.Write(t, u.Path("classic.ipynb"), rig.Read(t, u.Path("n.ipynb")))
	hub := startHub(t, u)
	page.MustNavigate(hub + "/hub/login?next=" + url.QueryEscape("/hub/user-redirect/lab/tree/n.ipynb"))
	page.MustElement("#username_input").MustInput("one")
	page.MustElement("#login_submit").MustClick()
	page.connect()
	page.useCardAndChart(want)

	page.MustEval(`() => jupyterapp.shell.currentWidget.context.save()`)
	page.MustNavigate(hub + "/user/one/notebooks/classic.ipynb")
	page.connect()
	if app := page.MustEval(`() => jupyterapp.name + " " + jupyterapp.version`).Str(); !strings.HasPrefix(app, "Jupyter Notebook 7.") {
		t.Errorf("the application is %s", app)
	}
	page.useCardAndChart(want)
	page.MustEval(`() => jupyterapp.serviceManager.sessions.shutdownAll()`) // or the kernels outlive the hub
	checkLabels(t, u, want)
}
