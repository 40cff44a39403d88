package parse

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
)

const unclosedWarning = "the file lacks its last bracket, so it may have been cut short"

// decodeJSON reads the whole file into v, by its `json` tags, ignoring unknown members.
// A bare word such as NaN arrives as a string: an error in a number's field, and harmless in one
// that v lacks. A missing last bracket gives a warning, and a file cut deeper an error.
func (in *input) decodeJSON(v any) error {
	in.limitWhole()
	text, _ := io.ReadAll(in.reader)
	if in.err != nil {
		return in.err
	}
	r := &repairer{stream: stream{in: in, ended: true}}
	r.repair(text, math.MaxInt)
	switch {
	case r.values > maxValues:
		return in.fail(0, fmt.Sprintf("the file has more than this format's limit of %d JSON values", maxValues), recordLess)
	case !r.ok():
		return r.err()
	case r.unclosed:
		in.warn(unclosedWarning)
	}
	err := json.Unmarshal(r.out, v, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), json.MatchCaseInsensitiveNames(true))
	if err == nil {
		return nil
	}
	if own, ok := errors.AsType[*diag.Error](err); ok {
		return own
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return r.misfit(wrong)
	}
	return in.fail(0, "the JSON cannot be read: "+diag.Quote(err.Error()), recordAgain)
}

// repairer rewrites a text as strict JSON.
type repairer struct {
	stream
	out      []byte
	scratch  []byte
	values   int
	unclosed bool
	// found is where in the text the last value began whose copy begins by out[find].
	find, found int
}

func (r *repairer) repair(text []byte, find int) {
	r.reset(text)
	r.step(func() {
		r.out, r.values, r.unclosed, r.find = r.out[:0], 0, false, find
		if r.copyValue(); r.peek() != 0 || r.at < len(text) {
			r.expected("the end of the file")
		}
	})
}

func (r *repairer) copyValue() {
	b := r.peek()
	if b == '{' || b == 'n' {
		r.values += 3 // either may become a whole struct
	}
	if r.values++; r.values > maxValues {
		r.expected("less")
	}
	if len(r.out) <= r.find {
		r.found = r.at
	}
	if b == '{' || b == '[' {
		r.copyItems(b)
	} else if value := r.value(); b != '"' && jsontext.Value(value).IsValid() {
		r.out = append(r.out, value...)
	} else {
		r.copyString(unquoted(value))
	}
}

func (r *repairer) copyItems(bracket byte) {
	r.out = append(r.out, bracket)
	r.open(bracket)
	for n := 0; r.ok(); n++ {
		if !r.next() {
			if r.fault.short && r.depth == 1 {
				r.fault, r.unclosed = fault{}, true
			}
			break
		}
		if n > 0 {
			r.out = append(r.out, ',')
		}
		if bracket == '{' {
			r.copyString(r.key())
			r.out = append(r.out, ':')
		}
		r.copyValue()
	}
	r.out = append(r.out, bracket+2)
}

func (r *repairer) copyString(text []byte) {
	r.scratch = appendUnescaped(r.scratch[:0], text)
	r.out, _ = jsontext.AppendQuote(r.out, r.scratch) // it replaces what is not UTF-8, and says so
}

// misfit explains a value that does not suit its field, at its place in the original text.
func (r *repairer) misfit(wrong *json.SemanticError) error {
	r.repair(r.text, int(wrong.ByteOffset))
	r.position = position{at: r.found}
	found, _, _ := bytes.Cut(r.value(), []byte("\n"))
	cause := fmt.Sprintf("%s is %s, which is not %s", diag.Quote(string(wrong.JSONPointer)), diag.Quote(unquoted(bytes.TrimSpace(found))), wanted(wrong.GoType))
	return r.failAt(r.found, cause, checkFile)
}

// wanted says in words what a field of the type holds.
func wanted(t reflect.Type) string {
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
