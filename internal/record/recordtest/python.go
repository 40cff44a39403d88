// Package recordtest finds a real ONNX Runtime for tests.
package recordtest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
)

// Python returns the path of a Python that has onnxruntime: the one that the variable PYTHON names, or
// else python3. It returns "" if that one has none, and then also an error if OPTRACE_REQUIRE_ONNXRUNTIME is set.
var Python = sync.OnceValues(func() (string, error) {
	name := cmp.Or(os.Getenv("PYTHON"), "python3")
	path, err := exec.Command(name, "-c", "import onnxruntime, sys; print(sys.executable)").Output()
	switch {
	case err == nil:
		return strings.TrimSpace(string(path)), nil
	case os.Getenv("OPTRACE_REQUIRE_ONNXRUNTIME") != "":
		return "", fmt.Errorf("%s cannot import onnxruntime: %w", name, err)
	}
	return "", nil
})
