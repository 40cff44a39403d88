package compare

import (
	"math"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Noise is how much the rows of an unchanged model vary.
type Noise struct {
	Rows []*RowNoise // the rows that can fail a build, the total first; no type rows

	comparison *comparison
}

// RowNoise holds standard deviations as fractions of the row's time. A nil one is unknown.
type RowNoise struct {
	result.Label
	Share   *float64
	Typical bool     // it is an operator, kernel or metric above the floors
	Within  *float64 // from one inference to the next
	Between *float64 // of the level that is judged, from one run to the next
	Own     *float64 // Between, with the machine's speed taken out

	pair *pair
}

// MeasureNoise studies warm runs of an unchanged model, three or more.
func MeasureNoise(runs []*trace.Run, policy Policy) (*Noise, error) {
	if len(runs) < severalRuns {
		return nil, &trace.Error{Cause: "too few runs to measure the noise between them", Cure: "record more runs"}
	}
	// Against themselves the runs differ by nothing, and each view's variance is theirs.
	policy.Paired = false
	c, err := prepare(runs, runs, policy)
	if err != nil {
		return nil, err
	}
	noise := &Noise{comparison: c}
	for _, p := range c.pairs {
		if p.measure == nil || p.kind() == trace.Type || p.settings.level == result.Note {
			continue
		}
		row := &RowNoise{Label: p.row.Label, Share: p.row.Baseline.Share, Typical: c.isTypical(p), pair: p}
		if p.measure.known() {
			row.Within = new(p.measure.variation(before, jitterOf))
		}
		if p.measure.fewestRuns() >= severalRuns {
			row.Between = new(math.Sqrt(stat.TrimmedVariance(p.measure.levels(before), 0)))
			p.views = c.viewsOf(p)
			if last := p.views[len(p.views)-1]; last.adjusted {
				row.Own = new(math.Sqrt(last.estimate.Variance))
			}
		}
		noise.Rows = append(noise.Rows, row)
	}
	return noise, nil
}

// Detectable estimates the smallest regression that so many runs a side would fail four times in
// five: of the typical operator, and of the total. Either is nil where there is no such row.
func (n *Noise) Detectable(runs int) (operator, total *float64) {
	var typical []float64
	for _, row := range n.Rows {
		switch {
		case row.Between == nil:
		case row.Kind == trace.Total:
			total = new(n.detectable(row, runs))
		case row.Typical:
			typical = append(typical, n.detectable(row, runs))
		}
	}
	if len(typical) > 0 {
		operator = new(stat.Median(typical))
	}
	return operator, total
}

func (n *Noise) detectable(row *RowNoise, runs int) float64 {
	p, measured := row.pair, row.pair.measure.fewestRuns()
	least := math.Inf(1)
	for _, v := range p.views {
		e := v.estimate
		e.Weight = 2 / float64(runs)
		switch kept := float64(runs) - math.Floor(trimFor(runs)*float64(runs)); {
		case runs < severalRuns:
			// So few runs are failed on less evidence, but a red result says something only where
			// the change stands clear of the noise that there really is.
			e.DF, v.alpha = math.Inf(1), driverAlpha
			if !v.adjusted {
				e.Variance = *row.Between * *row.Between
			}
		case v.adjusted:
			e.DF = max(1, e.DF+2*float64(runs-measured))
		default:
			if e.Weight, e.DF = 2/kept, 2*kept-2; kept < float64(runs) {
				e.DF *= stat.TrimmedDF
			}
		}
		least = min(least, (n.comparison.criticals.T(e.DF, v.alpha)+power)*e.Error())
	}
	return p.atLeastThreshold(least, *row.Between*math.Sqrt(2/float64(runs)))
}
