package rba

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/querist-al/querist/al"
	"github.com/querist-al/querist/al/internal/logit"
	"github.com/querist-al/querist/al/internal/vec"
	"github.com/querist-al/querist/al/learner"
	"github.com/querist-al/querist/al/plot"
	"github.com/querist-al/querist/al/report"
)

// Score returns a table of the runs' last models, measured on their whole tables.
func Score(runs ...*al.Run) (report.Table, error) {
	t := report.Table{Header: []string{"Method", "Labels", "Rows wrong", "Log loss (bits)", "Entropy (bits)"}}
	for _, run := range runs {
		s, err := run.Outcomes(len(run.Rows))
		if err != nil {
			return t, err
		}
		wrong := fmt.Sprintf("%.0f of %d", al.Error.Of(s)*float64(run.Table.Len()), run.Table.Len())
		t.AddRow(run.Name, len(run.Rows), wrong, fmt.Sprintf("%.2f", al.LogLoss.Of(s)), fmt.Sprintf("%.2f", al.Entropy.Of(s)))
	}
	return t, nil
}

// lastModel returns the last model of a run of RBA, and the features of its table.
func lastModel(run *al.Run) (*learner.RatioModel, *mat.Dense, error) {
	model, err := run.Model(len(run.Rows))
	if err != nil {
		return nil, nil, err
	}
	m, ok := model.(*learner.RatioModel)
	if !ok {
		return nil, nil, fmt.Errorf("%s does not use learner.RBA", run.Name)
	}
	phi, err := m.Features(run.Table.Matrix())
	return m, phi, err
}

// Balance returns a table that checks the gradient of a run's last RBA model. For
// each feature of the last class, the sample's mean minus the model's is λ·θ.
func Balance(run *al.Run) (report.Table, error) {
	m, phi, err := lastModel(run)
	if err != nil {
		return report.Table{}, err
	}
	proba, err := learner.Proba(m, run.Table.Matrix())
	if err != nil {
		return report.Table{}, err
	}
	theta, lambda := m.Theta(), m.Lambda()
	classes, width := theta.Dims()
	k, n := classes-1, float64(len(run.Rows))
	seen, expected := make([]float64, width), make([]float64, width)
	for _, row := range run.Rows {
		if class, _ := run.Table.Class(row); class == k {
			floats.AddScaled(seen, 1/n, phi.RawRowView(row))
		}
		floats.AddScaled(expected, proba.At(row, k)/n, phi.RawRowView(row))
	}
	t := report.Table{
		Caption: fmt.Sprintf("Feature means of class %s over the %d labelled rows", run.Table.Classes()[k], len(run.Rows)),
		Header:  []string{"Feature", "Sample", "Model", "Sample − model", "λ·θ"},
	}
	for j, feature := range featureNames(run.Table.Features())[:width] {
		t.AddRow(feature, decimal(seen[j]), decimal(expected[j]), decimal(seen[j]-expected[j]), decimal(lambda.At(k, j)*theta.At(k, j)))
	}
	return t, nil
}

// featureNames names the quadratic features, of which the linear ones come first.
func featureNames(columns []string) []string {
	names := append([]string{"1"}, columns...)
	for a, first := range columns {
		for _, second := range columns[a:] {
			names = append(names, first+"·"+second)
		}
	}
	return names
}

// Identity returns a table that checks Theorem 1 where its premise is exact. It
// keeps r and λ from a run's last RBA model, and refits θ to the true feature
// means under P_L, for which it reads every row's class. Then the mean entropy
// minus the mean loss over the table is Σ λ·θ².
func Identity(run *al.Run) (report.Table, error) {
	entropy, loss, penalty, err := identity(run)
	t := report.Table{Caption: "With the true feature means, in bits", Header: []string{"Entropy", "Log loss", "Entropy − loss", "Σ λ·θ²"}}
	t.AddRow(inBits(entropy), inBits(loss), inBits(entropy-loss), inBits(penalty))
	return t, err
}

func identity(run *al.Run) (entropy, loss, penalty float64, err error) {
	m, phi, err := lastModel(run)
	if err != nil {
		return 0, 0, 0, err
	}
	ratios, err := m.Ratio().SourceOverTarget(run.Table.Matrix())
	if err != nil {
		return 0, 0, 0, err
	}
	floats.AddConst(1e-300, ratios)
	p := logit.Problem{Features: vec.Of(phi.T()), Lambda: vec.Of(m.Lambda()), Scale: ratios, Weight: ratios}
	for row := range ratios {
		class, ok := run.Table.Class(row)
		if !ok {
			return 0, 0, 0, fmt.Errorf("row %d of %s has no class, and the identity needs them all", row, run.Table.Name())
		}
		p.Labels = append(p.Labels, class)
	}
	solution, err := p.Solve()
	if err != nil {
		return 0, 0, 0, err
	}
	theta, n := solution.Theta, float64(len(ratios))
	z := make([]float64, theta.Rows())
	for row, r := range ratios {
		vec.MulVec(z, theta, phi.RawRowView(row))
		floats.Scale(r, z)
		floats.AddConst(-floats.LogSumExp(z), z)
		loss -= z[p.Labels[row]] / n
		for _, logP := range z {
			entropy -= math.Exp(logP) * logP / n
		}
	}
	for k := range theta.Rows() {
		for j, v := range theta.Row(k) {
			penalty += p.Lambda.At(k, j) * v * v
		}
	}
	return entropy, loss, penalty, nil
}

// Entropies draws each run's entropy and true log loss over its whole table, after each label.
func Entropies(runs ...*al.Run) (plot.Panels, error) {
	var panels plot.Panels
	for _, run := range runs {
		var labels, entropy, loss []float64
		for n := 1; n <= len(run.Rows); n++ {
			s, err := run.Outcomes(n)
			if err != nil {
				return panels, err
			}
			labels, entropy, loss = append(labels, float64(n)), append(entropy, al.Entropy.Of(s)), append(loss, al.LogLoss.Of(s))
		}
		panels.Figures = append(panels.Figures, plot.XY{
			Title: run.Name, X: report.Axis{Name: "Labels"}, Y: report.Axis{Name: "Mean over the table (bits)"},
			Lines: []report.Curve{report.Line("True loss", labels, loss), report.Line("Entropy", labels, entropy)},
		})
	}
	return panels, nil
}

// Calibration draws, for each method of a comparison that does not label at
// random, the test loss of every fit against its entropy. It takes the results
// of [al.Compare] as they are.
func Calibration(c *al.Comparison, err error) (plot.Panels, error) {
	if err != nil {
		return plot.Panels{}, err
	}
	active := slices.DeleteFunc(slices.Clone(c.Results), func(r al.Result) bool { return r.Baseline == "" })
	if len(active) == 0 {
		return plot.Panels{}, errors.New("every method of the comparison labels at random, so there is none to draw")
	}
	// The panels share their axes, so that they can be compared by eye.
	var entropies, losses []float64
	for _, result := range active {
		entropies = append(entropies, slices.Concat(result.Values(al.Entropy)...)...)
		losses = append(losses, slices.Concat(result.Values(al.LogLoss)...)...)
	}
	across := plot.Range{Max: max(1, floats.Max(entropies))}
	up := plot.Range{Min: min(max(floats.Min(losses)/1.5, 1e-4), 0.5), Max: max(1.5*floats.Max(losses), across.Max)}
	diagonal := floats.LogSpan(make([]float64, 50), up.Min, across.Max)
	var panels plot.Panels
	for _, result := range active {
		entropy, loss := slices.Concat(result.Values(al.Entropy)...), slices.Concat(result.Values(al.LogLoss)...)
		held, failed := plot.Points{Name: "Bound holds"}, plot.Points{Name: "Bound fails"}
		for i := range loss {
			group := &held
			if loss[i] > entropy[i]+1e-12 {
				group = &failed
			}
			group.X, group.Y = append(group.X, entropy[i]), append(group.Y, loss[i])
		}
		panels.Figures = append(panels.Figures, plot.XY{
			Title: fmt.Sprintf("%s: holds in %.0f%% of fits", result.Name, 100*float64(len(held.X))/float64(len(loss))),
			X:     report.Axis{Name: al.Entropy.String()}, Y: report.Axis{Name: al.LogLoss.String(), Log: true},
			XRange: across, YRange: up,
			Lines: []report.Curve{report.Reference("Loss = entropy", diagonal, diagonal)}, Points: []plot.Points{held, failed},
		})
	}
	return panels, nil
}
