package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
)

// usualPythons returns the names to look for on PATH, in order. On Windows, python3 is often only a
// link to the Microsoft Store.
func usualPythons() []string {
	if runtime.GOOS == "windows" {
		return []string{"python", "py", "python3"}
	}
	return []string{"python3", "python"}
}

// startRuntime starts the first Python that has ONNX Runtime, and returns its first reply. All later
// runs use the same Python.
func (r *recording) startRuntime(ctx context.Context, req request) (*process, reply, error) {
	names := usualPythons()
	if r.Python != "" {
		names = []string{r.Python}
	}
	var unusable, broken error // why the first Python that ran, and the first that did not, cannot be used
	for _, name := range names {
		p, err := start(ctx, name, r.script, r.Environ)
		if err != nil {
			if r.Python != "" || !errors.Is(err, exec.ErrNotFound) {
				broken = cmp.Or(broken, notPython(name, diag.Reason(cmp.Or(errors.Unwrap(err), err))))
			}
			continue
		}
		p.send(req)
		first, err := p.receive(importing)
		f, failed := errors.AsType[*failure](err)
		if !failed || f.stage != importing {
			r.Python = name
			return p, first, err
		}
		if p.close(); f.crashed {
			lines := append([]string{f.message}, p.output.Lines()...)
			broken = cmp.Or(broken, notPython(name, lines[len(lines)-1]))
		} else {
			unusable = cmp.Or(unusable, r.noRuntime(p.cmd.Path, f.message))
		}
	}
	return nil, reply{}, cmp.Or[error](unusable, broken, &diag.Error{
		Cause: "record needs Python, and PATH has no " + strings.Join(names, " or "),
		Cure:  "install Python and then run python -m pip install " + r.provider.pipPackage + ", or give its path with --python",
	})
}

func notPython(name, why string) error {
	return &diag.Error{
		Cause: fmt.Sprintf("%s does not work as Python 3: %s", name, why),
		Cure:  "give --python the path of a Python 3 program that has onnxruntime",
	}
}

func (r *recording) noRuntime(python, why string) error {
	return &diag.Error{
		Cause: fmt.Sprintf("%s cannot import onnxruntime: %s", python, brief(why)),
		Cure:  fmt.Sprintf("run %s -m pip install %s, or choose another Python with --python", python, r.provider.pipPackage),
	}
}
