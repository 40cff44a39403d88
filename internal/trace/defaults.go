package trace

import (
	"slices"
	"strconv"
	"strings"
)

// FactDefaultSizes lists the inputs in which the recorder, and not the user or the model, chose a size.
// Those sizes are in brackets: "image=(1)x3x(224)x(224), ids=(1)x16".
const FactDefaultSizes = "default sizes"

// DefaultInput is one item of FactDefaultSizes.
type DefaultInput struct {
	Name      string
	Sizes     []int
	IsDefault []bool // for each of Sizes
}

func (d DefaultInput) String() string {
	sizes := make([]string, len(d.Sizes))
	for axis, size := range d.Sizes {
		if sizes[axis] = strconv.Itoa(size); d.IsDefault[axis] {
			sizes[axis] = "(" + sizes[axis] + ")"
		}
	}
	return d.Name + "=" + strings.Join(sizes, "x")
}

// ParseDefaultInputs reads the value of FactDefaultSizes.
func ParseDefaultInputs(fact string) (inputs []DefaultInput) {
	for item := range strings.SplitSeq(fact, ", ") {
		at := strings.LastIndexByte(item, '=')
		if at < 0 {
			continue
		}
		input := DefaultInput{Name: item[:at]}
		for size := range strings.SplitSeq(item[at+1:], "x") {
			n, _ := strconv.Atoi(strings.Trim(size, "()"))
			input.Sizes, input.IsDefault = append(input.Sizes, n), append(input.IsDefault, strings.HasPrefix(size, "("))
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// Explains reports whether the input has the shape own, and differs from the shape other in a default size.
func (d DefaultInput) Explains(own, other string) bool {
	sizes := Dimensions(other)
	if !slices.Equal(d.Sizes, Dimensions(own)) || len(sizes) != len(d.Sizes) {
		return false
	}
	for axis, size := range sizes {
		if d.IsDefault[axis] && size != d.Sizes[axis] {
			return true
		}
	}
	return false
}
