package main

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/internal/testenv"
)

var clean = protocols["clean"]

// The expected values come from peers.py and ratio.py.
func TestSplitAndRatioMatchThePeersScripts(t *testing.T) {
	test, pool := protocol{pool: 4}.split(10, 2)
	if got, want := slices.Concat(test, pool), []int{2, 5, 6, 1, 7, 3, 9}; !slices.Equal(got, want) {
		t.Errorf("the split is %v, want %v", got, want)
	}
	peers, err := readResults("../peers/peer_curves.csv")
	if err != nil {
		t.Fatal(err)
	}
	a, b := peers["forest+margin"]["pima"][errorRate], peers["logistic+random"]["pima"][errorRate]
	if got, want := clean.ratio(a, b), 0.77994114; math.Abs(got-want) > 1e-6 || math.Abs(clean.ratio(b, a)*want-1) > 1e-6 {
		t.Errorf("the ratio is %g and, reversed, %g; want %g", got, clean.ratio(b, a), want)
	}
}

func TestTheDefaultBeatsEveryPeerOnSeeds(t *testing.T) {
	seeds, err := readTable("seeds", testenv.Shared(t, "data", "seeds.csv"))
	if err != nil {
		t.Fatal(err)
	}
	p := clean
	p.batch, p.repeats = 5, 5
	found, err := p.measure([]table{seeds}, al.Method{})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "curves.csv")
	if err := (results{"default": found}).write(path); err != nil {
		t.Fatal(err)
	}
	ours, err := readResults(path)
	if err != nil {
		t.Fatal(err)
	}
	peers, err := readResults("../peers/peer_curves.csv")
	if err != nil {
		t.Fatal(err)
	}
	for name, peer := range peers {
		if r := clean.ratio(ours["default"]["seeds"][errorRate], peer["seeds"][errorRate]); r < 1.5 {
			t.Errorf("the ratio against %s is %.2f", name, r)
		}
	}
}

func TestTheDefaultBeatsEveryPeerOnYacht(t *testing.T) {
	yacht, err := readTable("yacht", testenv.Shared(t, "suite", "numbers", "yacht.csv"))
	if err != nil {
		t.Fatal(err)
	}
	p := protocols["numbers"]
	p.repeats = 5
	ours, err := p.measure([]table{yacht}, al.Method{})
	if err != nil {
		t.Fatal(err)
	}
	peers, err := readResults("../peers/number_curves.csv")
	if err != nil {
		t.Fatal(err)
	}
	for name, peer := range peers {
		if r := p.ratio(ours["yacht"][rmse], peer["yacht"][rmse]); r < 2 {
			t.Errorf("the ratio against %s is %.2f", name, r)
		}
	}
}
