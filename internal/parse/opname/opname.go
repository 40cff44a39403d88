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

// TrimVAIPCounter removes the "_vaip_N" with which AMD's compiler numbers its tensors.
func TrimVAIPCounter(name string) string { return vaipCounter().ReplaceAllLiteralString(name, "") }
