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

// JSON writes a whole result. Load reads it back.
func JSON(w io.Writer, res *result.Result) error {
	whole := *res
	whole.Rows, whole.Findings, whole.Warnings = make([]*result.Row, len(res.Rows)), orEmpty(whole.Findings), orEmpty(whole.Warnings)
	for i, row := range res.Rows {
		worded := *row
		worded.Why, whole.Rows[i] = Why(row), &worded
	}
	return writeJSON(w, &whole)
}

// InspectJSON writes a whole inspection.
func InspectJSON(w io.Writer, inspection *result.Inspection) error {
	whole := *inspection
	whole.Rows, whole.Warnings = orEmpty(whole.Rows), orEmpty(whole.Warnings)
	return writeJSON(w, &whole)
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

// inertJSON escapes, without changing any value, what the encoder leaves that would act in a log
// or a terminal. Such characters can only be inside strings.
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
