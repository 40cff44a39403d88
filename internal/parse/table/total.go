package table

import (
	"bytes"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
)

// The parts of a total's name, as textscan.Key spells them.
const (
	wholeExpr = `(?:model|network|graph|inference|(?:of)?all(?:layers|ops|operators|nodes|kernels)?)`
	timeExpr  = `(?:in|per)?(?:` + wholeExpr + `|execution|exec|run|elapsed|wall|time|duration|latency|cycles)`
	unitExpr  = `(?:in)?(?:[num]?s|[num]?secs?|(?:nano|micro|milli)?seconds)?`
)

var (
	totalKey = lazy.Regexp(`^(?:(?:grand|sum|time|` + wholeExpr + `)?(?:totals?|overall)|endtoend|e2e|wholemodel)(?:` + timeExpr + `)*` + unitExpr + `$`)
	// sumKey includes the words that spreadsheets in other languages have for a sum.
	sumKey = lazy.Regexp(`^(?:total.+|sum(?:of(?:layers|ops|operators))?|summary|model|network|all(?:layers|ops|operators)?` +
		`|summe|gesamt|somme|suma|итого|合计|总计|合計|總計|합계)(?:` + timeExpr + `)*` + unitExpr + `$`)
	statisticKey = lazy.Regexp(`^(?:average|avg|mean|median|min(?:imum)?|max(?:imum)?|std|sd|st(?:d|andard)?dev(?:iation)?|variance|count)$`)
)

// maxTotalName is the length of the longest name that is tried as a total's.
const maxTotalName = 64

// IsTotalName reports whether a name is that of a total row, such as "Total:", "Total latency (ms)" or
// "End-to-end". A path such as "model/total" is an operator's.
func IsTotalName(name []byte) bool {
	if len(name) > maxTotalName {
		return false
	}
	// This runs for every line of a table, and the pattern is slow.
	has := func(part string) bool { return bytes.Contains(name, []byte(part)) }
	starts := func(word string) bool {
		return len(name) >= len(word) && bytes.EqualFold(name[:len(word)], []byte(word))
	}
	mayBe := slices.ContainsFunc([]string{"otal", "OTAL", "verall", "VERALL"}, has) || slices.ContainsFunc([]string{"end", "e2e", "whole"}, starts)
	return mayBe && !bytes.ContainsAny(name, "/.") && totalKey().MatchString(textscan.Key(string(name)))
}

// IsPlainTotalName is IsTotalName for a list of separate benchmarks, in which "total_latency" is one of them.
func IsPlainTotalName(name []byte) bool {
	name = bytes.TrimSuffix(name, []byte(":"))
	return slices.ContainsFunc([]string{"total", "totals", "grand total", "total time"}, func(word string) bool { return bytes.EqualFold(name, []byte(word)) })
}

// MayBeTotalName reports whether a name is one that both totals and operators have, such as "Sum", "All" or
// "total_2". Only the row's figures can tell which it is.
func MayBeTotalName(name []byte) bool {
	beforeRemark, _, _ := bytes.Cut(name, []byte(" (")) // "Total (incl. I/O)" is no path
	return len(name) <= maxTotalName && !bytes.ContainsAny(beforeRemark, "/.") && sumKey().MatchString(textscan.Key(string(name)))
}

// IsStatisticName reports whether a name is one that a spreadsheet's footer has below its sum, such as "Average".
func IsStatisticName(name string) bool {
	return statisticKey().MatchString(textscan.Key(name))
}
