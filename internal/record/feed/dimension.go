package feed

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// dimension is one axis of an input.
type dimension struct {
	Input
	axis int
}

func (in Input) dimensions() []dimension {
	all := make([]dimension, len(in.Dims))
	for axis := range all {
		all[axis] = dimension{in, axis}
	}
	return all
}

// fixed returns the size that the model demands. Some converters write -1 for a dynamic dimension.
func (d dimension) fixed() (size int, ok bool) {
	n, ok := d.Dims[d.axis].(float64)
	return int(n), ok && n >= 0
}

// name is empty for a fixed dimension, and for one whose name is only a placeholder for "any size".
func (d dimension) name() string {
	if name, _ := d.Dims[d.axis].(string); !slices.Contains([]string{"?", "-1", "None", "*"}, name) {
		return name
	}
	return ""
}

// key is equal for the dimensions that must have one size.
func (d dimension) key() string { return cmp.Or(d.name(), fmt.Sprintf("%s[%d]", d.Name, d.axis)) }

func (d dimension) String() string {
	if size, ok := d.fixed(); ok {
		return strconv.Itoa(size)
	}
	return cmp.Or(d.name(), "?")
}

// String gives the input's dimensions, as in input_ids (batch x 128).
func (in Input) String() string {
	return fmt.Sprintf("%s (%s)", in.Name, cmp.Or(strings.Join(slice.Map(in.dimensions(), dimension.String), " x "), "scalar"))
}
