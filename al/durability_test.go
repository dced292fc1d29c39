//go:build unix

package al_test

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/data"
)

// TestMain turns the test binary into a labeller if it is given a job: a journal,
// a table, the first row and the largest file that it may write. It labels every
// other row, and prints each that Label has acknowledged.
func TestMain(m *testing.M) {
	if os.Getenv("QUERIST_TEST_LABELLER") == "" {
		os.Exit(m.Run())
	}
	job := al.NewCampaign(os.Args[1], data.File(os.Args[2]))
	rows := must(job.Table()).Len()
	limit := must(strconv.ParseUint(os.Args[4], 10, 64))
	signal.Ignore(syscall.SIGXFSZ)
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
		panic(err)
	}
	for row := must(strconv.Atoi(os.Args[3])); row < rows && job.Label(row, "a") == nil; row += 2 {
		fmt.Println(row)
	}
}

func (d desk) startLabeller(first, limit int) (*exec.Cmd, *bufio.Scanner) {
	cmd := exec.Command(must(os.Executable()), d.journal, d.table, strconv.Itoa(first), strconv.Itoa(limit))
	cmd.Env = append(os.Environ(), "QUERIST_TEST_LABELLER=1")
	acknowledged := bufio.NewScanner(must(cmd.StdoutPipe()))
	check(d.t, cmd.Start())
	return cmd, acknowledged
}

func TestAKillLosesNoAcknowledgedLabel(t *testing.T) {
	d := newDesk(t, points(2000))
	for round := range 5 {
		cmd, acknowledged := d.startLabeller(400*round, 1<<30)
		var rows []int
		for acknowledged.Scan() {
			if rows = append(rows, must(strconv.Atoi(acknowledged.Text()))); len(rows) == 3+5*round {
				check(t, cmd.Process.Kill())
			}
		}
		_ = cmd.Wait()
		labels := must(d.open().Labels())
		for _, row := range rows {
			if labels[row] != "a" {
				t.Errorf("row %d was acknowledged and lost", row)
			}
		}
	}
}

func TestAFullDiskLosesNoAcknowledgedLabel(t *testing.T) {
	d := newDesk(t, points(100))
	cmd, acknowledged := d.startLabeller(0, 1500)
	want := map[int]string{}
	for acknowledged.Scan() {
		want[must(strconv.Atoi(acknowledged.Text()))] = "a"
	}
	check(t, cmd.Wait())
	if len(want) == 0 || len(want) > 10 {
		t.Fatalf("%d labels fitted in 1,500 bytes", len(want))
	}
	want[1] = "b"
	check(t, d.open().Label(1, "b"))
	wantLabels(t, d.open(), want)
}

func TestProcessesShareAJournal(t *testing.T) {
	d := newDesk(t, points(100))
	var running []*exec.Cmd
	for _, first := range []int{0, 1, 0} {
		cmd, _ := d.startLabeller(first, 1<<30)
		running = append(running, cmd)
	}
	for _, cmd := range running {
		check(t, cmd.Wait())
	}
	if n := len(must(d.open().Labels())); n != 100 || d.entries() != 100 {
		t.Errorf("%d labels in %d entries, want 100 in 100", n, d.entries())
	}
}
