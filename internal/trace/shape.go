package trace

import (
	"slices"
	"strconv"
	"strings"
)

// A shape is kept as text: tensors such as "1x6x32" are joined by ", ", and " -> " parts an
// operator's inputs from its outputs.

// Varies stands for a dimension that differs between inferences, or by itself for a whole shape
// that does.
const Varies = "*"

// ShapeVaries reports whether a shape differs between inferences.
func ShapeVaries(shape string) bool { return strings.Contains(shape, Varies) }

func isDimension(c byte) bool { return '0' <= c && c <= '9' || c == Varies[0] }

// cutDimension splits a shape around its first dimension, which is empty if there is none.
func cutDimension(shape string) (before, dimension, after string) {
	start := 0
	for start < len(shape) && !isDimension(shape[start]) {
		start++
	}
	end := start
	for end < len(shape) && isDimension(shape[end]) {
		end++
	}
	return shape[:start], shape[start:end], shape[end:]
}

// covers reports whether a shape is the pattern, with a number in place of each dimension that varies.
// A long run merges millions of shapes, and nearly all are covered already.
func covers(pattern, shape string) bool {
	at := 0
	for i := range len(pattern) {
		switch {
		case at == len(shape):
			return false
		case pattern[i] == Varies[0] && isDimension(shape[at]):
			for at < len(shape) && isDimension(shape[at]) {
				at++
			}
		case pattern[i] == shape[at]:
			at++
		default:
			return false
		}
	}
	return at == len(shape)
}

// ShapesDiffer reports whether two shapes are both known, and differ in a dimension that is fixed in both.
func ShapesDiffer(a, b string) bool {
	if a == "" || b == "" || a == Varies || b == Varies {
		return false
	}
	for a != b {
		var textA, textB, dimA, dimB string
		textA, dimA, a = cutDimension(a)
		textB, dimB, b = cutDimension(b)
		if textA != textB || dimA != dimB && dimA != Varies && dimB != Varies {
			return true
		}
	}
	return false
}

// MergeShapes returns the shape that covers both, with Varies where they differ. An empty one is skipped.
func MergeShapes(a, b string) string {
	switch {
	case a == "":
		return b
	case b == "" || a == b || a == Varies || covers(a, b):
		return a
	}
	var merged strings.Builder
	for a != b {
		var textA, textB, dimA, dimB string
		textA, dimA, a = cutDimension(a)
		textB, dimB, b = cutDimension(b)
		if textA != textB {
			return Varies
		}
		if dimA != dimB {
			dimA = Varies
		}
		merged.WriteString(textA)
		merged.WriteString(dimA)
	}
	return merged.String() + a
}

// Tensors splits a list of tensors.
func Tensors(list string) []string {
	if list == "" {
		return nil
	}
	return strings.Split(list, ", ")
}

// JoinTensors is the inverse of Tensors.
func JoinTensors(tensors []string) string { return strings.Join(tensors, ", ") }

// InputsAndOutputs splits an operator's shape.
func InputsAndOutputs(shape string) (inputs, outputs []string) {
	in, out, _ := strings.Cut(shape, " -> ")
	return Tensors(in), Tensors(out)
}

// UnknownDimension is what Dimensions gives for one that varies or is not a number.
const UnknownDimension = -1

// Dimensions lists the dimensions of one tensor.
func Dimensions(tensor string) []int {
	var dims []int
	for text := range strings.SplitSeq(tensor, "x") {
		dim, err := strconv.Atoi(text)
		if err != nil {
			dim = UnknownDimension
		}
		dims = append(dims, dim)
	}
	return dims
}

// Elements is the product of a tensor's known dimensions.
func Elements(tensor string) float64 {
	product := 1.0
	for _, dim := range Dimensions(tensor) {
		if dim >= 0 {
			product *= float64(dim)
		}
	}
	return product
}

// InputOf returns the shape that covers the inputs of all the runs.
func InputOf(runs []*Run) (input string) {
	for _, run := range runs {
		input = MergeShapes(input, run.Case.Input)
	}
	return input
}

// SizeTemplates returns the template by which each of two sides finds its InputSizes. Each uses its
// own inputs, so that a changed batch changes no size, unless fewer dimensions vary on one side.
func SizeTemplates(sides [2][]*Run) [2]string {
	a, b := InputOf(sides[0]), InputOf(sides[1])
	if strings.Count(a, Varies) != strings.Count(b, Varies) {
		a = MergeShapes(a, b)
		b = a
	}
	return [2]string{a, b}
}

// InputSizes gives each inference a size: the product of the dimensions that vary in the first such
// tensor of the template. That is a decode step's position, a text's length or an image's pixels.
func (r *Run) InputSizes(template string) []float64 {
	at, pattern := 0, []int(nil)
	for i, tensor := range Tensors(template) {
		if ShapeVaries(tensor) {
			at, pattern = i, Dimensions(tensor)
			break
		}
	}
	sizeOf := func(input string) float64 {
		tensors, size := Tensors(input), 1.0
		if at >= len(tensors) {
			return size
		}
		dims := Dimensions(tensors[at])
		for i, dim := range dims {
			if dim >= 0 && (len(dims) != len(pattern) || pattern[i] == UnknownDimension) {
				size *= float64(dim)
			}
		}
		return min(size, MaxValue)
	}
	inputs := r.EachInput()
	sizes := make([]float64, len(inputs))
	for i, input := range inputs {
		sizes[i] = sizeOf(input)
	}
	return sizes
}

// EachInput returns the inputs of each inference that has samples, also where they are all the same.
func (r *Run) EachInput() []string {
	if r.Inputs != nil {
		return r.Inputs
	}
	return slices.Repeat([]string{r.Case.Input}, len(r.InferenceTotals()))
}
