package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// The limits on a saved report, which allow about 100,000 rows. A limit on bytes alone would not
// bound the memory: the three bytes "{}," decode to a row of several hundred bytes.
const (
	maxBytes   = 128 << 20
	maxObjects = 500_000
	maxValues  = 5_000_000
)

const cureForBadReport = "give a file that optrace-gate wrote with --json"

// Load reads a saved JSON report, which may come from a stranger's pull request. It validates the
// report, so that every renderer can show it. The name is for error messages.
func Load(name string, r io.Reader) (*result.Result, error) {
	res, err := load(r)
	if err != nil {
		err.File = name
		return nil, err
	}
	return res, nil
}

func load(r io.Reader) (*result.Result, *diag.Error) {
	// A PowerShell redirect saves UTF-16 with a byte order mark.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxBytes+1))
	if err != nil {
		return nil, &diag.Error{Cause: "cannot read the report: " + err.Error(), Cure: cureForBadReport, Err: err}
	}
	if len(text) > maxBytes || bytes.Count(text, []byte("{")) > maxObjects || bytes.Count(text, []byte(",")) > maxValues {
		return nil, &diag.Error{Cause: "the report is too large: the limit is 128 MiB, or about 100,000 rows", Cure: cureForBadReport}
	}
	// The version is read first, since another version's fields may have other types.
	var head struct {
		SchemaVersion int    `json:"schema_version"`
		Verdict       string `json:"verdict"`
	}
	if err := json.Unmarshal(text, &head); err != nil {
		return nil, jsonError(text, err)
	}
	switch {
	case head.SchemaVersion > result.SchemaVersion:
		cause := fmt.Sprintf("the report has schema version %d, and this optrace-gate reads version %d", head.SchemaVersion, result.SchemaVersion)
		return nil, &diag.Error{Cause: cause, Cure: "use the optrace-gate that wrote it, or a newer one"}
	case head.SchemaVersion != result.SchemaVersion || head.Verdict == "":
		return nil, &diag.Error{Cause: "this is not the report of a comparison: it lacks a schema_version or a verdict", Cure: cureForBadReport}
	}
	res := new(result.Result)
	if err := json.Unmarshal(text, res); err != nil {
		return nil, jsonError(text, err)
	}
	if err := validate(res); err != nil {
		return nil, &diag.Error{Cause: err.Error(), Cure: cureForBadReport}
	}
	return res, nil
}

// jsonError describes an error from encoding/json, with its line.
func jsonError(text []byte, err error) *diag.Error {
	var offset int64
	cause := "the report is not JSON"
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset, cause = syntax.Offset, cause+": "+syntax.Error()
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, cause = mismatch.Offset, "this is not the report of a comparison: "+ifElse(mismatch.Field == "", "it is not a JSON object", diag.Quote(mismatch.Field)+" has the wrong type of value")
	}
	before := text[:min(int(offset), len(text))]
	return &diag.Error{Line: 1 + bytes.Count(before, []byte("\n")), Cause: cause, Cure: cureForBadReport, Err: err}
}

func validate(res *result.Result) error {
	if err := oneOf("verdict", res.Verdict, result.Passed, result.Warned, result.Failed, result.Unjudged); err != nil {
		return err
	}
	if (res.Verdict == result.Unjudged) != (res.Error != nil) {
		return errors.New(`the report must have an "error" field if its verdict is "error", and must not otherwise`)
	}
	verdicts, err := caseVerdicts(res)
	if err != nil {
		return err
	}
	// within checks that a row or a finding has a known case, whose verdict allows its level.
	within := func(name string, level result.Level) error {
		verdict, known := verdicts[name]
		switch {
		case !known:
			return fmt.Errorf("unknown case %s", diag.Quote(name))
		case isMilder(verdict, level):
			return errors.New("the verdict is milder than its level")
		}
		return nil
	}
	ids := map[string]bool{"": true}
	for i, row := range res.Rows {
		if err := validateRow(row); err != nil {
			return fmt.Errorf("row %d: %w", i+1, err)
		}
		ids[row.ID] = true
	}
	for i, row := range res.Rows {
		err := within(row.Case, row.Level)
		switch {
		case row.Case == "" && len(res.Cases) > 0:
			err = errors.New("it has no case")
		case !ids[row.ExplainedBy]:
			err = fmt.Errorf("it is explained by the unknown row %s", diag.Quote(row.ExplainedBy))
		}
		if err != nil {
			return fmt.Errorf("row %d: %w", i+1, err)
		}
	}
	// A finding's kind is not checked: a later release may add kinds within this schema.
	for i, finding := range res.Findings {
		if err := cmp.Or(oneOf("level", finding.Level, result.Fail, result.Warn, result.Note), within(finding.Case, finding.Level)); err != nil {
			return fmt.Errorf("finding %d: %w", i+1, err)
		}
	}
	return nil
}

// caseVerdicts validates the cases, and returns the verdict of each by its name. The empty name has
// the result's own.
func caseVerdicts(res *result.Result) (map[string]result.Verdict, error) {
	if len(res.Cases) > 0 && (res.Error != nil || res.Skipped != "") {
		return nil, errors.New("the report has cases, although nothing was compared")
	}
	verdicts := map[string]result.Verdict{"": res.Verdict}
	previous := res.Verdict
	for i, c := range res.Cases {
		var err error
		switch {
		case c == nil:
			err = errors.New("it is null")
		case verdicts[c.Name] != "":
			err = errors.New("it has no name of its own")
		case isMilder(previous, result.Level(c.Verdict)):
			err = errors.New("its verdict is worse than that of the report or of an earlier case")
		default:
			err = oneOf("verdict", c.Verdict, result.Passed, result.Warned, result.Failed)
		}
		if err != nil {
			return nil, fmt.Errorf("case %d: %w", i+1, err)
		}
		verdicts[c.Name], previous = c.Verdict, c.Verdict
	}
	return verdicts, nil
}

func isMilder(verdict result.Verdict, level result.Level) bool {
	return verdict == result.Passed && level.Counts() || verdict == result.Warned && level == result.Fail
}

func validateRow(row *result.Row) error {
	if row == nil {
		return errors.New("it is null")
	}
	return cmp.Or(
		oneOf("kind", row.Kind, trace.Scopes...),
		oneOf("status", row.Status, result.OK, result.Regressed, result.Improved, result.Unsure, result.Added, result.Removed, result.Ignored),
		oneOf("spread", row.Spread, "", result.Steady, result.Noisier, result.Steadier),
		oneOf("level", row.Level, "", result.Fail, result.Warn, result.Note),
		oneOf("direction", row.Better, trace.Lower, trace.Higher, trace.Neither),
	)
}

func oneOf[T ~string](field string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("unknown %s %s", field, diag.Quote(string(value)))
}
