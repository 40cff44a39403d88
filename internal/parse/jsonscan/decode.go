package jsonscan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
)

// UnclosedWarning is the warning about a file that is readable but lacks its end.
const UnclosedWarning = "the file's last bracket is missing, so it may have been cut short"

// Decode reads the whole file into v by its `json` tags, and ignores unknown members. A bare word such as
// NaN is decoded as a string, so it is an error only if v has a numeric field for it. A file that lacks
// only its last bracket gives a warning; one that lacks more gives an error.
func Decode(in *source.Input, v any) error {
	in.LimitToSummarySize()
	text, _ := io.ReadAll(in.Reader)
	if in.Err != nil {
		return in.Err
	}
	r := &repairer{Stream: Stream{In: in, atEOF: true}}
	r.repair(text, math.MaxInt)
	switch {
	case r.values > source.MaxJSONValues:
		return in.Fail(0, fmt.Sprintf("the file has more than this format's limit of %d JSON values", source.MaxJSONValues), source.RecordLess)
	case !r.OK():
		return r.Err()
	case r.unclosed:
		in.Warn(UnclosedWarning)
	}
	err := json.Unmarshal(r.out, v, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), json.MatchCaseInsensitiveNames(true))
	if err == nil {
		return nil
	}
	if own, ok := errors.AsType[*diag.Error](err); ok {
		return own
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return r.explainMismatch(wrong)
	}
	return in.Fail(0, "the JSON cannot be read: "+diag.Quote(err.Error()), source.RecordAgain)
}

// repairer rewrites a text as strict JSON.
type repairer struct {
	Stream
	out      []byte
	scratch  []byte
	values   int
	unclosed bool
	// To locate an error, find is set to an offset in out. found is then the offset in the original text
	// of the last value whose copy starts at or before find.
	find, found int
}

func (r *repairer) repair(text []byte, find int) {
	r.Reset(text)
	r.Step(func() {
		r.out, r.values, r.unclosed, r.find = r.out[:0], 0, false, find
		if r.copyValue(); r.Peek() != 0 || r.at < len(text) {
			r.MarkExpected("the end of the file")
		}
	})
}

func (r *repairer) copyValue() {
	b := r.Peek()
	if b == '{' || b == 'n' {
		r.values += 3 // an object or a null may be decoded into a whole struct
	}
	if r.values++; r.values > source.MaxJSONValues {
		r.MarkExpected("less")
	}
	if len(r.out) <= r.find {
		r.found = r.at
	}
	if b == '{' || b == '[' {
		r.copyItems(b)
	} else if value := r.Value(); b != '"' && jsontext.Value(value).IsValid() {
		r.out = append(r.out, value...)
	} else {
		r.copyString(Unquote(value))
	}
}

func (r *repairer) copyItems(bracket byte) {
	r.out = append(r.out, bracket)
	r.Open(bracket)
	for n := 0; r.OK(); n++ {
		if !r.Next() {
			if r.fault.short && r.depth == 1 {
				r.fault, r.unclosed = fault{}, true
			}
			break
		}
		if n > 0 {
			r.out = append(r.out, ',')
		}
		if bracket == '{' {
			r.copyString(r.Key())
			r.out = append(r.out, ':')
		}
		r.copyValue()
	}
	r.out = append(r.out, bracket+2)
}

func (r *repairer) copyString(text []byte) {
	r.scratch = AppendUnescaped(r.scratch[:0], text)
	r.out, _ = jsontext.AppendQuote(r.out, r.scratch) // the error only reports that stray bytes became U+FFFD
}

// explainMismatch returns the error for a value of the wrong type, at its place in the original text.
func (r *repairer) explainMismatch(wrong *json.SemanticError) error {
	r.repair(r.text, int(wrong.ByteOffset))
	r.position = position{at: r.found}
	found := textscan.FirstLine(r.Value())
	cause := fmt.Sprintf("%s is %s, which is not %s", diag.Quote(string(wrong.JSONPointer)), diag.Quote(Unquote(bytes.TrimSpace(found))), describeType(wrong.GoType))
	return r.failAt(r.found, cause, source.CheckFile)
}

// describeType says in words what a field of the type holds.
func describeType(t reflect.Type) string {
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t != nil {
		switch zero := reflect.Zero(t); {
		case zero.CanFloat():
			return "a finite number"
		case zero.CanInt() || zero.CanUint():
			return "a whole number in range"
		case t.Kind() == reflect.String:
			return "a string"
		case t.Kind() == reflect.Slice:
			return "a list"
		}
	}
	return "what this format has there"
}
