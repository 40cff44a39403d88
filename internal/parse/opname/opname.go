// Package opname removes compilers' counters from operator names. A counter runs through the whole
// graph, so any edit to the model shifts it, and the names of two builds would no longer match.
//
// The same names appear in the files of several families, which is why this package is shared.
package opname

import (
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
)

var (
	vaipCounter  = lazy.Regexp(`_vaip_\d+(?:_\d+)?`)
	tokenCounter = lazy.Regexp(`_token_\d+(?:_\d+)?`)
)

// TrimTokenCounter removes the "_token_N" that ONNX Runtime's graph optimizers add, and the "_M"
// that its QNN provider puts after it.
func TrimTokenCounter(name string) string {
	if at := strings.Index(name, "_token_"); at >= 0 {
		return name[:at] + tokenCounter().ReplaceAllLiteralString(name[at:], "")
	}
	return name
}

// EndsInToken reports whether a name ends in what TrimTokenCounter removes, and whether that includes the "_M".
func EndsInToken(name string) (ends, counted bool) {
	at := strings.LastIndex(name, "_token_")
	if at < 0 || tokenCounter().FindString(name[at:]) != name[at:] {
		return false, false
	}
	return true, strings.Contains(name[at+len("_token_"):], "_")
}

// TrimVAIPCounter removes the "_vaip_N" with which AMD's compiler numbers its tensors.
func TrimVAIPCounter(name string) string { return vaipCounter().ReplaceAllLiteralString(name, "") }
