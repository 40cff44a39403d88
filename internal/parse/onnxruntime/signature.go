package onnxruntime

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/parse/events"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
)

// tensor is an element type with a shape. Equal tensors are one value, so pointers can be compared.
type tensor struct {
	elementType string
	shape       string // as in "8x47", or scalarShape
	rank        int
	bytes       float64
	knownIn     int // the last walk of an inputFinder that has met it
}

const scalarShape = "scalar"

// sameBatch reports whether both tensors have a batch dimension, of the same length.
func (t *tensor) sameBatch(other *tensor) bool {
	batch, _, _ := strings.Cut(t.shape, "x")
	otherBatch, _, _ := strings.Cut(other.shape, "x")
	return t.rank > 1 && other.rank > 1 && batch == otherBatch
}

// signature is what one execution of a node took and gave.
type signature struct {
	inputs, outputs []*tensor
	shape           string // as in "8x47, 128x47 -> 8x128"
	// weights and activations are the bytes in the inputs that are constant, and in the others.
	weights, activations float64
	hasSizes             bool
}

// signatures numbers the distinct signatures of a session. Layers repeat, so there are far fewer of
// them than nodes times shapes. Number 0 is the empty signature.
type signatures struct {
	all     []*signature
	numbers map[string]uint32  // by the text of the args
	tensors map[string]*tensor // by their text
	budget  *events.Budget
	key     []byte
	cursor  *jsonscan.Cursor // made on first use, as it is large and a file may hold many sessions
}

func newSignatures(budget *events.Budget) signatures {
	return signatures{all: []*signature{{}}, numbers: map[string]uint32{}, tensors: map[string]*tensor{}, budget: budget}
}

// entryBytes is about what a signature or a tensor takes in memory, apart from its text.
const entryBytes = 128

// number returns the number of the signature that the args describe.
func (s *signatures) number(args *varyingArgs) uint32 {
	const longestList = 64 << 10
	if len(args[argInputs]) > longestList || len(args[argOutputs]) > longestList {
		args[argInputs], args[argOutputs] = nil, nil
	}
	s.key = s.key[:0]
	for _, arg := range args[:signatureArgs] {
		s.key = append(append(s.key, arg...), 0)
	}
	number, known := s.numbers[string(s.key)]
	if !known {
		sig := s.parse(args)
		number, s.all = uint32(len(s.all)), append(s.all, sig)
		s.numbers[string(s.key)] = number
		s.budget.AddText(entryBytes + len(s.key) + len(sig.shape) + 8*(len(sig.inputs)+len(sig.outputs)))
	}
	return number
}

func (s *signatures) parse(args *varyingArgs) *signature {
	sig := &signature{inputs: s.parseTensors(args[argInputs]), outputs: s.parseTensors(args[argOutputs])}
	var text []byte
	for _, side := range [][]*tensor{sig.inputs, sig.outputs} {
		if len(text) > 0 && len(side) > 0 {
			text = append(text, " -> "...)
		}
		text = appendShapes(text, side)
	}
	sig.shape = string(text)
	weights, weightsErr := strconv.ParseUint(string(jsonscan.Digits(args[argWeights])), 10, sizeBits)
	activations, activationsErr := strconv.ParseUint(string(jsonscan.Digits(args[argActivations])), 10, sizeBits)
	if weightsErr == nil && activationsErr == nil {
		sig.weights, sig.activations, sig.hasSizes = float64(weights), float64(activations), true
	}
	return sig
}

// sizeBits bounds a node's sizes at 1 TiB, so that their sum over all rows is a valid figure.
const sizeBits = 40

func appendShapes(text []byte, tensors []*tensor) []byte {
	for i, t := range tensors {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = append(text, t.shape...)
	}
	return text
}

// parseTensors reads a list such as [{"float":[8,47]},{"int64":[]}].
func (s *signatures) parseTensors(list []byte) (tensors []*tensor) {
	if s.cursor == nil {
		s.cursor = new(jsonscan.Cursor)
	}
	c := s.cursor
	c.Reset(list)
	var text []byte
	for c.Open('['); c.Next(); {
		for c.Open('{'); c.Next(); {
			elementType := c.Key()
			text = append(append(text[:0], elementType...), 0)
			rank, elements := 0, 1.0
			for c.Open('['); c.Next(); rank++ {
				if rank > 0 {
					text = append(text, 'x')
				}
				dim := jsonscan.Digits(c.Value())
				length, _ := strconv.Atoi(string(dim)) // 0 for a name
				text, elements = append(text, dim...), elements*float64(length)
			}
			if len(text) == len(elementType)+1 {
				text = append(text, scalarShape...)
			}
			t := s.tensors[string(text)]
			if t == nil {
				key := string(text)
				t = &tensor{elementType: key[:len(elementType)], shape: key[len(elementType)+1:], rank: rank}
				t.bytes, s.tensors[key] = bytesIn(elements, t.elementType), t
				s.budget.AddText(entryBytes + len(key))
			}
			tensors = append(tensors, t)
		}
	}
	return tensors
}

// bytesIn returns the size of a tensor. Most types have their width in their name, as int64 and
// Float8E4M3FN do.
func bytesIn(elements float64, elementType string) float64 {
	bits := 0
	switch elementType {
	case "bool":
		bits = 8
	case "float":
		bits = 32
	case "double":
		bits = 64
	default:
		digits := strings.TrimLeftFunc(elementType, func(r rune) bool { return r < '0' || r > '9' })
		for i := 0; i < min(len(digits), 3) && digits[i]-'0' <= 9; i++ {
			bits = 10*bits + int(digits[i]-'0')
		}
	}
	return math.Ceil(elements * float64(bits) / 8)
}

// precision lists the element types, as in "float, int64".
func (sig *signature) precision() string {
	var types []string
	for _, t := range slices.Concat(sig.inputs, sig.outputs) {
		types = append(types, t.elementType)
	}
	slices.Sort(types)
	return strings.Join(slices.Compact(types), ", ")
}
