package table

import (
	"bytes"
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
	timeQualifiers = lazy.Regexp(`total|self|wall|real|cpu|gpu|npu|dsp|device|compute|node|median|percall`)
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

// Layout says which column of a plain table holds what. A missing column is -1.
type Layout struct {
	Name, Unit, Iteration, Run, Type, Count int
	Time, Cycles                            TimeColumn // Cycles is set only if Time is in another unit
	StdDev, Variance, Min, Max              TimeColumn
	IsMean                                  bool
	Rival                                   int // another column that is as likely to hold the times
	Attrs                                   []AttrColumn
}

// FindLayout works out a header's layout. If the choice names a column that the header lacks, absent is
// its key in the choice.
func FindLayout(h Header, choice Choice) (c Layout, absent string) {
	keys, columnUnits := make([]string, len(h.Names)), make([]units.Unit, len(h.Names))
	for i, name := range h.Names {
		keys[i], columnUnits[i] = units.CutFromHeader(name)
	}
	find := func(role string, usual int) int {
		name := choice[role]
		if name == "" {
			return usual
		}
		i := slices.IndexFunc(h.Names, func(other string) bool { return strings.EqualFold(other, name) })
		if key := textscan.Key(name); i < 0 && key != "" {
			if i = h.Column(key); i < 0 {
				i = slices.Index(keys, key)
			}
		}
		if i < 0 && absent == "" {
			absent = role
		}
		return i
	}
	figure := func(i int) TimeColumn {
		if i < 0 {
			return TimeColumn{Index: -1}
		}
		return TimeColumn{i, columnUnits[i]}
	}
	statistic := func(words ...string) int {
		return slices.IndexFunc(keys, func(key string) bool { return slices.Contains(words, spreadWords().FindStringSubmatch(key)[1]) })
	}
	// If there is a column of layers or nodes, a column of operators holds their types.
	c.Name = find("name", h.Column("name", "opname", "operatorname", "layername", "nodename", "kernelname", "layer", "node", "kernel", "operator", "op"))
	if c.Type = find("type", h.Column("type", "optype", "operatortype", "layertype", "nodetype", "op", "operator")); c.Type == c.Name {
		c.Type = -1
	}
	c.Iteration = find("iteration", h.Column("iteration", "iter", "iterationid", "inference", "inferenceid"))
	if c.Run = find("run", h.Column("run", "runid")); c.Iteration < 0 && choice["run"] == "" {
		c.Run = -1 // without a column of iterations, "run" may number the inferences
	}
	c.Count = find("count", h.Column("count", "n", "samples", "iterations", "samplecount", "numsamples", "executioncount"))
	c.StdDev, c.Variance = figure(find("stddev", statistic("stddev", "stdev", "std", "sd", "standarddeviation"))), figure(find("variance", statistic("variance", "var")))
	c.Min, c.Max = figure(statistic("min", "minimum")), figure(statistic("max", "maximum"))

	time, rival := bestTimeColumn(keys, columnUnits, false)
	cycles, _ := bestTimeColumn(keys, columnUnits, true)
	if time < 0 && cycles < 0 {
		time = onlyQualifiedTime(keys, columnUnits)
	}
	if choice["time"] != "" || choice["cycles"] != "" {
		time, cycles, rival = -1, -1, -1
	}
	c.Time, c.Cycles, c.Rival = figure(find("time", time)), TimeColumn{find("cycles", cycles), units.Cycle}, rival
	if c.Time.Index < 0 {
		c.Time, c.Cycles.Index = c.Cycles, -1
	}
	c.IsMean = c.Time.Index >= 0 && isMeanKey(keys[c.Time.Index])
	if m := units.Named(choice["unit"]); m.Base == "" {
		c.Unit = find("unit", h.Column("unit", "units", "timeunit"))
	} else if c.Unit = -1; c.Time.Base != trace.Cycles {
		c.Time.Unit = m
	}
	c.Attrs = slices.DeleteFunc(h.StructureColumns(), func(a AttrColumn) bool { return a.Index == c.Name || a.Index == c.Time.Index })
	return c, absent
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

// IsTotalName reports whether a name is that of a total row, such as "Total:".
func IsTotalName(name []byte) bool {
	name = bytes.TrimSuffix(name, []byte(":"))
	return slices.ContainsFunc([]string{"total", "totals", "grand total", "total time"}, func(word string) bool { return bytes.EqualFold(name, []byte(word)) })
}
