// Package feed chooses the tensors that a model is profiled on, from the names, types and dimensions of
// its inputs. shape.go reads --shape, sizes.go settles the dynamic dimensions with defaults.go, and
// values.go chooses what a tensor holds. The same inputs always get the same tensors.
package feed

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// Input is one of a model's inputs, as ONNX Runtime describes it.
type Input struct {
	Name string `json:"name"`
	Type string `json:"type"` // such as tensor(int64)
	// Dims has a float64 for a fixed dimension. A dynamic one is its name, or nil if it has none.
	Dims []any `json:"dims"`
}

// Tensor is how to generate the value of an input.
type Tensor struct {
	Name  string `json:"name"`
	Type  string `json:"type"` // NumPy's name for it
	Shape []int  `json:"shape"`
	Fill  Fill   `json:"fill"`
	Value int    `json:"value"` // its meaning depends on Fill
	Seed  uint32 `json:"seed"`

	isID bool // its values depend on the limit for token ids
}

// Feed is the tensors of one inference.
type Feed struct {
	Tensors []Tensor
	Guessed []string         // the dynamic dimensions that got a default, as in "batch=1"
	Inputs  []trace.FedInput // the tensors' shapes, and which of their sizes were chosen here
}

// Plan returns a feed for each case that the shapes make, the smallest first. Token ids and other
// integers of unknown meaning stay below idLimit.
func Plan(inputs []Input, shapes []Shape, idLimit int) ([]Feed, error) {
	// An optional input may be left out, and what it should hold is unknown.
	inputs = slice.Where(inputs, func(in Input) bool { return !strings.HasPrefix(in.Type, "optional(") })
	var feeds []Feed
	for _, given := range casesOf(shapes) {
		s, err := settle(inputs, given)
		if err != nil {
			return nil, err
		}
		f := Feed{Inputs: slice.Map(inputs, s.fedInput), Guessed: slice.Map(s.defaulted, func(key string) string { return fmt.Sprintf("%s=%d", key, s.byKey[key]) })}
		for _, in := range inputs {
			tensor, err := s.tensorFor(in, idLimit)
			if err != nil {
				return nil, err
			}
			f.Tensors = append(f.Tensors, tensor)
		}
		if !slices.ContainsFunc(feeds, f.sameShapes) {
			feeds = append(feeds, f)
		}
	}
	slices.SortStableFunc(feeds, func(a, b Feed) int { return cmp.Compare(a.elements(), b.elements()) })
	return feeds, nil
}

func (f Feed) sameShapes(other Feed) bool {
	return slices.EqualFunc(f.Tensors, other.Tensors, func(a, b Tensor) bool { return slices.Equal(a.Shape, b.Shape) })
}

func (f Feed) elements() (sum float64) {
	for _, t := range f.Tensors {
		product := 1.0
		for _, size := range t.Shape {
			product *= float64(size)
		}
		sum += product
	}
	return sum
}

// HasIDs reports whether the feed depends on Plan's idLimit.
func (f Feed) HasIDs() bool {
	return slices.ContainsFunc(f.Tensors, func(t Tensor) bool { return t.isID })
}

// maxListed keeps the caches of a decoder's layers from filling a message.
const maxListed = 6

// Shapes lists the inputs in the way that --shape takes them.
func (f Feed) Shapes() string {
	list := slice.Map(f.Inputs, func(in trace.FedInput) string { return in.Name + "=" + in.Shape() })
	return cmp.Or(clip.List(list, ", ", maxListed), "none")
}

// Describe says which shapes are measured, and which of them the user did not choose.
func (f Feed) Describe() string {
	if len(f.Guessed) == 0 {
		return "inputs: " + f.Shapes()
	}
	return fmt.Sprintf("inputs: %s (by default %s; --shape sets others)", f.Shapes(), clip.List(f.Guessed, ", ", maxListed))
}

func joinSizes(sizes []int) string { return strings.Join(slice.Map(sizes, strconv.Itoa), "x") }
