package feed

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
)

// Fill is what a tensor holds.
type Fill string

// The fills.
const (
	Fractions Fill = "fractions" // random, from 0 up to 1, where logarithms and roots are defined too
	Integers  Fill = "integers"  // random, from 0 up to Value
	Positions Fill = "positions" // counting from Value along the last axis
	Constant  Fill = "constant"  // Value
)

// IDLimits are the limits to try for token ids, in order. A model does not say how large its vocabulary
// is, but fails on an id beyond it.
var IDLimits = []int{100, 10, 2, 1}

// numpyTypes maps ONNX's element types to NumPy's.
var numpyTypes = map[string]string{
	"float": "float32", "double": "float64", "float16": "float16", "bool": "bool", "string": "str",
	"int8": "int8", "int16": "int16", "int32": "int32", "int64": "int64",
	"uint8": "uint8", "uint16": "uint16", "uint32": "uint32", "uint64": "uint64",
}

// These patterns match the names of inputs.
var (
	masks       = lazy.Regexp(`(?i)mask`)
	caches      = lazy.Regexp(`(?i)past|cache`)
	zeroInputs  = lazy.Regexp(`(?i)padding_?mask|token_?type|type_?ids|segment`) // a padding mask marks what to skip
	positions   = lazy.Regexp(`(?i)position|pos_?ids`)
	lengths     = lazy.Regexp(`(?i)length|(^|_)(seq)?lens?($|_)`)
	waveforms   = lazy.Regexp(`(?i)audio|wav|speech|pcm|input_values`)
	sampleRates = lazy.Regexp(`(?i)^sr$|sampl(e|ing)_?rate`)
)

func (s *sizes) tensorFor(in Input, idLimit int) (Tensor, error) {
	element := strings.TrimSuffix(strings.TrimPrefix(in.Type, "tensor("), ")")
	// The seed follows the name, so an input keeps its values when another is added.
	t := Tensor{Name: in.Name, Type: numpyTypes[element], Shape: s.shapeOf(in), Seed: crc32.ChecksumIEEE([]byte(in.Name))}
	if t.Type == "" {
		return t, &diag.Error{
			Cause: fmt.Sprintf("record cannot generate the input %s, whose type is %s", diag.Quote(in.Name), in.Type),
			Cure:  "profile the model with a script of your own",
		}
	}
	t.Fill, t.Value = s.fillOf(t, idLimit)
	// A single integer may be an id, but also the count of a loop, which chance must not choose.
	if t.isID = t.Fill == Integers; t.isID && !slices.ContainsFunc(t.Shape, func(size int) bool { return size != 1 }) {
		t.Fill, t.Value = Constant, min(1, idLimit-1)
	}
	return t, nil
}

// fillOf chooses values that are valid, and that make the model do all its work.
func (s *sizes) fillOf(t Tensor, idLimit int) (Fill, int) {
	const sampleRate, levels = 16000, 256
	switch {
	case zeroInputs().MatchString(t.Name) && (!strings.HasPrefix(t.Type, "float") || masks().MatchString(t.Name)):
		return Constant, 0
	case masks().MatchString(t.Name):
		return Constant, 1
	case t.Type == "bool" && caches().MatchString(t.Name): // it chooses the branch of a merged decoder
		return Constant, min(s.past, 1)
	case t.Type == "bool":
		return Constant, 1
	case strings.HasPrefix(t.Type, "float"):
		return Fractions, 0
	case sampleRates().MatchString(t.Name):
		return Constant, sampleRate
	case lengths().MatchString(t.Name) && caches().MatchString(t.Name):
		return Constant, s.past
	case lengths().MatchString(t.Name):
		return Constant, s.past + s.length()
	case len(t.Shape) == 0: // a count, such as of the results to keep
		return Constant, 1
	case positions().MatchString(t.Name):
		return Positions, s.past
	case t.Type == "uint8" && idLimit == IDLimits[0]: // pixels, unless the model has refused an index
		return Integers, levels
	}
	return Integers, idLimit
}
