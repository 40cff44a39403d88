package record

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/onnxruntime"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// keepProfiles checks that a run's profiles can be judged, and that the provider did the work. Then it
// hands them to r.traces. ownProfile is the path of the provider's own profile, or empty.
func (r *recording) keepProfiles(n int, profile, ownProfile string, setup onnxruntime.Setup, notes *[]string) error {
	run, err := r.readProfile(profile, "ONNX Runtime's profile")
	if err != nil {
		return err
	}
	*notes = append(*notes, run.Warnings...)
	operators := run.Operators()
	elsewhere := len(slice.Where(operators, func(row *trace.Row) bool { return row.Provider != r.provider.name() }))
	switch {
	case r.provider.short == cpu || elsewhere == 0:
	case elsewhere == len(operators):
		return r.fellBack(r.provider.tookNoNode())
	default:
		setup.Warnings = []string{fmt.Sprintf("the provider %s left %d of the %d nodes to the CPU or another provider", r.provider.short, elsewhere, len(operators))}
		*notes = append(*notes, setup.Warnings...)
	}
	if ownProfile != "" {
		if _, err := r.readProfile(ownProfile, "QNN's profile"); err != nil {
			return err
		}
		r.traces.add(ownProfile, fmt.Sprintf(ownProfileName, n), nil)
	}
	setup.Recording = r.traces.recording
	r.traces.add(profile, fmt.Sprintf(profileName, n), &setup)
	return nil
}

func (r *recording) readProfile(path, name string) (*trace.Run, error) {
	var runs []*trace.Run
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		runs, err = parse.Read(name, file, parse.Options{})
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, &diag.Error{File: r.Model, Cause: name + " was not written", Cure: "check the free space in " + os.TempDir() + ", and that no --provider-option turns profiling off"}
	case err != nil:
		return nil, err
	}
	return runs[0], nil
}

// setupEvent is a metadata event of the Trace Event Format, which trace viewers ignore.
type setupEvent struct {
	Category string            `json:"cat"`
	Phase    string            `json:"ph"`
	Name     string            `json:"name"`
	PID      int               `json:"pid"`
	TID      int               `json:"tid"`
	Args     onnxruntime.Setup `json:"args"`
}

// withSetup returns a profile that has the set-up as its first event, on its second line.
func withSetup(profile []byte, setup onnxruntime.Setup) ([]byte, error) {
	event, err := json.Marshal(setupEvent{Category: "optrace-gate", Phase: "M", Name: onnxruntime.SetupEvent, Args: setup}, json.Deterministic(true))
	_, events, _ := bytes.Cut(profile, []byte("["))
	return slices.Concat([]byte("[\n"), event, []byte(","), events), err
}

// recordingOf returns the Recording of a profile that withSetup made, and "" for any other file.
func recordingOf(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	var event setupEvent
	lines := bufio.NewScanner(file)
	lines.Scan() // the opening bracket
	if lines.Scan() {
		_ = json.Unmarshal(bytes.TrimSuffix(lines.Bytes(), []byte(",")), &event)
	}
	return event.Args.Recording
}
