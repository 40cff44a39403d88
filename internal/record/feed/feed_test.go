package feed

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// model reads inputs written like "ids int64 batch,128; flag bool". A dimension ? has no name.
func model(text string) (inputs []Input) {
	for one := range strings.SplitSeq(text, "; ") {
		words := strings.SplitN(one, " ", 3)
		in := Input{Name: words[0], Type: "tensor(" + words[1] + ")"}
		if strings.Contains(words[1], "(") {
			in.Type = words[1]
		}
		if len(words) > 2 {
			in.Dims = slice.Map(strings.Split(words[2], ","), func(dim string) any {
				if size, err := strconv.Atoi(dim); err == nil {
					return float64(size)
				} else if dim == "?" {
					return nil
				}
				return dim
			})
		}
		inputs = append(inputs, in)
	}
	return inputs
}

func planFor(t *testing.T, inputs, flags string) ([]Feed, error) {
	t.Helper()
	shapes := slice.Map(strings.Fields(flags), func(text string) Shape {
		shape, ok := ParseShape(text)
		if !ok {
			t.Fatalf("%q is no shape", text)
		}
		return shape
	})
	if err := CheckShapes(shapes); err != nil {
		return nil, err
	}
	return Plan(model(inputs), shapes, IDLimits[0])
}

const (
	encoder = "input_ids int64 batch,sequence; attention_mask int64 batch,sequence"
	decoder = "input_ids int64 batch,sequence; attention_mask int64 batch,past_sequence_length + 1; position_ids int64 batch,sequence; " +
		"past.key float batch,4,past_sequence_length,8; use_cache_branch bool 1"
)

func TestShapes(t *testing.T) {
	for _, test := range []struct{ name, inputs, flags, want string }{
		{"fixed", "x float 2,3; k int64", "", "2x3 "},
		{"an image", "x float N,C,H,W", "", "1x3x224x224"},
		{"an image with its channels last", "x uint8 ?,?,?,3", "", "1x224x224x3"},
		{"an image's mask", "x float ?,3,?,?; pixel_mask int64 ?,?,?", "x=2x3x32x48", "2x3x32x48 2x32x48"},
		{"-1", "x float -1,-1,80", "", "1x64x80"},
		{"a waveform", "input_values float batch,sequence; attention_mask int64 a,b", "", "1x16000 1x16000"},
		{"the sequence before the batch", "x float seq_len,batch,8; mask bool ?,?,?", "", "64x1x8 64x64x64"},
		{"a text", encoder, "", "1x64 1x64"},
		{"a shared dimension", encoder, "input_ids=2x16", "2x16 2x16"},
		{"a dimension's name", encoder, "sequence=16", "1x16 1x16"},
		{"names of their own", "ids int64 a0,a1; types int64 b0,b1; mask int64 c0,c1", "ids=2x16", "2x16 2x16 2x16"},
		{"a mask without names", "mask int64 ?,?; ids int64 batch,sequence", "sequence=16", "1x16 1x16"},
		{"a mask for attention scores", "ids int64 1,20; mask float ?,?,?,?", "", "1x20 1x1x20x20"},
		{"a prompt", decoder, "", "1x64 1x64 1x64 1x4x0x8 1"},
		{"a decode step", decoder, "sequence=1", "1x1 1x65 1x1 1x4x64x8 1"},
		{"a given cache", decoder, "input_ids=1x2 past.key=1x4x10x8", "1x2 1x12 1x2 1x4x10x8 1"},
		{"an unknown rank", "x float", "x=2x5", "2x5"},
		{"an optional input", "x float 1; y optional(tensor(float)) 2", "", "1"},
		{"cases, the smallest first", encoder, "input_ids=1x128 input_ids=1x16", "1x16 1x16 | 1x128 1x128"},
		{"cases in pairs", encoder, "batch=1 sequence=8 batch=4 sequence=32", "1x8 1x8 | 4x32 4x32"},
		{"one name for all cases", encoder, "batch=2 sequence=8 sequence=32", "2x8 2x8 | 2x32 2x32"},
		{"a repeated case", encoder, "sequence=8 sequence=8", "1x8 1x8"},
	} {
		feeds, err := planFor(t, test.inputs, test.flags)
		got := strings.Join(slice.Map(feeds, func(f Feed) string {
			return strings.Join(slice.Map(f.Tensors, func(t Tensor) string { return joinSizes(t.Shape) }), " ")
		}), " | ")
		if err != nil || got != test.want {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, err, test.want)
		}
	}
}

func TestValues(t *testing.T) {
	for _, test := range []struct{ inputs, flags, want string }{
		{encoder + "; token_type_ids int32 batch,sequence", "", "integers 100, constant 1, constant 0"},
		{"x float16 1,8; src_key_padding_mask bool 1,8; mask float 1,8; segment_features float 1,8", "", "fractions 0, constant 0, constant 1, fractions 0"},
		{"image uint8 1,8,8,3; top_k int64; flag bool 1", "", "integers 256, constant 1, constant 1"},
		{"features float batch,80,frames; length int64 batch; sr int64", "frames=300", "fractions 0, constant 300, constant 16000"},
		{"steps int64 1; speaker int32 batch,1", "", "constant 1, constant 1"},
		{decoder, "", "integers 100, constant 1, positions 0, fractions 0, constant 0"},
		{decoder + "; past_seq_len int32 1", "sequence=1", "constant 1, constant 1, positions 64, fractions 0, constant 1, constant 64"},
	} {
		feeds, err := planFor(t, test.inputs, test.flags)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(slice.Map(feeds[0].Tensors, func(t Tensor) string { return fmt.Sprint(t.Fill, " ", t.Value) }), ", "); got != test.want {
			t.Errorf("%s: got %s, want %s", test.inputs, got, test.want)
		}
	}
}

func TestChosenSizes(t *testing.T) {
	for _, test := range []struct{ inputs, flags, want string }{
		{"x float 2,3; k int64", "", "x=2x3, k=scalar"},
		{"image float ?,3,height,width", "", "image=(1)x3x(224)x(224)"},
		{encoder, "input_ids=1x16", "input_ids=1x16, attention_mask=1x16"},
		{encoder, "sequence=16 sequence=32", "input_ids=(1)x16, attention_mask=(1)x16; input_ids=(1)x32, attention_mask=(1)x32"},
		{"ids int64 1,128; mask int64 ?,?", "", "ids=1x128, mask=(1)x(128)"},
		{"source int64 1,n; target int64 1,m", "target=1x32", "source=1x(32), target=1x32"},
		{decoder, "input_ids=1x1", "input_ids=1x1, attention_mask=1x(65), position_ids=1x1, past.key=1x4x(64)x8, use_cache_branch=1"},
	} {
		feeds, err := planFor(t, test.inputs, test.flags)
		if got := trace.FormatFeeds(slice.Map(feeds, func(f Feed) []trace.FedInput { return f.Inputs })); err != nil || got != test.want {
			t.Errorf("%s with %q: got %q, %v; want %q", test.inputs, test.flags, got, err, test.want)
		}
	}
}

func TestAnInputKeepsItsValuesWhenAnotherIsAdded(t *testing.T) {
	before, _ := planFor(t, "b float 4", "")
	after, _ := planFor(t, "a float 4; b float 4", "")
	if a, b := after[0].Tensors[0], after[0].Tensors[1]; !reflect.DeepEqual(before[0].Tensors[0], b) || a.Seed == b.Seed {
		t.Errorf("%v became %v", before, after)
	}
}

func TestMistakes(t *testing.T) {
	for _, test := range []struct{ inputs, flags, want string }{
		{encoder, "ids=1x8", "names no input or dimension; use this model's own names; its inputs are input_ids (batch x sequence), attention_mask"},
		{encoder, "input_ids=8", "does not fit the input input_ids (batch x sequence); give 2 sizes"},
		{"x float 1,n", "x=2x8", "keep its fixed sizes"},
		{encoder, "sequence=1x8", "give it one size"},
		{encoder, "input_ids=1x8 attention_mask=1x9", "makes the dimension sequence both 8 and 9"},
		{encoder, "batch=1 batch=2 sequence=1 sequence=2 sequence=3", `gives "batch" 2 shapes and "sequence" 3`},
		{"x bfloat16 1", "", `cannot generate the input "x", whose type is tensor(bfloat16)`},
	} {
		if _, err := planFor(t, test.inputs, test.flags); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.flags, err, test.want)
		}
	}
}

func TestParseShape(t *testing.T) {
	for text, want := range map[string]string{
		"ids=1x128": "ids=1x128", "ids = 1, 128": "ids=1x128", "a=b:0=2×3X4": "a=b:0=2x3x4", "past=0": "past=0",
		"1x128": "", "ids=": "", "ids=1x": "", "ids=-1x8": "", "ids=1.5": "", "ids=99999999999": "",
	} {
		if shape, ok := ParseShape(text); ok != (want != "") || ok && shape.String() != want {
			t.Errorf("%q: got %v, %v", text, shape, ok)
		}
	}
}
