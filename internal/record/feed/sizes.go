package feed

import (
	"fmt"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// sizes is the size of every dimension in one case.
type sizes struct {
	inputs    []Input
	given     []Shape // of whole inputs
	byKey     map[string]int
	chosen    []string // the keys that neither --shape nor the model gave a size
	defaulted []string // those of them that got a default, and follow no other input
	past      int      // the length of a decoder's cache
}

// settle gives each dynamic dimension a size: the one given for it, or else a default.
func settle(inputs []Input, given []Shape) (*sizes, error) {
	s := &sizes{inputs: inputs, byKey: map[string]int{}}
	all := slices.Concat(slice.Map(inputs, Input.dimensions)...)
	for _, shape := range given {
		if err := s.bind(shape, all); err != nil {
			return nil, err
		}
	}
	isTotal := func(d dimension) bool { return totalDim().MatchString(d.name()) }
	isPast := func(d dimension) bool { return pastDim().MatchString(d.name()) && !isTotal(d) }
	s.fill(slice.Where(all, func(d dimension) bool { return !isTotal(d) && !isPast(d) && !d.isMask() }), s.guess)
	// A decoder reads a prompt with an empty cache, and decodes one token with a full one.
	s.fill(slice.Where(all, isPast), func(d dimension) int {
		if s.length() == 1 {
			return s.useDefault(d, defaultLength)
		}
		return s.useDefault(d, 0)
	})
	if i := slices.IndexFunc(all, isPast); i >= 0 {
		s.past = s.size(all[i])
	}
	s.fill(slice.Where(all, isTotal), func(dimension) int { return s.past + s.length() })
	s.fill(all, s.guessForMask)
	return s, nil
}

// bind applies one --shape.
func (s *sizes) bind(shape Shape, all []dimension) error {
	refuse := func(cause, cure string) error {
		return &diag.Error{Cause: fmt.Sprintf("--shape %s %s", shape, cause), Cure: cure}
	}
	var dims []dimension
	if i := slices.IndexFunc(s.inputs, func(in Input) bool { return in.Name == shape.Name }); i >= 0 {
		// ONNX Runtime describes an input of unknown rank as it does a scalar, so that one takes any shape.
		if dims, s.given = s.inputs[i].dimensions(), append(s.given, shape); len(dims) > 0 && len(dims) != len(shape.Sizes) {
			return refuse("does not fit the input "+s.inputs[i].String(), fmt.Sprintf("give %d sizes", len(dims)))
		}
	} else if i := slices.IndexFunc(all, func(d dimension) bool { return d.name() == shape.Name }); i < 0 {
		return refuse("names no input or dimension", "use this model's own names; its inputs are "+clip.List(slice.Map(s.inputs, Input.String), ", ", maxListed))
	} else if dims = all[i : i+1]; len(shape.Sizes) != 1 {
		return refuse("names a dimension", "give it one size")
	}
	for i, d := range dims {
		if size, isFixed := d.fixed(); isFixed && size != shape.Sizes[i] {
			return refuse("does not fit the input "+d.Input.String(), "keep its fixed sizes, or export the model with dynamic ones")
		}
		if size, known := s.byKey[d.key()]; known && size != shape.Sizes[i] {
			return refuse(fmt.Sprintf("makes the dimension %s both %d and %d", d, size, shape.Sizes[i]), "give it one size in each case")
		}
		s.byKey[d.key()] = shape.Sizes[i]
	}
	return nil
}

// fill gives a size to those of the dimensions that have none yet.
func (s *sizes) fill(dims []dimension, choose func(dimension) int) {
	for _, d := range dims {
		_, known := s.byKey[d.key()]
		if _, isFixed := d.fixed(); !isFixed && !known {
			s.byKey[d.key()] = choose(d)
			s.chosen = append(s.chosen, d.key())
		}
	}
}

// fedInput returns an input's shape. A size counts as chosen even if it follows another input's, since the
// model's next version may fix it at something else.
func (s *sizes) fedInput(in Input) trace.FedInput {
	sizes := slice.Map(s.shapeOf(in), func(size int) trace.FedSize { return trace.FedSize{Size: size} })
	for axis, d := range in.dimensions() {
		sizes[axis].Chosen = slices.Contains(s.chosen, d.key())
	}
	return trace.FedInput{Name: in.Name, Sizes: sizes}
}

func (s *sizes) size(d dimension) int {
	if size, ok := d.fixed(); ok {
		return size
	}
	return s.byKey[d.key()]
}

func (s *sizes) shapeOf(in Input) []int {
	if i := slices.IndexFunc(s.given, func(shape Shape) bool { return shape.Name == in.Name }); i >= 0 {
		return s.given[i].Sizes
	}
	return slice.Map(in.dimensions(), s.size)
}
