package qnn

import (
	"maps"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/jsonscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

// One call of `winml perf` leaves up to three accounts of its run: the main report NAME.json, NAME_op_trace.json,
// and the provider's CSV from which both were made. The detail level adds QNN's own files, named after the CSV.
// Names do not show which file is best, since older main reports hold no op trace.

const opTraceSuffix = "_op_trace.json"

var (
	// winmlArtifact matches the CSV and the files named after it, and captures the CSV's stem and the rest.
	winmlArtifact = lazy.Regexp(`^(profiling_output(?:_[0-9a-f]{32})?)(\.csv|_qnn\.log|_schematic\.bin|_qhas_output.*)$`)
	// fixedQHASName matches QNN's files in the versions that did not name them after the CSV.
	fixedQHASName = lazy.Regexp(`^qhas_output.*\.json$`)
)

// winmlCall is the best report of one call.
type winmlCall struct {
	report string
	stem   string // of the CSV that it names; may be empty
}

// findWinMLRepeats maps each file of a call but one to that one. It is the report, which knows the warmup. If reports
// were overwritten, so that there are more CSVs than they account for, it is the CSV.
func findWinMLRepeats(names []string, open source.Opener) map[string]string {
	artifacts, csvs := map[string][]string{}, map[string]string{} // by stem
	for _, name := range names {
		if m := winmlArtifact().FindStringSubmatch(source.UnpackedName(name)); m != nil {
			if artifacts[m[1]] = append(artifacts[m[1]], name); m[2] == ".csv" {
				csvs[m[1]] = name
			}
		} else if fixedQHASName().MatchString(source.UnpackedName(name)) {
			artifacts["profiling_output"] = append(artifacts["profiling_output"], name)
		}
	}
	if len(artifacts) == 0 && !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, opTraceSuffix) }) {
		return nil
	}
	better := map[string]string{}
	calls := findWinMLCalls(names, open, better)
	if len(calls) == 0 {
		return better
	}
	unclaimed := slice.Where(slices.Sorted(maps.Keys(csvs)), func(stem string) bool {
		return !slices.ContainsFunc(calls, func(c winmlCall) bool { return c.stem == stem })
	})
	for i := range calls { // a report that names no CSV accounts for any one
		if calls[i].stem == "" && len(unclaimed) > 0 {
			calls[i].stem, unclaimed = unclaimed[0], unclaimed[1:]
		}
	}
	best := maps.Clone(csvs)
	for _, call := range calls {
		if csv := csvs[call.stem]; csv != "" && len(unclaimed) > 0 {
			better[call.report] = csv
		} else {
			best[call.stem] = call.report
		}
	}
	for stem, files := range artifacts {
		for _, name := range files {
			if best[stem] != "" && best[stem] != name {
				better[name] = best[stem]
			}
		}
	}
	return better
}

// findWinMLCalls returns the reports that hold an op trace, one for each call, and adds the others to better. A
// report that is broken, or tells of a failure, is in neither, so reading it will give its error.
func findWinMLCalls(names []string, open source.Opener, better map[string]string) (calls []winmlCall) {
	traced, untraced := map[string]winmlCall{}, map[string]string{} // by unpacked name
	for _, name := range names {
		if key := source.UnpackedName(name); strings.HasSuffix(key, ".json") {
			open(name, func(in *source.Input) {
				var file winmlFile
				if !sniffWinML(in) || jsonscan.Decode(in, &file) != nil {
					return
				}
				if t := file.opTrace(); t.isAbsent() {
					untraced[key] = name
				} else if t.checkUsable(in) == nil {
					traced[key] = winmlCall{name, t.csvStem()}
				}
			})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(traced)) {
		call := traced[key]
		if stem, isOpTrace := strings.CutSuffix(key, opTraceSuffix); isOpTrace {
			if main, found := traced[stem+".json"]; found && main.stem == call.stem {
				better[call.report] = main.report // which has the host's times too
				continue
			}
			if main := untraced[stem+".json"]; main != "" {
				better[main] = call.report
			}
		}
		calls = append(calls, call)
	}
	return calls
}

// csvStem returns the name of the CSV that the trace was made from, without its directory and extension.
func (t *winmlTrace) csvStem() string {
	path, _ := t.Artifacts["csv"].(string)
	return strings.TrimSuffix(path[strings.LastIndexAny(path, `/\`)+1:], ".csv")
}
