package record

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/atomicfile"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/onnxruntime"
)

// A trace's name is the stem of the model's name, and then one of these with the run's number.
const (
	profileName    = "-run-%d.json"
	ownProfileName = "-qnn-run-%d.csv"
)

var traceName = lazy.Regexp(`^(-run-\d+\.json|-qnn-run-\d+\.csv)$`)

// traces is the files of one model in the user's directory. Runs of two builds must never be mixed
// there, and a model must not replace another of the same name, which would then go unmeasured.
type traces struct {
	dir, stem string
	recording string   // tells the model from others of its name, without giving its path away
	earlier   []string // the paths that publish replaces
	finished  []finishedTrace
}

type finishedTrace struct {
	from, to string
	setup    *onnxruntime.Setup // nil if the file stays as it is
}

// openTraces checks that the model's traces can be written to dir.
func openTraces(dir, model string, replace bool) (*traces, error) {
	absolute, err := filepath.Abs(model)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(absolute))
	// The gate would not read a file whose name starts with a dot.
	stem := strings.TrimLeft(strings.TrimSuffix(filepath.Base(model), filepath.Ext(model)), ".")
	t := &traces{dir: dir, stem: stem, recording: fmt.Sprintf("%x", sum[:8])}
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, diag.WriteError(dir, err)
	}
	for _, entry := range entries {
		// Windows and macOS would overwrite a file whose name differs only in letter case.
		rest, ok := strings.CutPrefix(strings.ToLower(entry.Name()), strings.ToLower(stem))
		if !ok || !traceName().MatchString(rest) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		profile := path
		if run, isOwn := strings.CutPrefix(rest, "-qnn"); isOwn {
			profile = filepath.Join(dir, stem+strings.TrimSuffix(run, ".csv")+".json")
		}
		if !replace || recordingOf(profile) != t.recording {
			return nil, &diag.Error{File: path, Cause: "this trace is from another recording, and would be replaced or mixed with the new ones", Cure: "give each recording a directory of its own with --out, or remove the file"}
		}
		t.earlier = append(t.earlier, path)
	}
	if err := atomicfile.Check(filepath.Join(dir, stem+fmt.Sprintf(profileName, 1))); err != nil {
		return nil, diag.WriteError(dir, err)
	}
	return t, nil
}

// add notes a temporary file for publish, with the end of its name.
func (t *traces) add(from, suffix string, setup *onnxruntime.Setup) {
	t.finished = append(t.finished, finishedTrace{from, filepath.Join(t.dir, t.stem+suffix), setup})
}

// publish removes all earlier traces before it writes a new one, so that even a failure leaves no mix.
func (t *traces) publish() error {
	for _, path := range t.earlier {
		if err := os.Remove(path); err != nil {
			return diag.WriteError(path, err)
		}
	}
	for _, f := range t.finished {
		data, err := os.ReadFile(f.from)
		if err == nil && f.setup != nil {
			data, err = withSetup(data, *f.setup)
		}
		if err == nil {
			err = atomicfile.Write(f.to, data)
		}
		if err != nil {
			return diag.WriteError(f.to, err)
		}
	}
	return nil
}
