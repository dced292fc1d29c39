package browser

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/go-rod/rod/lib/cdp"

	"github.com/querist-al/querist/notebooks/internal/rig"
)

type object = map[string]any

// firefox is a tab that is driven by WebDriver BiDi, which rod does not speak.
type firefox struct {
	t       *testing.T
	socket  cdp.WebSocket
	calls   int
	context string
}

func newFirefox(t *testing.T, u *rig.User) *firefox {
	program, err := exec.LookPath("firefox")
	if err != nil {
		unavailable(t, "needs Firefox on PATH")
	}
	profile := t.TempDir()
	rig.Write(t, filepath.Join(profile, "user.js"), `user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);`)
	cmd := u.Command(program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", freePort(t))
	cmd.Env = append(cmd.Env, "HOME="+profile)
	address := serve(t, cmd, regexp.MustCompile(`ws://127\.0\.0\.1:\d+`))
	f := &firefox{t: t}
	rig.Check(t, f.socket.Connect(t.Context(), address+"/session", http.Header{"Sec-WebSocket-Key": {base64.StdEncoding.EncodeToString(make([]byte, 16))}}))
	t.Cleanup(func() { f.socket.Close() })
	f.call("session.new", object{"capabilities": object{}})
	f.context, _ = f.call("browsingContext.create", object{"type": "tab"})["context"].(string)
	return f
}

// call returns a command's result, or nil if it fails.
func (f *firefox) call(method string, params object) object {
	f.t.Helper()
	f.calls++
	request, err := json.Marshal(object{"id": f.calls, "method": method, "params": params})
	rig.Check(f.t, err)
	rig.Check(f.t, f.socket.Send(request))
	for {
		text, err := f.socket.Read()
		rig.Check(f.t, err)
		var reply struct {
			ID     int
			Result object
		}
		if rig.Check(f.t, json.Unmarshal(text, &reply)); reply.ID == f.calls {
			return reply.Result
		}
	}
}

// until waits for a JavaScript expression to be true, and returns it as text.
func (f *firefox) until(expression string) (value string) {
	f.t.Helper()
	rig.Eventually(f.t, expression, func() bool {
		reply := f.call("script.evaluate", object{"expression": "String((" + expression + ") || '')", "awaitPromise": false, "target": object{"context": f.context}})
		result, _ := reply["result"].(object)
		value, _ = result["value"].(string)
		return value != ""
	})
	return value
}

func (f *firefox) number(expression string) int {
	f.t.Helper()
	n, err := strconv.Atoi(f.until(expression))
	rig.Check(f.t, err)
	return n
}

func (f *firefox) perform(device string, actions ...object) {
	f.call("input.performActions", object{"context": f.context, "actions": []object{{"type": device, "id": device, "actions": actions}}})
}

func TestCardAndChartInFirefox(t *testing.T) {
	u := rig.NewUser(t)
	f := newFirefox(t, u)
	want := mail(t, u, cardAndChart)
	f.call("browsingContext.navigate", object{"context": f.context, "url": notebookAt(startLab(t, u))})
	f.until(`Promise.all([jupyterapp.restored, ` + kernel + `.info]).then(() => window.ready = true) && window.ready`)
	f.until(`!document.getElementById("jupyterlab-splash")`)
	f.until(runAll + ", true")

	want[f.number(openRow)] = "spam"
	const spam = `document.querySelector(".querist-class[value=spam]").getBoundingClientRect()`
	f.perform("pointer", object{"type": "pointerMove", "x": f.number(spam + ".x + 9 | 0"), "y": f.number(spam + ".y + 9 | 0")},
		object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
	f.until(`document.querySelector(".querist-earlier")`)
	want[f.number(openRow)] = "ham"
	for _, key := range []string{"h", "\ue007"} { // the second is Enter
		f.perform("key", object{"type": "keyDown", "value": key}, object{"type": "keyUp", "value": key})
	}
	f.until(chartDrawn)
	checkLabels(t, u, want)
}
