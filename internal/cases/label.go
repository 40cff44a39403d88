package cases

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A label is what the user's files call a model or session: "resnet" for resnet-3.json.gz, for
// resnet_2026-12-26_09-29-10.json and for resnet/round-2/profile.json.

var (
	extensions = lazy.Regexp(`(?i)(\.(gz|zst|jsonl?|csv|tsv|txt|log|pt|trace))+$`)
	// timeOrHash matches what differs between any two runs: a date with its time, or a long number or hash.
	timeOrHash = lazy.Regexp(`[-_. ]*(\d{4}-\d\d-\d\d([-_T :.]\d+)*Z?|\d{8,})|(^|[-_. ]+)[a-f]*\d[0-9a-f]{6,}\b`)
	// counter matches a run's number at either end of a name.
	counter = lazy.Regexp(`(?i)^((run|round|rep|try|retry|rerun)[-_. ]?)?\d+([-_. ]+|$)|([-_. ]+((r|run|round|rep|try|retry|rerun)[-_. ]?)?\d+)+$`)
	// commonName matches the names that say nothing about a model.
	commonName = lazy.Regexp(`(?i)^(onnxruntime|ort|qnn|profil(e|es|er|ing)|traces?|data|logs?|out(put)?s?|results?|r|runs?|round|rep|` +
		`first|second|third|again|base(line)?s?|current|before|after|old|new|tmp|artifacts?|standard input|[-_. \d])*$`)
)

// stemOf is a file's name without its extensions and its time.
func stemOf(name string) string {
	stem := timeOrHash().ReplaceAllString(extensions().ReplaceAllString(filepath.Base(name), ""), "")
	return strings.ToValidUTF8(strings.Trim(stem, "-_. "), "\uFFFD")
}

// labelOf is a stem without its counter, or empty if that says nothing.
func labelOf(name string) string {
	label := counter().ReplaceAllString(stemOf(name), "")
	if commonName().MatchString(label) {
		return ""
	}
	return label
}

// directoryLabel is the label of the innermost directory that has one, among the last few.
func directoryLabel(source string) string {
	const levels = 2
	for range levels {
		source = filepath.Dir(source)
		if label := labelOf(source); label != "" && label != string(filepath.Separator) {
			return label
		}
	}
	return ""
}

// labelsOf returns the label of each session of each side. It is that of the file or, where the files'
// labels do not tell a side's sessions apart, of the directory. A directory that holds a whole side
// counts only if it names a model on the other.
func labelsOf(sides ...[]*trace.Run) [][]string {
	labels, directories := make([][]string, len(sides)), make([][]string, len(sides))
	for side, sessions := range sides {
		for _, run := range sessions {
			file, directory := run.Parts()[0].Case.Model, ""
			if !run.Saved {
				file, directory = labelOf(run.Source), directoryLabel(run.Source)
			}
			labels[side], directories[side] = append(labels[side], file), append(directories[side], directory)
		}
		if files := labels[side]; !allEqual(directories[side]) {
			byDirectory := allEqual(files)
			for i := range files {
				if files[i] == "" || byDirectory {
					files[i] = cmp.Or(directories[side][i], files[i])
				}
			}
		}
	}
	for side, own := range directories {
		other := labels[len(sides)-1-side]
		if len(own) > 0 && own[0] != "" && allEqual(own) && allEqual(labels[side]) && !allEqual(other) && slices.Contains(other, own[0]) && !slices.Contains(other, labels[side][0]) {
			labels[side] = own
		}
	}
	return labels
}

// areWords reports whether labels differ by a word each, as bert and roberta do. A letter or a number,
// as in resnet_a and resnet_b or seed1 and seed2, usually counts runs.
func areWords(labels []string) bool {
	const shortest = 3
	words := slice.Map(labels, func(label string) string {
		all := strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) })
		return strings.Join(slice.Where(all, func(word string) bool { return utf8.RuneCountInString(word) >= shortest }), " ")
	})
	return !slices.Contains(words, "") && len(slice.Distinct(words)) == len(labels)
}

// labelsAgree reports whether two labels can be one model's: one is unknown, or extends the other, as
// resnet_int8 does resnet.
func labelsAgree(a, b string) bool { return strings.Contains(a, b) || strings.Contains(b, a) }

func allEqual[T comparable](values []T) bool {
	return !slices.ContainsFunc(values, func(v T) bool { return v != values[0] })
}

// Named returns copies of the sessions for saving. If they hold several cases or come from files of
// several names, each keeps its label as its Model, since a baseline stores no file names.
func Named(sessions []*trace.Run) []*trace.Run {
	if AnyUnsplit(sessions) {
		return slice.Map(sessions, Whole)
	}
	labels := labelsOf(sessions)[0]
	if allEqual(labels) && len(Find(sessions)) == 1 {
		return sessions
	}
	named := make([]*trace.Run, len(sessions))
	for i, session := range sessions {
		named[i] = new(*session)
		named[i].Cases = slice.Map(session.Cases, func(part *trace.Run) *trace.Run { return new(*part) })
		for _, part := range named[i].Parts() {
			part.Case.Model = labels[i]
		}
	}
	return named
}
