package history

import (
	"cmp"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/stat"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// learnNoise finds how much the recent commits of each row vary around their levels.
//
// On a quiet machine a rare spike may be a regression that was reverted, and taking it for noise would let the same
// regression through. So such spikes are left out. If two were as high, the row may also just do that now and then,
// and a build that is no slower can only warn.
func (t *track) learnNoise() {
	const fewest = 3
	for _, s := range t.recent() {
		from := max(0, len(s.own)-recentCommits)
		raw, own := s.fit.Residuals(s.raw)[from:], s.fit.Residuals(s.own)[from:]
		noise := trace.RunNoise{Freedom: len(own), OfJobs: t.latest.Runs > 1}
		for _, segment := range s.fit {
			if segment.End > from {
				noise.Freedom--
			}
		}
		if !t.isBusy() {
			spikes := slice.Distinct(slices.Concat(rareSpikes(raw), rareSpikes(own)))
			now := s.fit.At(len(s.own) - 1)
			heights := stat.Sorted(slice.Map(stretches(spikes), func(stretch []int) float64 {
				return slices.Max(slice.Map(stretch, func(point int) float64 { return min(raw[point], s.raw[from+point]-now) }))
			}))
			if len(heights) > 1 {
				noise.Spike = max(0, heights[len(heights)-2])
			}
			for _, point := range spikes {
				s.spikes, raw[point], own[point] = append(s.spikes, from+point), 0, 0
			}
			noise.Freedom -= len(spikes)
		}
		if noise.Freedom >= fewest {
			// What a commit's runs share does not average out, so the noise is scaled to a single run as if it did.
			scale := float64(t.latest.Runs) / float64(noise.Freedom)
			noise.Raw, noise.Own = math.Sqrt(scale*sumOfSquares(raw)), math.Sqrt(scale*sumOfSquares(own))
			s.noise = noise
		}
	}
}

func sumOfSquares(values []float64) (sum float64) {
	for _, v := range values {
		sum += v * v
	}
	return sum
}

// rareSpikes returns the points, in order, that are far beyond the scatter of all the others. It returns none if they
// are frequent, since they are then the series' noise.
func rareSpikes(residuals []float64) (spikes []int) {
	const deviations, fewestOthers, commitsPerSpike = 6, 3, 8
	rare := max(1, min(2, len(residuals)/4), len(residuals)/commitsPerSpike)
	bySize := make([]int, len(residuals))
	for i := range bySize {
		bySize[i] = i
	}
	slices.SortFunc(bySize, func(a, b int) int { return cmp.Compare(math.Abs(residuals[a]), math.Abs(residuals[b])) })
	squares := 0.0
	for others, point := range bySize {
		square := residuals[point] * residuals[point]
		if others >= max(fewestOthers, len(residuals)*2/3) && square*float64(others-1) > deviations*deviations*squares {
			if spikes = slices.Sorted(slices.Values(bySize[others:])); len(stretches(spikes)) <= rare {
				return spikes
			}
		}
		squares += square
	}
	return nil
}

// stretches groups adjacent points.
func stretches(sorted []int) (all [][]int) {
	for i, point := range sorted {
		if i == 0 || point > sorted[i-1]+1 {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], point)
	}
	return all
}
