package plain

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/sheet"
	"github.com/optrace-gate/optrace-gate/internal/parse/table"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// evidence is what a table's figures show about the meaning of its columns.
type evidence struct {
	lineCount             int
	lines                 figureLines // the first lines, which are enough to compare columns
	leastCalls, mostCalls float64     // of all the lines that have a count
	sumOfTimes            float64
	parents               map[string]bool

	previous span // the line before the current one
	nested   bool // some line held its neighbour in time, or lay inside it
}

// figures are the numbers of one line. Those that it lacks are 0.
type figures struct {
	time, calls, share float64
	other              float64 // see table.Meaning.Other
	hasOther           bool
	rounding           float64 // the most by which time can differ from other times calls
}

func timeOf(l figures) float64         { return l.time }
func timeOfAllCalls(l figures) float64 { return l.time * l.calls }
func shareOf(l figures) float64        { return l.share }
func otherOf(l figures) float64        { return l.other }

type figureLines []figures

func (lines figureLines) sum(of func(figures) float64) (sum float64) {
	for _, l := range lines {
		sum += of(l)
	}
	return sum
}

// misfit returns the fraction of the whole that would have to move for two columns to be in proportion.
// It is NaN if either has only zeros.
func (lines figureLines) misfit(a, b func(figures) float64) float64 {
	sumA, sumB := lines.sum(a), lines.sum(b)
	return lines.sum(func(l figures) float64 { return math.Abs(a(l)/sumA - b(l)/sumB) }) / 2
}

// nearlyAll is 100%, less what rounding can take away.
const nearlyAll = 99

// tolerance is the misfit that rounding can explain.
const tolerance = 0.02

// sharesShowSums reports whether the percentages follow the times as they are, and not times the calls.
func (lines figureLines) sharesShowSums() bool {
	return lines.misfit(timeOf, shareOf) < tolerance/2 && lines.misfit(timeOfAllCalls, shareOf) > tolerance
}

type span struct{ start, end float64 }

func (s span) holds(other span) bool {
	return s.start < other.start && other.start < other.end && other.end < s.end
}

// noteEvidence records the current row, whose time is value.
func (p *reader) noteEvidence(value float64, m units.Unit, calls float64) {
	const mostLines = 10_000
	e := &p.evidence
	if e.lineCount, e.sumOfTimes = e.lineCount+1, e.sumOfTimes+value; calls > 0 {
		e.leastCalls, e.mostCalls = min(cmp.Or(e.leastCalls, calls), calls), max(e.mostCalls, calls)
	}
	if len(e.lines) < mostLines && max(p.Share, p.Other.Index) >= 0 {
		line := figures{time: value, calls: calls}
		line.other, line.rounding, line.hasOther = p.readOther(p.Other, m)
		_, own, _ := p.readOther(p.Time, m)
		line.rounding = line.rounding*calls + own
		line.share = table.ParseNumber(bytes.TrimRight(p.t.Cell(p.Share), " %")).Value()
		if line.share >= nearlyAll && table.MayBeTotalName(p.t.Cell(p.Name)) {
			line = figures{} // a sum of the others is no sign that they overlap; see setFooterAside
		}
		e.lines = append(e.lines, line)
	}
	if !p.MayNest {
		return
	}
	if parent := p.t.Cell(p.Parent); len(parent) > 0 && !e.parents[string(parent)] && !bytes.Equal(parent, p.t.Cell(p.Name)) {
		e.parents[string(parent)] = true
		p.book.LabelBytes += sheet.LabelCost + len(parent)
	}
	// A start in another unit may be too coarse to show the order.
	if p.Start.Index >= 0 && p.Start.Unit == p.Time.Unit && !e.nested {
		start, _, ok := p.readOther(p.Start, m)
		current := span{start, start + value}
		e.nested, e.previous = ok && (e.previous.holds(current) || current.holds(e.previous)), current
	}
}

// column returns a column's name for a message.
func (p *reader) column(i int) string { return diag.Quote(p.t.Names[i]) }

// ambiguous returns the error for a table whose columns have two readings.
func (p *reader) ambiguous(cause, cure string) error { return p.t.In.Fail(p.t.HeaderLine, cause, cure) }

// checkHeader refuses a header that leaves open which column holds the cost.
func (p *reader) checkHeader() error {
	switch {
	case p.Time.Index < 0:
		return p.ambiguous("the table has no time of one run, which --independent needs: "+p.t.DescribeColumns(), "name one with --columns time=NAME")
	case p.Rival >= 0:
		return p.ambiguous(fmt.Sprintf("both %s and %s may be the column of times", p.column(p.Time.Index), p.column(p.Rival)), "choose one with --columns time=NAME")
	case p.Kind == table.MeanOfCall && p.Count >= 0 && !p.Stated:
		return p.ambiguous(fmt.Sprintf("%s may be a mean over %s or over %s", p.column(p.Time.Index), p.column(p.Calls), p.column(p.Count)),
			fmt.Sprintf("give --columns calls=%s if it is the time of one call, or count=%s if it is the time in one inference", p.column(p.Calls), p.column(p.Count)))
	}
	return nil
}

// checkEvidence refuses a table whose figures leave its meaning open, or contradict its header.
func (p *reader) checkEvidence() error {
	return cmp.Or(p.checkOneName(), p.checkSteps(), p.checkCalls(), p.checkOther(), p.checkNesting())
}

// checkPlaced looks at the first line of a table that only a start or an end makes a list of launches. A profiler
// gives those as numbers, so with a date or a time of day the lines are samples.
func (p *reader) checkPlaced() {
	if p.Placed < 0 || p.evidence.lineCount > 0 {
		return
	}
	if text, _ := units.Cut(p.t.Cell(p.Placed)); bytes.ContainsAny(text[min(1, len(text)):], ":-/") && !table.ParseNumber(text).Valid() {
		if p.Kind, p.Placed, p.Start.Index = table.Sample, -1, -1; p.StepsAssumed {
			p.Iteration, p.StepsAssumed = -1, false
		}
	}
}

// checkOneName refuses such a table if all its lines have one name, as those of a benchmark do.
func (p *reader) checkOneName() error {
	if p.Placed < 0 || p.Iteration >= 0 || p.evidence.lineCount < 2 || len(p.book.Sheets[0].Names) > 1 {
		return nil
	}
	return p.ambiguous(fmt.Sprintf("every line has the same name and its own %s, so a time in %s may be one launch or one sample", p.column(p.Placed), p.column(p.Time.Index)),
		"give --columns line=launch to add up the lines, or line=sample to average them")
}

// checkSteps checks that a column such as "step" numbers inferences, and not the lines of one.
func (p *reader) checkSteps() error {
	first := p.book.Sheets[0]
	if !p.StepsAssumed || first.Iterations < p.evidence.lineCount {
		return nil
	}
	if operators := slices.DeleteFunc(slices.Collect(maps.Keys(first.Names)), isTotalName); len(operators) < 2 {
		return nil
	}
	step := p.column(p.Iteration)
	return p.ambiguous("every line has its own "+step+", so that may number inferences or the lines of one",
		"give --columns iteration="+step+" if it numbers inferences, and otherwise rename or remove the column")
}

func isTotalName(name string) bool { return table.IsTotalName([]byte(name)) }

// checkCalls checks that it is clear how a line's count bears on its cost.
func (p *reader) checkCalls() error {
	e := &p.evidence
	if p.Calls < 0 || e.mostCalls <= 1 {
		return nil
	}
	time, calls := p.column(p.Time.Index), p.column(p.Calls)
	asCalls := fmt.Sprintf("give --columns time=%s,calls=%s if it is the time of one call", time, calls)
	asSum := fmt.Sprintf("total=%s if it is the time of all", time)
	asSamples := fmt.Sprintf("count=%s if that counts samples", calls)
	switch {
	case p.Kind == table.MeanOrSum && !e.lines.sharesShowSums():
		return p.ambiguous(fmt.Sprintf("%s may be the time of one of the %s, or of all", time, calls), asCalls+", or "+asSum)
	case p.Kind == table.MeanOfCall && !p.Stated && e.lines.sharesShowSums():
		return p.ambiguous(fmt.Sprintf("%s is called a mean, but by %s it already covers all the %s", time, p.column(p.Share), calls), asCalls+", or "+asSum)
	case p.Kind != table.Sample || e.leastCalls == e.mostCalls:
		return nil
	}
	cause := fmt.Sprintf("%s differs between rows, so it may count calls or samples", calls)
	if p.IsMean {
		return p.ambiguous(cause, fmt.Sprintf("give --columns calls=%s if the cost is that many times %s, or %s", calls, time, asSamples))
	}
	cure := asCalls + ", " + asSum + ", or " + asSamples
	if p.choice.NamesTimes() {
		p.t.Warn(fmt.Sprintf("%s was read as the whole cost of a row, although %s differs between rows; %s", time, calls, cure))
		return nil
	}
	return p.ambiguous(cause+", and "+time+" may be a mean or a sum", cure)
}

// checkOther checks that a table with both a mean and a sum has one cost.
func (p *reader) checkOther() error {
	lines := slices.DeleteFunc(slices.Clone(p.evidence.lines), func(l figures) bool { return !l.hasOther })
	if len(lines) == 0 {
		return nil
	}
	time, other := p.column(p.Time.Index), p.column(p.Other.Index)
	if p.Kind == table.Sample {
		if lines.misfit(timeOf, otherOf) > tolerance {
			return p.ambiguous(fmt.Sprintf("%s and %s are not in proportion, so the rows may have run different numbers of times", time, other),
				fmt.Sprintf("give --columns total=%s if that is a row's cost, or time=%s", other, time))
		}
		return nil
	}
	unexplained := lines.sum(func(l figures) float64 { return max(0, math.Abs(l.time-l.other*l.calls)-l.rounding) })
	if unexplained > tolerance*lines.sum(timeOf) {
		return p.ambiguous(fmt.Sprintf("%s is not %s times %s, so either may be the cost", time, p.column(p.Calls), other),
			fmt.Sprintf("give --columns total=NAME for the time of all calls, or time=NAME,calls=%s for the time of one", p.column(p.Calls)))
	}
	return nil
}

// checkNesting refuses times that include each other, since their sum would count work twice and a parent
// would be blamed for its child.
func (p *reader) checkNesting() error {
	if !p.MayNest {
		return nil
	}
	sign := p.signOfNesting()
	if sign == "" {
		return nil
	}
	key := "time"
	if p.Kind == table.SumOfCalls || p.Kind == table.MeanOrSum {
		key = "total"
	}
	time := p.column(p.Time.Index)
	return p.ambiguous(fmt.Sprintf("%s, so %s may count some work twice", sign, time),
		fmt.Sprintf("add a column of self times, keep only rows that do not overlap, or give --columns %s=%s to read it as it is", key, time))
}

// signOfNesting describes what shows that some rows contain others, or returns "".
func (p *reader) signOfNesting() string {
	e, first := &p.evidence, p.book.Sheets[0]
	if e.nested {
		return "by " + p.column(p.Start.Index) + " some rows lie inside others"
	}
	for name := range e.parents {
		if first.Names[name] != nil && !isTotalName(name) {
			return p.column(p.Parent) + " names other rows"
		}
	}
	const whole = 110 // percent, with room for rounding
	if sum := p.sumOfShares(); sum > whole {
		return fmt.Sprintf("%s adds up to %.0f%%", p.column(p.Share), sum)
	}
	return ""
}

// sumOfShares returns the percentage of the whole that the rows claim to cover, or 0 if that is unknown.
// Beside samples or launches, a percentage may be of something else, or of each inference.
func (p *reader) sumOfShares() float64 {
	lines := p.evidence.lines
	isShare := p.AddsUp() && p.Kind != table.Launch || lines.misfit(timeOf, shareOf) < tolerance && p.Kind == table.Sample
	if !isShare || len(p.book.Sheets) > 1 || p.book.Sheets[0].Iterations > 1 || len(lines) < p.evidence.lineCount {
		return 0
	}
	return lines.sum(shareOf)
}

// markIfPartial marks a table of calls whose percentages show that it was cut to its top rows.
func (p *reader) markIfPartial(run *trace.Run) {
	const fractions = 1.1 // a sum of about 1 is of fractions, whatever the header says
	rounding := 0.05 * float64(p.evidence.lineCount)
	if sum := p.sumOfShares(); sum > fractions && sum+rounding < nearlyAll {
		run.Partial = true
		run.Warnings = append(run.Warnings, fmt.Sprintf("%s adds up to only %.0f%%, so some rows are missing; check that the table is complete", p.column(p.Share), sum))
	}
}
