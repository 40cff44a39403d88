package jsonscan

import (
	"math"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Optional is a JSON number that a reader can do without. It is 0 where it is absent, null, NaN or
// otherwise not a measurement, so it never makes a file unreadable.
type Optional float64

// UnmarshalJSON never fails.
func (d *Optional) UnmarshalJSON(text []byte) error {
	if value, err := strconv.ParseFloat(strings.Trim(string(text), `"`), 64); err == nil && value > 0 && value <= trace.MaxValue {
		*d = Optional(value)
	}
	return nil
}

// Int returns the nearest whole number, capped so that it fits an int on any platform.
func (d Optional) Int() int { return int(min(math.Round(float64(d)), math.MaxInt32)) }
