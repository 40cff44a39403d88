package trace

import (
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"
)

// Workload is the amount of work that a figure depends on. Figures whose workloads differ are not
// compared, unless their Scaling says how. The zero Workload means that none is known.
type Workload struct {
	PromptTokens, GeneratedTokens Amount
}

// Amount is a count of work over the calls of a run, whatever their order and number.
type Amount struct {
	Known          bool
	Min, Max, Mean float64
}

// NewAmount rounds the extremes to whole numbers and the mean to a tenth, as a baseline stores them.
func NewAmount(low, high, mean float64) Amount {
	low, high = math.RoundToEven(low), math.RoundToEven(high)
	if low == high {
		return Amount{Known: true, Min: low, Max: high, Mean: low}
	}
	mean, _ = strconv.ParseFloat(strconv.FormatFloat(mean, 'f', 1, 64), 64) // rounds exactly as String does
	return Amount{Known: true, Min: low, Max: high, Mean: mean}
}

// String describes the workload, as in "21 prompt tokens + 5 generated tokens".
func (w Workload) String() string {
	var parts []string
	add := func(a Amount, what string) {
		switch {
		case a.Known && a.Min == a.Max:
			parts = append(parts, fmt.Sprintf("%.0f %s", a.Mean, what))
		case a.Known:
			parts = append(parts, fmt.Sprintf("%.0f to %.0f %s (%.1f on average)", a.Min, a.Max, what, a.Mean))
		}
	}
	add(w.PromptTokens, "prompt tokens")
	add(w.GeneratedTokens, "generated tokens")
	return strings.Join(parts, " + ")
}

// Scaling says how a metric follows a count of work, so that two sides with different counts can
// still be compared. The zero Scaling means that this is not known.
type Scaling struct {
	Law   Law
	Count string // the name of the row that counts the work
}

// Law is a way in which a metric follows a count. Its value is its key in Row.Attributes.
type Law string

// The laws.
const (
	GrowsWith Law = "grows with" // a time that is at most in proportion to the count
	RateOver  Law = "rate over"  // the whole count divided by the time of all items but the first
)

// Attributes returns the details that reports show and baselines store: Attrs and the Scaling.
func (r *Row) Attributes() map[string]string {
	if r.Scaling.Law == "" {
		return r.Attrs
	}
	all := map[string]string{string(r.Scaling.Law): r.Scaling.Count}
	maps.Copy(all, r.Attrs)
	return all
}
