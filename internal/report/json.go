package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

// JSON writes a result as JSON, with each row's reason as a sentence. Load reads it back.
func JSON(w io.Writer, res *result.Result) error {
	out := *res
	out.Rows, out.Findings, out.Warnings = make([]*result.Row, len(res.Rows)), orEmpty(out.Findings), orEmpty(out.Warnings)
	for i, row := range res.Rows {
		explained := *row
		explained.Why, out.Rows[i] = Why(row), &explained
	}
	return writeJSON(w, &out)
}

// InspectJSON writes an inspection as JSON.
func InspectJSON(w io.Writer, inspection *result.Inspection) error {
	out := *inspection
	out.Rows, out.Warnings = orEmpty(out.Rows), orEmpty(out.Warnings)
	return writeJSON(w, &out)
}

// orEmpty keeps a list from being written as null.
func orEmpty[T any](items []T) []T { return ifElse(items == nil, []T{}, items) }

func writeJSON(w io.Writer, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return fmt.Errorf("writing the JSON report: %w", err)
	}
	_, err = w.Write(append(inertJSON(text), '\n'))
	return err
}

// inertJSON escapes what encoding/json leaves as it is, but a terminal or a workflow log would act
// on. Such characters occur only inside strings, so no value changes.
func inertJSON(text []byte) []byte {
	text = bytes.ReplaceAll(text, []byte("##["), []byte(`#\u0023[`))
	var out []byte
	for {
		at := bytes.IndexFunc(text, func(r rune) bool {
			return r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
		})
		if at < 0 {
			return append(out, text...)
		}
		r, size := utf8.DecodeRune(text[at:])
		out, text = fmt.Appendf(append(out, text[:at]...), `\u%04x`, r), text[at+size:]
	}
}
