package table

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

var (
	// timeWords matches the name of a time column, once its unit has been removed.
	timeWords = lazy.Regexp(`^(?:duration|time|latency|mean|avg|average|elapsed|execution|exec|run|layer|operator|op|kernel|inference|in)*$`)
	// timeQualifiers matches the words that say which of several possible times a column holds.
	timeQualifiers = lazy.Regexp(`total|self|wall|real|cpu|gpu|cuda|npu|dsp|device|compute|node|median|percall`)
	countWords     = lazy.Regexp(`^(?:n|samples|iterations|runs|instances)$|count|call`)
	// spreadWords captures the statistic in a name such as "timestddev".
	spreadWords = lazy.Regexp(`^(?:duration|time|latency)?(.*?)(?:duration|time|latency)?$`)
)

// timeRank scores how likely a column is to hold the operators' times; 0 means that it does not. A mean
// ranks above a single figure, and a "duration" above a "time", which may be a timestamp.
func timeRank(key string, m units.Unit) int {
	if !timeWords().MatchString(key) {
		return 0
	}
	rank := 0
	switch {
	case isMeanKey(key):
		rank = 8
	case strings.Contains(key, "duration"):
		rank = 6
	case strings.Contains(key, "latency"):
		rank = 4
	case strings.Contains(key, "time") || m.Base == trace.Cycles:
		rank = 2
	}
	if rank > 0 && m.Base != "" {
		rank++
	}
	return rank
}

func isMeanKey(key string) bool { return textscan.ContainsAny(key, "mean", "avg", "average") }

// TimeColumn is a column of times.
type TimeColumn struct {
	Index      int // -1 if the table has none
	units.Unit     // from its header or from --columns; zero if unknown
}

var noColumn = TimeColumn{Index: -1}

// Layout says which column of a plain table holds what. A missing column is -1.
type Layout struct {
	Name, Unit, Iteration, Run, Type, Count int
	Time, Cycles                            TimeColumn // Cycles is set only if Time is in another unit
	StdDev, Variance, Min, Max              TimeColumn
	IsMean                                  bool
	Rival                                   int // another column that is as likely to hold the times
	Attrs                                   []AttrColumn
	Meaning
}

// columnFinder looks columns up by the user's choice, or else by their usual names.
type columnFinder struct {
	Header
	choice Choice
	bare   []string // the keys without their units
	units  []units.Unit
	absent string // the first key of the choice that names no column
}

// find returns the column that the choice has for a role, or else the usual one.
func (f *columnFinder) find(role string, usual int) int {
	name := f.choice[role]
	if name == "" {
		return usual
	}
	i := slices.IndexFunc(f.Names, func(other string) bool { return strings.EqualFold(other, name) })
	if key := textscan.Key(name); i < 0 && key != "" {
		if i = f.Column(key); i < 0 {
			i = slices.Index(f.bare, key)
		}
	}
	if i < 0 && f.absent == "" {
		f.absent = role
	}
	return i
}

func (f *columnFinder) figure(i int) TimeColumn {
	if i < 0 {
		return noColumn
	}
	return TimeColumn{i, f.units[i]}
}

func (f *columnFinder) statistic(words ...string) int {
	return slices.IndexFunc(f.bare, func(key string) bool { return slices.Contains(words, spreadWords().FindStringSubmatch(key)[1]) })
}

// FindLayout works out a header's layout. If the choice names a column that the header lacks, absent is
// its key in the choice.
func FindLayout(h Header, choice Choice) (c Layout, absent string) {
	return findLayout(h, choice, false)
}

// FindBenchmarkLayout is FindLayout for rows that are separate benchmarks. How often a benchmark ran is
// no part of its cost, so lines add up only if the choice says so.
func FindBenchmarkLayout(h Header, choice Choice) (c Layout, absent string) {
	return findLayout(h, choice, true)
}

func findLayout(h Header, choice Choice, benchmarks bool) (c Layout, absent string) {
	f := &columnFinder{Header: h, choice: choice, bare: make([]string, len(h.Names)), units: make([]units.Unit, len(h.Names))}
	for i, name := range h.Names {
		f.bare[i], f.units[i] = units.CutFromHeader(name)
	}
	// If there is a column of layers or nodes, a column of operators holds their types.
	c.Name = f.find("name", h.Column("name", "opname", "operatorname", "layername", "nodename", "kernelname", "layer", "node", "kernel", "operator", "op"))
	if c.Type = f.find("type", h.Column("type", "optype", "operatortype", "layertype", "nodetype", "op", "operator")); c.Type == c.Name {
		c.Type = -1
	}
	c.Iteration = f.find("iteration", h.Column("iteration", "iter", "iterationid", "inference", "inferenceid"))
	c.Count = f.find("count", h.Column("count", "n", "samples", "iterations", "samplecount", "numsamples", "executioncount", "rounds"))
	c.StdDev = f.figure(f.find("stddev", f.statistic("stddev", "stdev", "std", "sd", "standarddeviation")))
	c.Variance = f.figure(f.find("variance", f.statistic("variance", "var")))
	c.Min, c.Max = f.figure(f.statistic("min", "minimum")), f.figure(f.statistic("max", "maximum"))
	f.findTimes(&c)
	f.findMeaning(&c, benchmarks)
	if c.Run = f.find("run", h.Column("run", "runid")); (c.Iteration < 0 || c.Iteration == c.Run) && choice["run"] == "" {
		c.Run = -1 // without a column of iterations, "run" may number the inferences
	}
	if m := units.Named(choice["unit"]); m.Base == "" {
		c.Unit = f.find("unit", h.Column("unit", "units", "timeunit"))
	} else if c.Unit = -1; c.Time.Base != trace.Cycles {
		c.Time.Unit = m
	}
	c.Attrs = slices.DeleteFunc(h.StructureColumns(), func(a AttrColumn) bool { return a.Index == c.Name || a.Index == c.Time.Index })
	return c, f.absent
}

// findTimes sets the columns that hold a line's time if the line is a sample or a mean.
func (f *columnFinder) findTimes(c *Layout) {
	time, rival := bestTimeColumn(f.bare, f.units, false)
	cycles, _ := bestTimeColumn(f.bare, f.units, true)
	if time < 0 && cycles < 0 {
		time = onlyQualifiedTime(f.bare, f.units)
	}
	if f.choice.NamesTimes() {
		time, cycles, rival = -1, -1, -1
	}
	c.Time, c.Cycles, c.Rival = f.figure(f.find("time", time)), TimeColumn{f.find("cycles", cycles), units.Cycle}, rival
	if c.Time.Index < 0 && c.Cycles.Index >= 0 {
		c.Time, c.Cycles.Index = c.Cycles, -1
	}
	c.IsMean = c.Time.Index >= 0 && isMeanKey(f.bare[c.Time.Index])
}

// bestTimeColumn returns the likeliest column of cycles, or of other times. rival is an equally likely
// column, unless that is the same figure in another unit.
func bestTimeColumn(keys []string, columnUnits []units.Unit, cycles bool) (best, rival int) {
	best, rival = -1, -1
	most := 0
	for i, key := range keys {
		switch rank := timeRank(key, columnUnits[i]); {
		case rank == 0 || cycles != (columnUnits[i].Base == trace.Cycles):
		case rank > most:
			best, rival, most = i, -1, rank
		case rank == most && (key != keys[best] || columnUnits[i] == columnUnits[best]):
			rival = i
		}
	}
	return best, rival
}

// onlyQualifiedTime returns a column such as "GPU time" if the table has exactly one, and else -1. It
// refuses a "total" beside a count, which is a sum over the calls and would grow with their number.
func onlyQualifiedTime(keys []string, columnUnits []units.Unit) int {
	counted := slices.ContainsFunc(keys, countWords().MatchString)
	found := -1
	for i, key := range keys {
		bare := timeQualifiers().ReplaceAllString(key, "")
		if key == "dur" || key == "median" {
			bare = "duration"
		} else if key == "count" && columnUnits[i].Base == trace.Cycles {
			bare = ""
		}
		if timeRank(bare, columnUnits[i]) == 0 {
			continue
		}
		if found >= 0 || counted && strings.Contains(key, "total") {
			return -1
		}
		found = i
	}
	return found
}
