package baseline

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/classify"
	"github.com/optrace-gate/optrace-gate/internal/trace"
	"github.com/optrace-gate/optrace-gate/internal/validate"
)

// Is reports whether a file's first bytes are those of a baseline, of any version and however
// it was indented.
func Is(head []byte) bool {
	const space = " \t\r\n"
	before, _, found := bytes.Cut(head, []byte(`"`+signature+`"`))
	before, isValue := bytes.CutSuffix(bytes.TrimRight(before, space), []byte(":"))
	return found && isValue && bytes.HasSuffix(bytes.TrimRight(before, space), []byte(`"format"`))
}

// Decode reads the runs of a baseline, oldest first. The path names it in errors, which are
// *diag.Error, and becomes the runs' Source.
func Decode(path string, r io.Reader) ([]*trace.Run, error) {
	d := &decoder{path: path, meter: meter{r: r}}
	d.json = jsontext.NewDecoder(&d.meter)
	var file struct {
		Format  string       `json:"format"`
		Version version      `json:"schema_version"`
		Runs    []*trace.Run `json:"runs"`
	}
	// Each row is checked and converted as it is read, so that a fault has its line and the
	// limits hold before the memory is spent.
	steps := json.JoinUnmarshalers(json.UnmarshalFromFunc(d.version), json.UnmarshalFromFunc(d.run), json.UnmarshalFromFunc(d.row))
	if err := json.UnmarshalDecode(d.json, &file, json.WithUnmarshalers(steps), json.RejectUnknownMembers(true)); err != nil {
		damage := d.explain(err)
		if file.Version == 0 {
			return nil, cmp.Or(d.newerAtEnd(), damage)
		}
		return nil, damage
	}
	if _, err := d.json.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, d.damaged("more follows its end")
	}
	if file.Format != signature || file.Version == 0 || len(file.Runs) == 0 || slices.Contains(file.Runs, nil) {
		return nil, d.damaged("it lacks its format, its version or its runs")
	}
	if err := d.checkMembers(file.Version); err != nil {
		return nil, err
	}
	for _, run := range file.Runs {
		if file.Version == 1 {
			migrateRun(run)
		}
		for _, part := range run.Parts() {
			classify.Run(part)
		}
	}
	return file.Runs, nil
}

type version int

type decoder struct {
	path  string
	meter meter
	json  *jsontext.Decoder
	depth int // how many runs are being read: 2 inside a case
	// firstUse has, for each version, the line of the first member that only this version has, or 0.
	firstUse [Version + 1]int
}

func (d *decoder) noteUse(v version, used bool) {
	if used && d.firstUse[v] == 0 {
		d.firstUse[v] = d.lineBefore(d.json.UnreadBuffer())
	}
}

// checkMembers refuses a file that has members of another version than the one it says.
func (d *decoder) checkMembers(stated version) error {
	for v, line := range d.firstUse {
		if line > 0 && version(v) != stated {
			return d.damagedAt(line, fmt.Sprintf("it says version %d, but has a member of version %d", stated, v))
		}
	}
	return nil
}

func (d *decoder) version(dec *jsontext.Decoder, v *version) error {
	if err := json.UnmarshalDecode(dec, (*int)(v)); err != nil {
		return err
	}
	switch {
	case *v > Version:
		return d.newer(*v)
	case *v < 1:
		return d.damaged("its version is not a whole number from 1")
	}
	return nil
}

func (d *decoder) newer(v version) error {
	return &diag.Error{
		File:  d.path,
		Cause: fmt.Sprintf("the baseline has format version %d, which is newer than the version %d that this optrace-gate reads", v, Version),
		Cure:  "upgrade optrace-gate, or save the baseline again with this one",
	}
}

// newerAtEnd looks for the version at the end of the file, where a tool that sorts members puts it.
// What looked like damage may be a newer format.
func (d *decoder) newerAtEnd() error {
	const enough = 128
	rest := io.MultiReader(bytes.NewReader(d.json.UnreadBuffer()), io.LimitReader(d.meter.r, maxWeight))
	var end []byte
	for chunk, err := make([]byte, 64<<10), error(nil); err == nil; {
		var n int
		n, err = rest.Read(chunk)
		end = append(end[max(0, len(end)-enough):], chunk[max(0, n-enough):n]...)
	}
	_, value, _ := bytes.Cut(end, []byte(`"schema_version"`))
	if v, _ := strconv.Atoi(string(bytes.Trim(value, ":} \t\r\n"))); v > Version {
		return d.newer(version(v))
	}
	return nil
}

func (d *decoder) run(dec *jsontext.Decoder, run *trace.Run) error {
	if d.depth++; d.depth > 2 {
		return d.damaged("a case has cases of its own")
	}
	var stored storedRun
	if err := json.UnmarshalDecode(dec, &stored); err != nil {
		return err
	}
	d.depth--
	d.noteUse(2, stored.Version2 != nil)
	if fault := stored.fault(); fault != "" {
		return d.damaged("a run has " + fault)
	}
	*run = stored.run(d.path)
	if len(run.Cases) == 0 { // each case was checked as it was read
		if err := validate.Run(run); err != nil {
			return d.damaged(diag.AsError(err).Cause)
		}
	}
	return d.meter.charge(len(run.Dropped)+len(run.Kept), len(run.Facts)+len(run.Warnings)+len(run.Inputs))
}

func (d *decoder) row(dec *jsontext.Decoder, row *trace.Row) error {
	var stored storedRow
	if err := json.UnmarshalDecode(dec, &stored); err != nil {
		return err
	}
	d.noteUse(1, stored.Version1 != nil)
	d.noteUse(2, stored.usesVersion2())
	if fault := convertRow(&stored, row); fault != "" {
		return d.damaged(fmt.Sprintf("the row %s has %s", diag.Quote(stored.Name), fault))
	}
	return d.meter.charge(len(row.Value.Samples)+len(row.Cycles.Samples)+len(row.Starts)+len(row.Excluded)+barNumbers(row), len(row.Attrs))
}

// convertRow fills in the row, and returns what is wrong with it, if anything.
func convertRow(stored *storedRow, row *trace.Row) (fault string) {
	if fault = stored.fault(); fault != "" {
		return fault
	}
	if *row = stored.row(); stored.Version1 != nil {
		fault = stored.Version1.migrate(row)
	}
	return cmp.Or(fault, rowFault(row, stored.Mean))
}

// numbers is an array that must hold only numbers. Many tools write null for NaN, and a plain []float64
// would read that as 0.
type numbers []float64

var errNotNumbers = errors.New("not an array of numbers")

func (n *numbers) UnmarshalJSON(array []byte) error {
	items, ok := bytes.CutPrefix(array, []byte("["))
	if !ok {
		return errNotNumbers
	}
	items = bytes.TrimSuffix(items, []byte("]"))
	*n = make(numbers, 0, bytes.Count(items, []byte(","))+1)
	for item := range bytes.SplitSeq(items, []byte(",")) {
		v, err := strconv.ParseFloat(string(bytes.TrimSpace(item)), 64)
		if err != nil || math.Abs(v) > trace.MaxValue {
			return errNotNumbers
		}
		*n = append(*n, v)
	}
	return nil
}

// explain puts the JSON library's error into the user's terms.
func (d *decoder) explain(err error) error {
	if ours, ok := errors.AsType[*diag.Error](err); ok {
		ours.File = d.path
		return ours
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		unread := d.json.UnreadBuffer()
		rest := unread[min(max(syntax.ByteOffset-d.json.InputOffset(), 0), int64(len(unread))):]
		switch {
		case errors.Is(err, io.ErrUnexpectedEOF):
			return d.damagedBefore(nil, "it is cut short")
		case bytes.HasPrefix(rest, []byte("<")):
			return d.damagedBefore(rest, "it has an unresolved merge conflict")
		}
		return d.damagedBefore(rest, "it is not valid JSON at "+diag.Quote(rest))
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		member := diag.Quote(semantic.JSONPointer.LastToken())
		if errors.Is(err, json.ErrUnknownName) {
			// A member may be added without a new version.
			unknown := diag.AsError(d.damaged("it has the unknown member " + member))
			unknown.Cure = "upgrade optrace-gate if a newer one saved it; otherwise " + unknown.Cure
			return unknown
		}
		return d.damaged(member + " has a value of the wrong kind")
	}
	return d.damaged(err.Error())
}

// damaged returns an error about the line that was just read.
func (d *decoder) damaged(cause string) error { return d.damagedBefore(d.json.UnreadBuffer(), cause) }

func (d *decoder) damagedBefore(unread []byte, cause string) error {
	return d.damagedAt(d.lineBefore(unread), cause)
}

func (d *decoder) lineBefore(unread []byte) int {
	return 1 + d.meter.lines - bytes.Count(unread, []byte("\n"))
}

func (d *decoder) damagedAt(line int, cause string) error {
	return &diag.Error{
		File:  d.path,
		Line:  line,
		Cause: "the baseline is damaged: " + cause,
		Cure:  "restore it from version control, or save it again with optrace-gate baseline",
	}
}
