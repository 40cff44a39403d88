package record

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/clip"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/record/feed"
	"github.com/optrace-gate/optrace-gate/internal/slice"
)

var (
	// errIndex marks a failed inference that smaller integers may cure.
	errIndex = errors.New("an index is out of range")
	// errFellBack marks a run that did not use the provider.
	errFellBack = errors.New("the model fell back to the CPU")
)

var (
	// runtimeNoise matches the parts of ONNX Runtime's messages that only its developers need: the error's
	// code, and a place in its source with the function's signature.
	runtimeNoise = lazy.Regexp(`\[ONNXRuntimeError\] : \d+ : \w+ : |Load model from .* failed:|\S+\.(cc|cpp|h|cu):\d+ (.*?onnxruntime::\S+\(.*?\)( const)?( \[with .*?\])? |\S*[A-Z:]\S* )?`)
	indexError   = lazy.Regexp(`(?i)\b(index|indices|ids?)\b.*(range|bounds)`)
	tooNew       = lazy.Regexp(`(?i)IR version|opset \d+ is under development`)
	unknownOp    = lazy.Regexp(`No Op registered|not a registered function|Could not find an implementation`)
	externalData = lazy.Regexp(`(?i)external.data|external initializer|file.size`)
)

// brief makes one short line of a message from Python or ONNX Runtime.
func brief(message string) string {
	const head, end = 200, 200
	message = runtimeNoise().ReplaceAllString(strings.Join(strings.Fields(message), " "), "")
	return strings.TrimRight(clip.Middle(message, head, end), ". ")
}

// explain gives a failure of the script its cause and cure. feeds is nil if no inference was tried.
func (r *recording) explain(f *failure, feeds []feed.Feed) error {
	e := &diag.Error{File: r.Model}
	switch {
	case f.crashed:
		e.Cause = fmt.Sprintf("Python ended with %s while ONNX Runtime tried to %s the model", diag.Quote(f.message), f.stage)
		e.Cure = "check that the machine has enough memory for it, or try another version of onnxruntime"
	case f.stage == registering:
		e.File, e.Cause = "", fmt.Sprintf("the provider %s cannot be loaded: %s", r.provider.short, brief(f.message))
		e.Cure = fmt.Sprintf("install versions of onnxruntime and %s that belong together", r.provider.pipPackage)
	case f.stage == loading:
		e.Cause, e.Cure = "ONNX Runtime cannot load the model: "+brief(f.message), r.loadingCure(f.message)
	default:
		tried := slice.Map(feeds, feed.Feed.Shapes)
		e.Cause = fmt.Sprintf("the model fails on generated inputs (%s): %s", clip.List(tried, "; ", 3), brief(f.message))
		e.Cure = "set their sizes with --shape NAME=SIZES or, if it needs real data, profile it with a script of your own"
		if indexError().MatchString(f.message) && slices.ContainsFunc(feeds, feed.Feed.HasIDs) {
			e.Err = errIndex
		}
	}
	return e
}

func (r *recording) loadingCure(message string) string {
	switch {
	case tooNew().MatchString(message):
		return "upgrade onnxruntime, or export the model for an older opset and IR version"
	case unknownOp().MatchString(message):
		return "upgrade onnxruntime or choose another --provider; a model with custom operators needs a script of your own"
	case externalData().MatchString(message):
		return "put the whole file with its weights beside it, and commit both; if they are in Git LFS, run git lfs pull"
	case r.provider.short != cpu:
		return "check --provider-option, and whether the model loads with --provider cpu"
	}
	return "check that it is a whole ONNX model, or export it again"
}

func (r *recording) fellBack(e *diag.Error) error {
	e.File, e.Err = r.Model, errFellBack
	return e
}
