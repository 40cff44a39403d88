package classify

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
)

var (
	quantizeWords   = []string{"quantiz", "dequantiz", "requantiz", "dynamicquantiz"}
	conversionWords = append([]string{"transpose", "permute", "cast", "convert", "reformat", "reorder", "memcpy"}, quantizeWords...)
	// computeMarks matches the words of conversion in operators that compute: "quantized::linear", "TRANSPOSE_CONV".
	computeMarks = lazy.Regexp(`(?:^|[^a-z])quantized|conv_transpose|transpose_?conv`)

	// layerJoiner matches what TensorRT puts between the layers of a fusion: "A + B", "A || B", "PWN(A, B)".
	layerJoiner = lazy.Regexp(` \+ | \|\| |, `)
	// generatedSteps captures the steps in the name of a kernel that TensorRT has generated: "__myl_CastMulAdd_myl0_3".
	generatedSteps  = lazy.Regexp(`^__myl_([A-Za-z]+)`)
	conversionSteps = lazy.Regexp(`^(?:Cast?|Tran?|Resh?|Move?)+$`)
)

// isConversion reports whether an operator of this type or name only converts data. A fusion does so only
// if all its layers do: "w + QuantizeLinear_7 + Conv_9" is a convolution.
func isConversion(name string) bool {
	switch {
	case isReformat(name):
		return true
	case strings.Contains(name, "ForeignNode["): // a compiled region, named by its first and last layer alone
		return false
	case strings.HasPrefix(name, "__myl_"):
		steps := generatedSteps().FindStringSubmatch(name)
		return steps != nil && conversionSteps().MatchString(steps[1])
	case strings.Contains(name, " + ") || strings.Contains(name, " || ") || strings.HasPrefix(name, "PWN("):
		return !slices.ContainsFunc(layerJoiner().Split(name, -1), func(layer string) bool { return !converts(layer) })
	}
	return converts(name)
}

// converts is isConversion for a single layer.
func converts(name string) bool {
	return hasWord(name, conversionWords) && hasWord(computeMarks().ReplaceAllString(lastStep(name), " "), conversionWords)
}

// isReformat reports whether a name is that of a copy that TensorRT has put beside a layer. The name
// includes that of the layer, which may be a fusion.
func isReformat(name string) bool {
	return strings.HasPrefix(name, "Reformatting CopyNode") || strings.Contains(name, "put reformatter ")
}

// hasWord looks for one of the starts at the start of a word in the last step of a path. So
// "/attn/Transpose_1" is a conversion, and neither "ConvTranspose" nor "/cast_block/MatMul" is.
func hasWord(name string, starts []string) bool {
	for word := range strings.FieldsFuncSeq(lastStep(name), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(word, start) }) {
			return true
		}
	}
	return false
}

// lastStep returns the last step of a path, in lower case.
func lastStep(name string) string { return strings.ToLower(name[strings.LastIndexByte(name, '/')+1:]) }
