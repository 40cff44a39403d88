package classify

import (
	"cmp"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// affix is a part of an operator type that names a variant of another type.
type affix struct {
	text  string
	roles trace.Role
}

const dynamic = trace.Quantized | trace.DynamicScale

var (
	// prefixes has each one before any shorter one that it begins with.
	prefixes = []affix{
		{"DynamicQuantize", dynamic}, {"QLinear", trace.Quantized}, {"QOrdered", trace.Quantized}, {"Quantized", trace.Quantized}, {"Q", trace.Quantized},
		{"Fused", 0}, {"Nhwc", 0}, {"Nchwc", 0}, {"Skip", 0}, {"Simplified", 0}, {"Bias", 0}, {"Fast", 0}, {"Quick", 0}, {"Packed", 0},
	}
	suffixes = []affix{
		{"IntegerToFloat", trace.Quantized}, {"Integer16", trace.Quantized}, {"Integer", trace.Quantized}, {"BlockQuantized", trace.Quantized},
		{"NBits", trace.Quantized}, {"Bnb4", trace.Quantized}, {"FpQ4", trace.Quantized}, {"Float8", trace.Quantized},
	}
	// synonyms are the types that do the work of another type, under a name that no affix explains.
	synonyms = map[string]string{
		"Gemm": "MatMul", "GemmFastGelu": "MatMul", "TransposeMatMul": "MatMul", "MatMulActivation": "MatMul",
		"RMSNormalization": "LayerNormalization", "LayerNorm": "LayerNormalization",
	}
)

// familyOf returns an operator type without its quantized, fused or layout variant, and the roles that
// the variant implies. A step that only quantizes or dequantizes is its own family.
func familyOf(opType string) (family string, roles trace.Role) {
	if opType == "DynamicQuantizeLinear" {
		return opType, dynamic
	}
	family = opType
	for i := 0; i < len(prefixes); i++ {
		if rest, ok := strings.CutPrefix(family, prefixes[i].text); ok && startsWord(rest) {
			family, roles, i = rest, roles|prefixes[i].roles, -1
		}
	}
	for _, suffix := range suffixes {
		if rest, ok := strings.CutSuffix(family, suffix.text); ok && rest != "" {
			family, roles = rest, roles|suffix.roles
		}
	}
	if hasWord(family, quantizeWords) {
		roles |= trace.Quantized
	}
	return cmp.Or(synonyms[family], family), roles
}

// startsWord reports whether text begins with a word in camel case, or with the name of a recurrent layer.
// "BiasGelu" has a prefix; "Quantize", "QNN" and "QR" have none.
func startsWord(text string) bool {
	return len(text) > 1 && 'A' <= text[0] && text[0] <= 'Z' && 'a' <= text[1] && text[1] <= 'z' || text == "LSTM" || text == "GRU"
}
