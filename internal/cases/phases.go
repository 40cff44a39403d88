package cases

import (
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// group is the inferences of one case within a run.
type group struct {
	phase      trace.Phase
	inferences []int
}

// groupInferences parts a run's inferences by phase and then by input shape, in order of first
// appearance. The steps of a growing cache stay together, and so do shapes that are too many.
func groupInferences(inputs []string) []group {
	kindOf, indices := kindsOf(inputs), map[kind][]int{}
	shapes, inferences := map[trace.Phase]int{}, map[trace.Phase]int{}
	for _, k := range kindOf {
		if !k.grows() {
			shapes[k.phase]++
		}
	}
	for _, input := range inputs {
		if k := kindOf[input]; !k.grows() {
			inferences[k.phase]++
		}
	}
	var order []kind
	for i, input := range inputs {
		k := kindOf[input]
		if !k.grows() && tooMany(shapes[k.phase], inferences[k.phase]) {
			k.input = ""
		}
		if indices[k] == nil {
			order = append(order, k)
		}
		indices[k] = append(indices[k], i)
	}
	return slice.Map(order, func(k kind) group { return group{k.phase, indices[k]} })
}

// kind is an inference's phase and its input or, for a step of a growing cache, the input of all steps.
type kind struct {
	phase trace.Phase
	input string
}

func (k kind) grows() bool { return trace.ShapeVaries(k.input) }

// kindsOf returns the kind of each distinct input. In a session that decodes, all other inferences
// read a prompt, as does any inference with an empty cache.
func kindsOf(inputs []string) map[string]kind {
	growing := findGrowing(inputs)
	decodes := slices.ContainsFunc(growing, func(k kind) bool { return k.phase == trace.Decode })
	kinds := map[string]kind{}
	for _, input := range inputs {
		if _, known := kinds[input]; known {
			continue
		}
		switch i := slices.IndexFunc(growing, func(k kind) bool { return k.covers(input) }); {
		case i >= 0:
			kinds[input] = growing[i]
		case decodes || hasEmptyCache(input):
			kinds[input] = kind{trace.Prefill, input}
		default:
			kinds[input] = kind{"", input}
		}
	}
	return kinds
}

func hasEmptyCache(input string) bool { return slices.ContainsFunc(trace.Tensors(input), isEmpty) }

func (k kind) covers(input string) bool { return input != "" && !trace.ShapesDiffer(k.input, input) }

// findGrowing finds the kinds of inference that add to a cache: decode steps, and the chunks of a
// long prompt. At least a third of a kind's inferences must continue an earlier one, which lengths
// that are merely close by chance do not. Chunks must also begin with an empty cache, or be decoded from.
func findGrowing(inputs []string) []kind {
	// Requests may take turns, so a step need not follow its predecessor directly.
	const lookBack, maxKinds = 4, 16
	var kinds []kind
	steps, tensors := map[kind]int{}, map[string][][]int{}
	dimensions := func(input string) [][]int {
		if tensors[input] == nil {
			tensors[input] = slice.Map(trace.Tensors(input), trace.Dimensions)
		}
		return tensors[input]
	}
	for i, input := range inputs {
		for _, earlier := range slices.Backward(inputs[max(0, i-lookBack):i]) {
			if earlier == input {
				break
			}
			if tokens := tokensAdded(dimensions(earlier), dimensions(input)); tokens > 0 {
				k := kind{trace.Prefill, trace.MergeShapes(earlier, input)}
				if tokens == 1 {
					k.phase = trace.Decode
				}
				if steps[k]++; steps[k] == 1 && len(kinds) < maxKinds {
					kinds = append(kinds, k)
				}
				break
			}
		}
	}
	decodes := slices.ContainsFunc(kinds, func(k kind) bool { return k.phase == trace.Decode })
	return slice.Where(kinds, func(k kind) bool {
		covered := slice.Where(inputs, k.covers)
		return 3*steps[k] >= len(covered) && (decodes || slices.ContainsFunc(covered, hasEmptyCache))
	})
}

// tokensAdded returns n if the second inference continues the first by n tokens, and else 0. Then one
// input, the new tokens, is unchanged and n long, and every dimension that changed grew by n.
func tokensAdded(first, second [][]int) (n int) {
	if len(first) != len(second) {
		return 0
	}
	var lengths []int
	for i, from := range first {
		to := second[i]
		if len(from) != len(to) {
			return 0
		}
		if slices.Equal(from, to) && len(to) > 1 {
			lengths = append(lengths, to[1]) // the first dimension is the batch
		}
		for axis := range from {
			switch growth := to[axis] - from[axis]; {
			case growth == 0:
			case growth < 0 || n > 0 && growth != n:
				return 0
			default:
				n = growth
			}
		}
	}
	if !slices.Contains(lengths, n) {
		return 0
	}
	return n
}
