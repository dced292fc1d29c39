// Package command tests kernel-setup's commands on the real kernel.
package command

import (
	"archive/zip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/querist-al/querist/notebooks/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestRunReportsEachFailureAndGoesOn(t *testing.T) {
	u := rig.NewUser(t)
	// Settings that suit the user's own projects must not reach the cells.
	u.Env = append(u.Env, "GOFLAGS=-mod=vendor", "GOWORK=off", "GOOS=plan9")
	rig.Write(t, filepath.Join(u.Jupyter, "jupyter_nbconvert_config.py"), "c.ExecutePreprocessor.allow_errors = True\n")
	u.Notebook("typo.ipynb", "%%\nfmt.Println(misspelt)")
	u.Notebook("sub/error.ipynb", rig.Imports("al/data", "al/nb")+"%%\nnb.Show(data.File(\"absent.csv\"))")
	u.Notebook("sub/good.ipynb", rig.Imports("al/data", "al/nb")+"%%\nnb.Show(data.File(\"beside.csv\"))")
	rig.Write(t, u.Path("sub/beside.csv"), "wingspan,weight\n1.5,2\n3.5,7\n")
	before := rig.Read(t, u.Path("sub/good.ipynb"))

	out := u.Fail("run", "-out", "pages", "typo.ipynb", "sub/error.ipynb", "sub/good.ipynb")
	rig.Contains(t, out, "undefined: misspelt", "a restart forgets every declaration", "absent.csv", "failed: typo.ipynb, sub/error.ipynb\n")
	if strings.Contains(out, "Traceback") {
		t.Errorf("the message has a Python traceback:\n%s", out)
	}
	if pages, _ := os.ReadDir(u.Path("pages")); len(pages) != 1 {
		t.Errorf("got pages %v, want only good.html", pages)
	}
	rig.Contains(t, rig.Read(t, u.Path("pages/good.html")), "<title>good</title>", "wingspan")
	if rig.Read(t, u.Path("sub/good.ipynb")) != before {
		t.Error("run changed the notebook")
	}
}

func TestRunLeavesNoJournalBesideTheTutorial(t *testing.T) {
	u := rig.NewUser(t)
	tutorials := filepath.Join(rig.Root(), "notebooks")
	list := func() string {
		entries, err := os.ReadDir(tutorials)
		rig.Check(t, err)
		return fmt.Sprint(entries)
	}
	before := list()
	u.Run("run", filepath.Join(tutorials, "07-label-your-data.ipynb"))
	rig.Contains(t, rig.Read(t, u.Path("07-label-your-data.html")), "Saved ")
	if after := list(); after != before {
		t.Errorf("the folder held %s and now holds %s", before, after)
	}
}

const hangingCell = "%%\nsignal.Ignore(os.Interrupt)\nos.WriteFile(\"pid\", fmt.Append(nil, os.Getpid()), 0o644)\ntime.Sleep(10 * time.Minute)"

func TestRunStopsACellThatHangs(t *testing.T) {
	u := rig.NewUser(t)
	u.Notebook("hang.ipynb", hangingCell)
	rig.Contains(t, u.Fail("run", "-timeout", "5s", "hang.ipynb"), "timed out", "raise -timeout")
}

func TestInterruptLeavesNothingBehind(t *testing.T) {
	u := rig.NewUser(t)
	cache := u.OwnCache()
	rig.Write(t, u.Path("bin/gopls"), "#!/bin/sh\n: >'"+u.Path("gopls started")+"'\n")
	rig.Check(t, os.Chmod(u.Path("bin/gopls"), 0o755))
	u.Env = append(u.Env, "PATH="+u.Path("bin")+":"+os.Getenv("PATH"))
	u.Notebook("hang.ipynb", hangingCell)
	cmd := u.Command(u.Program, "run", "hang.ipynb")
	var out strings.Builder
	cmd.Stderr = &out
	rig.Check(t, cmd.Start())
	var pid int
	rig.Eventually(t, "the cell to start", func() bool {
		text, _ := os.ReadFile(u.Path("pid"))
		pid, _ = strconv.Atoi(string(text))
		return pid > 0
	})
	rig.Check(t, cmd.Process.Signal(os.Interrupt))
	if cmd.Wait() == nil {
		t.Error("an interrupted run succeeded")
	}
	rig.Contains(t, out.String(), "interrupted")
	rig.Eventually(t, "the cell to end", func() bool {
		// Where nothing reaps orphans, an ended one stays as a zombie.
		state, _ := u.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
		return syscall.Kill(pid, 0) != nil || strings.HasPrefix(string(state), "Z")
	})
	if left, _ := os.ReadDir(filepath.Join(cache, "tmp")); len(left) > 0 {
		t.Errorf("left behind %v", left)
	}
	if _, err := os.Stat(u.Path("gopls started")); err == nil {
		t.Error("the kernel started the user's gopls, which nothing stops")
	}
}

func TestRefreshingTwiceChangesNoByte(t *testing.T) {
	u := rig.NewUser(t)
	u.Notebook("n.ipynb", "# Twins", "# Twins",
		rig.Imports("al", "al/data", "al/nb")+`%%
nb.Show(al.Compare(data.Iris(), al.Plan{Labels: 12, Repeats: 4}))
for range 5 {
	fmt.Print("chunk ")
	time.Sleep(time.Duration(time.Now().Nanosecond()%3) * 20 * time.Millisecond)
}`)
	u.Run("refresh", "n.ipynb")
	first := rig.Read(t, u.Path("n.ipynb"))
	rig.Contains(t, first, "querist-chart", strings.Repeat("chunk ", 5))
	rig.Contains(t, u.Run("refresh", "n.ipynb"), "unchanged")
	if rig.Read(t, u.Path("n.ipynb")) != first {
		t.Error("the second refresh changed the notebook")
	}
}

func TestRefreshRefusesStandardError(t *testing.T) {
	u := rig.NewUser(t)
	u.Notebook("n.ipynb", "# Title", "!false")
	before := rig.Read(t, u.Path("n.ipynb"))
	rig.Contains(t, u.Fail("refresh", "n.ipynb"), "cell 2 wrote to standard error")
	if rig.Read(t, u.Path("n.ipynb")) != before {
		t.Error("a failed refresh changed the notebook")
	}
}

func TestOneLineAddsAModule(t *testing.T) {
	u := rig.NewUser(t)
	u.Run("install", "-no-completion")
	const goMod = "module example.com/querist-test\n\ngo 1.26.0\n"
	versions := filepath.Join(t.TempDir(), "example.com/querist-test/@v")
	rig.Write(t, filepath.Join(versions, "list"), "v1.0.0\n")
	rig.Write(t, filepath.Join(versions, "v1.0.0.info"), `{"Version": "v1.0.0"}`)
	rig.Write(t, filepath.Join(versions, "v1.0.0.mod"), goMod)
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	for name, text := range map[string]string{"go.mod": goMod, "extra.go": "package extra\n\nconst Half = 21\n"} {
		f, err := w.Create("example.com/querist-test@v1.0.0/" + name)
		rig.Check(t, err)
		_, err = io.WriteString(f, text)
		rig.Check(t, err)
	}
	rig.Check(t, w.Close())
	rig.Write(t, filepath.Join(versions, "v1.0.0.zip"), archive.String())

	u.Env = append(u.Env, "GOPROXY=file://"+filepath.Join(versions, "../../.."), "GOSUMDB=off")
	u.Notebook("n.ipynb", "!querist-get example.com/querist-test@v1.0.0",
		rig.Imports("al/data")+"import extra \"example.com/querist-test\"\n%%\niris, _ := data.Iris().Load()\nfmt.Println(\"sum\", iris.Len()+2*extra.Half)")
	u.Run("refresh", "n.ipynb")
	rig.Contains(t, rig.Read(t, u.Path("n.ipynb")), "sum 192")
}

// The doctor's trial cell runs on the user's kernelspec through plain nbconvert.
func TestDoctorAndUninstall(t *testing.T) {
	u := rig.NewUser(t)
	cache := u.OwnCache()
	others := []string{filepath.Join(u.Jupyter, "kernels/gonb/kernel.json"), filepath.Join(cache, "../datasets/seeds")}
	for _, path := range others {
		rig.Write(t, path, "{}")
	}
	rig.Contains(t, u.Fail("doctor"), "FAULT  the kernelspec", "kernel-setup install")

	u.Run("install", "-no-completion")
	rig.Contains(t, u.Run("doctor"), "ok     a trial cell")

	rig.Write(t, u.Spec("echarts.min.js"), "cut short")
	rig.Contains(t, u.Fail("doctor"), "echarts.min.js has SHA-256")

	u.Run("uninstall")
	for _, dir := range []string{cache, u.Spec()} {
		if _, err := os.Stat(dir); err == nil {
			t.Errorf("%s is still there", dir)
		}
	}
	for _, path := range others {
		rig.Contains(t, rig.Read(t, path), "{}")
	}
}
