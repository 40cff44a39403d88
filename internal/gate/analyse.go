package gate

import (
	"fmt"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/calibrate"
	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/output"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// compare judges the current runs against the baseline. If the two cannot be compared, it returns
// the error's result too, which may offer the command that replaces the baseline.
func (j *job) compare(in input) (output.Outcome, error) {
	policy := j.settings.Policy
	if in.fromHistory {
		return j.judgeByHistory(in.current)
	}
	if in.baseline == nil {
		res := skipped(fmt.Sprintf("There is no baseline at %s yet, so nothing was compared.", result.Code(strings.Join(j.settings.Baseline, ", "))), in.current)
		in.update.offer(res, false)
		return output.Outcome{Result: res}, nil
	}
	res, err := compare.Compare(in.baseline, in.current, policy)
	if err != nil {
		res = errorResult(err)
	}
	res.Notices = append(res.Notices, in.notices...)
	if in.update.wouldHelp(err, in.current, policy) {
		in.update.offer(res, isOutdated(in.baseline, res, policy))
	}
	return output.Outcome{Result: res}, err
}

// skipped returns a result that says why the current runs were compared with nothing.
func skipped(why string, current []*trace.Run) *result.Result {
	res := result.Skip(why)
	inspection := compare.Inspect(current)
	res.Current, res.Warnings = &inspection.Side, inspection.Warnings
	return res
}

func (j *job) inspect(in input) (output.Outcome, error) {
	inspection := compare.Inspect(in.current)
	inspection.Warnings = append(inspection.Warnings, j.loader.takeNotes()...)
	return output.Outcome{Inspection: inspection}, nil
}

func (j *job) calibrate(in input) (output.Outcome, error) {
	calibration, err := calibrate.Calibrate(in.current, calibrate.Options{Policy: j.settings.Policy, FailOnWarn: j.settings.FailOn == "warn"})
	if err != nil {
		return output.Outcome{}, err
	}
	calibration.Warnings = append(calibration.Warnings, j.loader.takeNotes()...)
	return output.Outcome{Calibration: calibration}, nil
}
