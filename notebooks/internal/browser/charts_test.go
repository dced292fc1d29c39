package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"testing"

	"github.com/go-rod/rod"

	"github.com/go-rod/rod/lib/input"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/report"

	"github.com/querist-al/querist/notebooks/internal/rig"
)

const (
	// A chart is drawn once its canvas has a fair number of coloured pixels;
	// axes and grid lines alone are grey.
	chartDrawn = `(canvas => {
		const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
		let coloured = 0;
		for (let i = 0; i < pixels.length; i += 4) coloured += pixels[i + 3] > 200 && Math.abs(pixels[i] - pixels[i + 2]) > 60;
		return coloured > 100;
	})(document.querySelector(".querist-chart canvas"))`
	stillShown    = `document.querySelector(".querist-chart img").naturalWidth > 0`
	formulaDrawn  = `document.querySelector("mjx-container").offsetWidth > 20`
	formulaSource = `# The loss $\frac{1}{n}\sum_i \log p_i$`
)

var comparison = rig.Imports("al", "al/data", "al/nb") + "%%\nnb.Show(al.Compare(data.Iris(), al.Plan{Labels: 12, Repeats: 4}))"

func TestChartsInJupyterLab(t *testing.T) {
	u, page := rig.NewUser(t), newTab(t)
	u.Notebook("n.ipynb", formulaSource, comparison)
	u.Run("refresh", "n.ipynb")
	page.open(startLab(t, u))

	// Outputs made elsewhere are not trusted, so their scripts are dropped.
	page.until(stillShown)
	page.until(formulaDrawn)
	if page.MustHas(".querist-chart canvas") {
		t.Error("an untrusted chart is live")
	}

	page.runAll()
	page.until(chartDrawn)
	page.until(kernel + ".status === 'idle'")

	page.MustEval(`() => jupyterapp.shell.currentWidget.context.save()`)
	page.MustEval(`() => { window.beforeReload = true; location.reload() }`)
	page.until("!window.beforeReload && " + chartDrawn)
}

func TestArrowKeysStepASlider(t *testing.T) {
	u, page := rig.NewUser(t), newTab(t)
	u.Notebook("n.ipynb", "# A section", rig.Imports("al", "al/data", "al/nb")+"%%\nnb.Show(al.Trace(data.Moons{}, al.Method{}, al.Plan{Labels: 5}))")
	page.open(startLab(t, u))
	page.runAll()
	page.until(chartDrawn)
	page.until(kernel + ".status === 'idle'")
	page.MustElement(".querist-slider").MustClick() // in its middle, at the third of five frames
	page.Keyboard.MustType(input.ArrowLeft, input.ArrowLeft, input.ArrowRight)
	page.until(`document.querySelector(".querist-slider").value === "1"`)
}

func TestChartsInTheExportedPage(t *testing.T) {
	u, page := rig.NewUser(t), newTab(t)
	u.Notebook("n.ipynb", formulaSource, comparison, "%%\nnb.Show(\"from $5 to $6\")")
	u.Run("run", "n.ipynb")
	page.MustNavigate((&url.URL{Scheme: "file", Path: u.Path("n.html")}).String())
	page.until(chartDrawn)
	page.until(formulaDrawn)
	if n := len(page.MustElements("mjx-container")); n != 1 {
		t.Errorf("%d formulas are typeset, want 1: users' text has to stay text", n)
	}
}

// viewer shows an output as VS Code does: it runs copies of the scripts at the output's end.
const viewer = `(html => {
	const output = document.body.appendChild(document.createElement("div"));
	output.innerHTML = html;
	for (const {text} of output.querySelectorAll("script")) output.appendChild(Object.assign(document.createElement("script"), {text})).remove();
})`

func TestChartsInAFrameWithoutJupyter(t *testing.T) {
	const published = "https://cdn.jsdelivr.net/npm/echarts@5.4.3/dist/echarts.min.js"
	u, page := rig.NewUser(t), newTab(t, published)
	install(t, u)
	echarts := rig.Read(t, u.Spec("echarts.min.js"))
	bars := func(title string) report.Bars {
		return report.Bars{Title: title, Names: []string{"a"}, Values: []report.Interval{report.Exact(1)}}
	}
	output, err := plot.HTML(report.Report{Blocks: []report.Block{bars("first"), bars("second"), bars("second")}})
	rig.Check(t, err)
	// The sandbox gives the page an origin of its own, as an output frame has.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "sandbox allow-scripts")
		fmt.Fprint(w, `<!DOCTYPE html><body><script>function define() { window.captured = true } define.amd = {}</script>`)
	}))
	defer server.Close()
	copies := make(chan string, 1)
	router := page.HijackRequests().MustAdd(published, func(h *rod.Hijack) {
		h.Response.SetHeader("Access-Control-Allow-Origin", "*", "Content-Type", "text/javascript", "Cache-Control", "no-store").SetBody(<-copies)
	})
	go router.Run()
	defer func() { _ = router.Stop() }()
	page.MustNavigate(server.URL).MustWaitLoad()

	copies <- echarts + ";window.altered = true"
	page.MustEval("html => "+viewer+"(html)", output)
	page.until("window.queristLoading === null && !window.altered && " + stillShown)

	copies <- echarts
	page.MustEval("html => { document.body.replaceChildren(); "+viewer+"(html) }", output)
	page.until(chartDrawn + ` && !window.captured && define.amd &&
		[...document.querySelectorAll(".querist-live")].map(e => /first|second/.exec(e.innerText)).join() === "first,second,second"`)
}

func TestLabNeedsItsTokenWhateverJupytersSettingsSay(t *testing.T) {
	u := rig.NewUser(t)
	for _, name := range []string{"jupyter_server_config.py", "jupyter_lab_config.py"} {
		rig.Write(t, filepath.Join(u.Jupyter, name), "c.IdentityProvider.token = ''\nc.ServerApp.token = ''\n")
	}
	lab := startLab(t, u)
	for query, want := range map[string]int{"": http.StatusForbidden, lab.RawQuery: http.StatusOK} {
		resp, err := http.Get("http://" + lab.Host + "/api/contents?" + query)
		rig.Check(t, err)
		resp.Body.Close()
		if resp.StatusCode != want {
			t.Errorf("with query %q: status %d, want %d", query, resp.StatusCode, want)
		}
	}
}
