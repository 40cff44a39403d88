package cases

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// ColdFactor is how many times as long as a warm inference a cold one usually takes at most.
const ColdFactor = 3

// withoutWarmups drops the cases that are only a process's first inference, where other inputs of the
// phase can be judged instead. That is so if the case is warm on the other side, since the two do not
// compare, or if the other inputs were repeated, which makes this one a dummy.
func withoutWarmups(pairings []pairing) (kept []pairing) {
	warm := slice.Where(pairings, func(p pairing) bool { return p.hasBothSides() && p.coldSides() == [2]bool{} })
	for _, p := range pairings {
		cold, own := p.coldSides(), p.latest().first()
		if cold == ([2]bool{}) {
			kept = append(kept, p)
			continue
		}
		peers := slice.Where(slice.Map(warm, func(peer pairing) *part { return peer.latest().first() }), func(peer *part) bool {
			return peer.Case.Phase == own.Case.Phase && peer.family == own.family
		})
		isDummy := slices.ContainsFunc(peers, func(peer *part) bool { return peer.Warmup+peer.Inferences > 1 })
		mixed := p.hasBothSides() && cold[before] != cold[after]
		sameInput := p.hasBothSides() && !trace.ShapesDiffer(p.sides[before].first().Case.Input, own.Case.Input)
		switch {
		case len(peers) == 0 || !mixed && !isDummy:
		case mixed && !sameInput:
			p.sides[slices.Index(cold[:], true)] = nil // a dummy replaces no input
		case sameInput && cold[after] && stat.Median(own.InferenceTotals()) > ColdFactor*stat.Median(p.sides[before].first().InferenceTotals()):
			p.warmup = true
		default:
			continue
		}
		kept = append(kept, p)
	}
	return kept
}

func (p pairing) hasBothSides() bool { return p.sides[before] != nil && p.sides[after] != nil }

// coldSides marks the sides on which every run of the case is only the first inference of a process.
func (p pairing) coldSides() (cold [2]bool) {
	for side, w := range p.sides {
		cold[side] = w != nil && !slices.ContainsFunc(w.parts, func(p *part) bool { return !p.cold })
	}
	return cold
}

// warmestRuns leaves out the runs that are only the first inference of a process, unless all are.
func (w *workload) warmestRuns() []*trace.Run {
	if warm := slice.Where(w.parts, func(p *part) bool { return !p.cold }); len(warm) > 0 {
		return (&workload{parts: warm}).runs()
	}
	return w.runs()
}
