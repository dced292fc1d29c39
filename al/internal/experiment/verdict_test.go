package experiment

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/querist-al/querist/al/internal/stats"
	"github.com/querist-al/querist/al/metric"
)

var checkpoints = []int{2, 5, 10, 15, 20, 25, 30, 35, 40}

// loss gives a curve's true value at n labels.
type loss func(n float64) float64

func decay(speed float64) loss { return func(n float64) float64 { return speed / n } }

// simulated returns a comparison of A with its baseline B, where guessing scores 0.5.
func simulated(rng *rand.Rand, m metric.Metric, repeats int, noise float64, a, b loss) *Comparison {
	runs := func(f loss, at []int, noise float64) Measures {
		values := make([][]float64, repeats)
		for r := range values {
			for _, n := range at {
				values[r] = append(values[r], 0.5+sign(m)*(f(float64(n))+noise*rng.NormFloat64()-0.5))
			}
		}
		return Measures{m.Name: values}
	}
	return &Comparison{
		PoolRows: 7000, TestRows: 3000, Metric: m, Metrics: []metric.Metric{m}, Labels: checkpoints,
		Guess:   Level{"Guessing", runs(decay(0.5), []int{1}, 0)},
		Results: []Result{{Name: "A", Baseline: "B", ByLabels: runs(a, checkpoints, noise)}, {Name: "B", ByLabels: runs(b, checkpoints, noise)}},
	}
}

func TestVerdicts(t *testing.T) {
	flat := func(level float64) loss { return func(float64) float64 { return level } }
	line := func(n float64) float64 { return 0.6 - n/80 }
	for _, tc := range []struct {
		a, b            loss
		saved           float64
		verdict, advice string
	}{
		{decay(1), decay(2), 20, "with 20 fewer labels", "clearly ahead of the rest: use it"},
		{decay(2), decay(1), -20, "needed 20 more labels", "label at random"},
		{decay(1), decay(1), 0, "no clear difference", "random labels will do here"},
		{line, flat(0.25), -26, "wins late but not early", "use it"},
		{line, func(n float64) float64 { return 0.3 - n/400 }, 8, "wins late but not early", "A comes next, with 32.1%: use it"},
		{flat(0.25), line, 26, "wins early but not late", "its lead does not last"},
		{decay(22), decay(30), 0, "neither A nor B is clearly better than guessing", "none can be recommended"},
		{decay(2), flat(0.5), 0, "A is clearly better than guessing, and B is not", "use it"},
		{flat(0.5), decay(2), 0, "B is clearly better than guessing, and A is not", "random"},
	} {
		c := simulated(rand.New(rand.NewPCG(1, 1)), metric.Error, 30, 0, tc.a, tc.b)
		if saved, _ := c.LabelsSaved("A"); saved.Mean != tc.saved || !strings.Contains(c.Verdict(), tc.verdict) || !strings.Contains(c.Recommendation(), tc.advice) {
			t.Errorf("want %g saved, %q and %q; got %v:\n%s\n%s", tc.saved, tc.verdict, tc.advice, saved, c.Verdict(), c.Recommendation())
		}
	}
}

func TestEqualMethodsAreSeldomToldApart(t *testing.T) {
	rng, claims := rand.New(rand.NewPCG(1, 1)), 0
	for range 200 {
		if verdict := simulated(rng, metric.Error, 30, 0.02, decay(1), decay(1)).Verdict(); strings.Contains(verdict, "fewer labels") || strings.Contains(verdict, "more labels") {
			claims++
		}
	}
	if claims > 18 {
		t.Errorf("told equal methods apart %d times in 200; at most 10 are expected", claims)
	}
}

func TestSentencesAgreeWithTablesAndCharts(t *testing.T) {
	curve := rapid.Custom(func(t *rapid.T) loss {
		floor, start, power := rapid.IntRange(0, 12).Draw(t, "floor"), rapid.IntRange(-2, 10).Draw(t, "start"), rapid.IntRange(1, 4).Draw(t, "power")
		return func(n float64) float64 { return float64(floor)/20 + float64(start)/10*math.Pow(n, -float64(power)/4) }
	})
	rapid.Check(t, func(t *rapid.T) {
		m, rng := rapid.SampledFrom([]metric.Metric{metric.Error, metric.ROCAUC}).Draw(t, "metric"), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		repeats, noise := rapid.IntRange(1, 12).Draw(t, "repeats"), rapid.SampledFrom([]float64{0.001, 0.03, 0.1}).Draw(t, "noise")
		c := simulated(rng, m, repeats, noise, curve.Draw(t, "a"), curve.Draw(t, "b"))
		var shortfall float64 // the sign of a clear one
		if rapid.Bool().Draw(t, "stream") {
			ends := simulated(rng, m, repeats, noise, curve.Draw(t, "a's end"), curve.Draw(t, "b's end")).Results
			c.Points, c.Results[0].ByPoints, c.Results[1].ByPoints = checkpoints, ends[0].ByLabels, ends[1].ByLabels
			if d := Shortfall(c, c.Results[0], c.Results[1]); d.Excludes(0) {
				shortfall = math.Copysign(1, d.Mean)
			}
		}
		verdict, advice, row := c.Verdict(), c.Recommendation(), c.Savings().Rows[0]
		says := func(words string) bool { return strings.Contains(verdict, words) }
		var saved, low, high float64
		if n, _ := fmt.Sscanf(row[2], "%f (%f to %f)", &saved, &low, &high); n == 1 && repeats > 1 {
			low, high = saved, saved
		}
		last, lines := len(checkpoints)-1, c.Curves(m).Lines
		end, along := c.Differences(m).Lines[0].Y[last], c.difference(c.Results[0], c.Results[1], m)
		endsWorse := end.Excludes(0) && sign(m)*end.Mean > 0 || shortfall > 0
		guessable := func(line int) bool { return sign(m)*(lines[line].Y[last].Mean-lines[2].Y[last].Mean) >= 0 }
		use, random := strings.Contains(advice, "use it"), strings.Contains(advice, "random")
		for rule, broken := range map[string]bool{
			"a saving is the table's":         says(fmt.Sprintf("with %.0f fewer label", saved)) != (low > 0),
			"a loss is the table's":           says(fmt.Sprintf("needed %.0f more label", -saved)) != (high < 0),
			"no difference hides none":        says("no clear difference") && (low > 0 || high < 0 || end.Excludes(0) || along.Excludes(0) || shortfall != 0),
			"no saving where guessing does":   saved != 0 && (guessable(0) || guessable(1)),
			"a saving owns up to a worse end": low > 0 && endsWorse && !says("wins early but not late"),
			"a saving owns up to a worse way": low > 0 && along.Excludes(0) && sign(m)*along.Mean > 0 && !says("along the whole curve"),
			"a late win is not a worse end":   says("wins late") && endsWorse,
			"a stream's end is told":          says("ended with") != (shortfall != 0),
			"only a sound method is advised":  use && (guessable(0) || endsWorse || high < 0 && !says("wins late") || says("no clear difference")),
			"a saving is not advised against": random && low > 0 && !endsWorse,
			"it is whole":                     verdict == "" || strings.Contains(verdict+advice, "NaN") || strings.Contains(verdict+advice, "%!") || says("'s ."),
		} {
			if broken {
				t.Errorf("not so: %s\n%v", rule, c)
			}
		}
	})
}

func TestLabelsNeededOnAKnownCurve(t *testing.T) {
	root := func(n float64) float64 { return 0.1 + 1/math.Sqrt(n) }
	rng, covered := rand.New(rand.NewPCG(1, 1)), 0
	for range 50 {
		if need, ok := simulated(rng, metric.Error, 30, 0.03, root, root).LabelsNeeded("A", root(18)); ok && !need.Excludes(18) && need.High < 30 {
			covered++
		}
	}
	if covered < 44 {
		t.Errorf("%d of 50 intervals hold the 18 labels that are needed", covered)
	}
	c := simulated(rng, metric.Error, stats.ForecastRepeats, 0, root, root)
	ceiling := func(at float64) Level { return Level{"All", Measures{"Error": {{at}}}} }
	c.Ceiling = ceiling(0.05)
	cells := func() []string {
		table, _ := c.LabelsFor(0.5, root(20), root(49.5), root(400))
		return table.Rows[0][1:]
	}
	if got := cells(); got[0] != "0, by guessing" || got[1] != "20" || !strings.HasPrefix(got[2], "about 50 (") || got[3] != "over 40" {
		t.Errorf("got %q", got)
	}
	for why, change := range map[string]func(){
		"a small pool":  func() { c.PoolRows = 45 },
		"no ceiling":    func() { c.Ceiling = Level{} },
		"a low ceiling": func() { c.Ceiling = ceiling(root(45)) },
	} {
		before := *c
		if change(); cells()[2] != "over 40" {
			t.Errorf("with %s it forecasts %s", why, cells()[2])
		}
		*c = before
	}
}
