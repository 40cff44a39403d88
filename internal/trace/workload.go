package trace

import (
	"fmt"
	"maps"
	"math"
	"slices"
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
	mean, _ = strconv.ParseFloat(strconv.FormatFloat(mean, 'f', 1, 64), 64) // rounds exactly as printing does
	return Amount{Known: true, Min: low, Max: high, Mean: mean}
}

// String describes the workload for a report, as in "21 prompt tokens + 5 generated tokens".
func (w Workload) String() string {
	parts := []string{w.PromptTokens.describe("prompt tokens"), w.GeneratedTokens.describe("generated tokens")}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " + ")
}

func (a Amount) describe(what string) string {
	switch {
	case !a.Known:
		return ""
	case a.Min == a.Max:
		return fmt.Sprintf("%.0f %s", a.Mean, what)
	}
	return fmt.Sprintf("%.0f to %.0f %s (%.1f on average)", a.Min, a.Max, what, a.Mean)
}

// Scaling says how a metric follows a count of work, so that two sides with different counts can
// still be compared. The zero Scaling means that this is not known.
type Scaling struct {
	Kind  ScalingKind
	Count string // the name of the row that counts the work
}

// ScalingKind is a way in which a metric follows a count. Its value is its key in Row.Attributes.
type ScalingKind string

// The kinds of scaling.
const (
	GrowsWith ScalingKind = "grows with" // a time that is at most in proportion to the count
	RateOver  ScalingKind = "rate over"  // the whole count divided by the time of all items but the first
)

// Attributes returns the details that reports show: Attrs and the Scaling.
func (r *Row) Attributes() map[string]string {
	if r.Scaling.Kind == "" {
		return r.Attrs
	}
	all := map[string]string{string(r.Scaling.Kind): r.Scaling.Count}
	maps.Copy(all, r.Attrs)
	return all
}
