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
	return file.Runs, nil
}

type version int

type decoder struct {
	path  string
	meter meter
	json  *jsontext.Decoder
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
	var stored storedRun
	if err := json.UnmarshalDecode(dec, &stored); err != nil {
		return err
	}
	*run = stored.run(d.path)
	if fault := stored.fault(); fault != "" {
		return d.damaged("a run has " + fault)
	}
	if err := validate.Run(run); err != nil {
		return d.damaged(diag.AsError(err).Cause)
	}
	restoreRoles(run)
	return d.meter.charge(len(run.Dropped)+len(run.Kept), len(run.Facts)+len(run.Warnings))
}

func (d *decoder) row(dec *jsontext.Decoder, row *trace.Row) error {
	var stored storedRow
	if err := json.UnmarshalDecode(dec, &stored); err != nil {
		return err
	}
	*row = stored.row()
	if fault := stored.fault(shownMean(row)); fault != "" {
		return d.damaged(fmt.Sprintf("the row %s has %s", diag.Quote(row.Name), fault))
	}
	return d.meter.charge(len(row.Value.Samples)+len(row.Cycles.Samples)+len(row.Starts), len(row.Attrs))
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
			return d.damaged("it has the unknown member " + member)
		}
		return d.damaged(member + " has a value of the wrong kind")
	}
	return d.damaged(err.Error())
}

// damaged returns an error about the line that was just read.
func (d *decoder) damaged(cause string) error { return d.damagedBefore(d.json.UnreadBuffer(), cause) }

func (d *decoder) damagedBefore(unread []byte, cause string) error {
	return &diag.Error{
		File:  d.path,
		Line:  1 + d.meter.lines - bytes.Count(unread, []byte("\n")),
		Cause: "the baseline is damaged: " + cause,
		Cure:  "restore it from version control, or save it again with optrace-gate baseline",
	}
}
