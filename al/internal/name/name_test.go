package name_test

import (
	"fmt"
	"testing"

	"github.com/querist-al/querist/al/internal/name"
)

type mine struct{}

func Example() {
	fmt.Println(name.With(name.Of(mine{}), name.If(false, "raw")))
	fmt.Println(name.With("RBA", "paper", "", name.If(true, "α %g", 0.5)))
	taken := name.Set{}
	fmt.Println(taken.Claim("a (2)"), taken.Claim("a"), taken.Claim("a"))
	// Output:
	// mine
	// RBA (paper, α 0.5)
	// a (2) a a (3)
}

func TestPercentsNeverPassForNoneOrAll(t *testing.T) {
	for share, want := range map[float64]string{
		0: "0% 0.0%", 1: "100% 100.0%", 1 - 1e-16: "100% 100.0%", 0.1234: "12% 12.3%", 1.5: "150% 150.0%", -0.25: "-25% -25.0%",
		0.99: "99% 99.0%", 0.996: "99.6% 99.6%", 0.9999: "99.99% 99.99%", 0.0004: "0.04% 0.04%", 1e-8: "0.01% 0.001%",
	} {
		if got := name.Percent(share) + " " + name.FinePercent(share); got != want {
			t.Errorf("%v is %s, want %s", share, got, want)
		}
	}
	if got := name.GivenPercent(0.07) + " " + name.GivenPercent(0.99995); got != "7% 99.995%" {
		t.Error(got)
	}
}
