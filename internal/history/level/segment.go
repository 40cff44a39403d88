package level

import (
	"math"
	"slices"
)

const (
	// cutCost times the logarithm of a series' length is how many variances a cut must save. A slope must
	// save slopeShare of that.
	cutCost, slopeShare = 10, 0.8
	// minSloping is the length from which a segment may slope.
	minSloping = 6
	// maxStarts limits the starts that are tried for the last segment, which keeps the search linear.
	// The newest keptStarts of them are always among those.
	maxStarts, keptStarts = 16, 6
)

// sums has running sums of a series, from which any stretch is fitted in constant time.
type sums []struct{ y, yy, xy float64 }

func newSums(values []float64) sums {
	s := make(sums, len(values)+1)
	for i, v := range values {
		v -= values[0] // small figures keep the rounding errors small
		s[i+1].y, s[i+1].yy, s[i+1].xy = s[i].y+v, s[i].yy+v*v, s[i].xy+float64(i)*v
	}
	return s
}

// fit returns the squared error of a flat level, the slope of the best line, and how much of the error
// that slope would remove.
func (s sums) fit(start, end int) (squares, slope, saved float64) {
	n, y := float64(end-start), s[end].y-s[start].y
	squares = s[end].yy - s[start].yy - y*y/n
	if end-start < minSloping {
		return squares, 0, 0
	}
	covariance := s[end].xy - s[start].xy - y*float64(start+end-1)/2
	slope = covariance / (n * (n*n - 1) / 12)
	return squares, slope, slope * covariance
}

// cut returns the start of each segment that minimises the squared error plus a penalty for each cut and
// each slope. It is optimal partitioning (Jackson and others, 2005) over the most promising starts.
func (s sums) cut(penalty float64) []int {
	n := len(s) - 1
	best, lastStart := make([]float64, n+1), make([]int, n+1)
	var starts []int
	for end := 1; end <= n; end++ {
		starts = append(starts, end-1)
		best[end] = math.Inf(1)
		worst, worstCost := 0, math.Inf(-1)
		for i, start := range starts {
			squares, _, saved := s.fit(start, end)
			cost := best[start] + penalty + squares - max(0, saved-slopeShare*penalty)
			if cost < best[end] {
				best[end], lastStart[end] = cost, start
			}
			if cost > worstCost && i < len(starts)-keptStarts {
				worst, worstCost = i, cost
			}
		}
		if len(starts) == maxStarts {
			starts = slices.Delete(starts, worst, worst+1)
		}
	}
	starts = starts[:0]
	for end := n; end > 0; end = lastStart[end] {
		starts = append(starts, lastStart[end])
	}
	slices.Reverse(starts)
	return starts
}
