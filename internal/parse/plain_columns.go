package parse

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// columnChoice is the --columns value: for a role such as "time", the column that has it.
type columnChoice map[string]string

var columnRoles = []string{"name", "time", "unit", "cycles", "iteration", "run", "type", "stddev", "variance", "count"}

const columnsExample = "--columns name=Layer,time=Elapsed,unit=ms"

func parseColumnChoice(text string) (columnChoice, error) {
	choice, last := columnChoice{}, ""
	fail := func(cause string) error {
		return &diag.Error{Cause: "--columns " + cause, Cure: "write it as in " + columnsExample + "; the keys are " + strings.Join(columnRoles, ", ")}
	}
	for part := range strings.SplitSeq(text, ",") {
		role, column, ok := strings.Cut(part, "=")
		role, column = strings.ToLower(strings.TrimSpace(role)), strings.TrimSpace(column)
		switch {
		case role == "" && !ok:
		case !ok && last != "" && last != "unit": // a comma in a column's name
			choice[last] += "," + part
		case !ok || column == "":
			return nil, fail("has " + diag.Quote(part) + " where key=column should be")
		case !slices.Contains(columnRoles, role):
			return nil, fail("has the unknown key " + diag.Quote(role))
		case choice[role] != "":
			return nil, fail("gives " + role + " twice")
		default:
			choice[role], last = column, role
		}
	}
	return choice, nil
}

var (
	// timeWords are what a time column's name is made of, once its unit is gone.
	timeWords = newPattern(`^(?:duration|time|latency|mean|avg|average|elapsed|execution|exec|run|layer|operator|op|kernel|inference|in)*$`)
	// timeQualifiers say which of several possible times a column holds.
	timeQualifiers = newPattern(`total|self|wall|real|cpu|gpu|npu|dsp|device|compute|node|median|percall`)
	countWords     = newPattern(`^(?:n|samples|iterations|runs|instances)$|count|call`)
	// spreadWords leaves a statistic's own word.
	spreadWords = newPattern(`^(?:duration|time|latency)?(.*?)(?:duration|time|latency)?$`)
)

// timeRank says how surely a column holds the operators' times; 0 is not at all. A mean beats a
// single figure, and a duration beats a "time", which may be a timestamp.
func timeRank(key string, m measure) int {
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
	case strings.Contains(key, "time") || m.unit == trace.Cycles:
		rank = 2
	}
	if rank > 0 && m.unit != "" {
		rank++
	}
	return rank
}

func isMeanKey(key string) bool { return containsAny(key, "mean", "avg", "average") }

// figureColumn is a column of times.
type figureColumn struct {
	index   int // -1 if the table has none
	measure     // by its header or by --columns
}

// plainColumns is where a plain table keeps what. A missing column is -1.
type plainColumns struct {
	name, unit, iteration, run, kind, count int
	time, cycles                            figureColumn // cycles is beside a time in another unit
	stddev, variance, low, high             figureColumn
	isMean                                  bool
	rival                                   int // a column with as good a claim as time
	attrs                                   []attrColumn
}

// findPlainColumns returns the columns and, if the choice names one that is absent, which.
func findPlainColumns(h tableHeader, choice columnChoice) (c plainColumns, absent string) {
	keys, measures := make([]string, len(h.names)), make([]measure, len(h.names))
	for i, name := range h.names {
		keys[i], measures[i] = cutHeaderUnit(name)
	}
	find := func(role string, usual int) int {
		name := choice[role]
		if name == "" {
			return usual
		}
		i := slices.IndexFunc(h.names, func(other string) bool { return strings.EqualFold(other, name) })
		if key := headerKey(name); i < 0 && key != "" {
			if i = h.column(key); i < 0 {
				i = slices.Index(keys, key)
			}
		}
		if i < 0 && absent == "" {
			absent = role
		}
		return i
	}
	figure := func(i int) figureColumn {
		if i < 0 {
			return figureColumn{index: -1}
		}
		return figureColumn{i, measures[i]}
	}
	statistic := func(words ...string) int {
		return slices.IndexFunc(keys, func(key string) bool { return slices.Contains(words, spreadWords().FindStringSubmatch(key)[1]) })
	}
	// Beside a column of layers or nodes, one of operators holds their types.
	c.name = find("name", h.column("name", "opname", "operatorname", "layername", "nodename", "kernelname", "layer", "node", "kernel", "operator", "op"))
	if c.kind = find("type", h.column("type", "optype", "operatortype", "layertype", "nodetype", "op", "operator")); c.kind == c.name {
		c.kind = -1
	}
	c.iteration = find("iteration", h.column("iteration", "iter", "iterationid", "inference", "inferenceid"))
	if c.run = find("run", h.column("run", "runid")); c.iteration < 0 && choice["run"] == "" {
		c.run = -1 // it may number the inferences
	}
	c.count = find("count", h.column("count", "n", "samples", "iterations", "samplecount", "numsamples", "executioncount"))
	c.stddev, c.variance = figure(find("stddev", statistic("stddev", "stdev", "std", "sd", "standarddeviation"))), figure(find("variance", statistic("variance", "var")))
	c.low, c.high = figure(statistic("min", "minimum")), figure(statistic("max", "maximum"))

	time, rival := bestTimeColumn(keys, measures, false)
	cycles, _ := bestTimeColumn(keys, measures, true)
	if time < 0 && cycles < 0 {
		time = onlyQualifiedTime(keys, measures)
	}
	if choice["time"] != "" || choice["cycles"] != "" {
		time, cycles, rival = -1, -1, -1
	}
	c.time, c.cycles, c.rival = figure(find("time", time)), figureColumn{find("cycles", cycles), cycleMeasure}, rival
	if c.time.index < 0 {
		c.time, c.cycles.index = c.cycles, -1
	}
	c.isMean = c.time.index >= 0 && isMeanKey(keys[c.time.index])
	if m := measureNamed(choice["unit"]); m.unit == "" {
		c.unit = find("unit", h.column("unit", "units", "timeunit"))
	} else if c.unit = -1; c.time.unit != trace.Cycles {
		c.time.measure = m
	}
	c.attrs = slices.DeleteFunc(h.structureColumns(), func(a attrColumn) bool { return a.index == c.name || a.index == c.time.index })
	return c, absent
}

// bestTimeColumn returns the likeliest column of cycles or of other times, and one as likely that
// is not the same figure in another unit.
func bestTimeColumn(keys []string, measures []measure, cycles bool) (best, rival int) {
	best, rival = -1, -1
	most := 0
	for i, key := range keys {
		switch rank := timeRank(key, measures[i]); {
		case rank == 0 || cycles != (measures[i].unit == trace.Cycles):
		case rank > most:
			best, rival, most = i, -1, rank
		case rank == most && (key != keys[best] || measures[i] == measures[best]):
			rival = i
		}
	}
	return best, rival
}

// onlyQualifiedTime returns a column such as "GPU time" if it is the only one of its kind, else -1.
// Beside a count, a "total" is a sum over the calls, which would grow with their number.
func onlyQualifiedTime(keys []string, measures []measure) int {
	counted := slices.ContainsFunc(keys, countWords().MatchString)
	found := -1
	for i, key := range keys {
		bare := timeQualifiers().ReplaceAllString(key, "")
		if key == "dur" || key == "median" {
			bare = "duration"
		} else if key == "count" && measures[i].unit == trace.Cycles {
			bare = ""
		}
		if timeRank(bare, measures[i]) == 0 {
			continue
		}
		if found >= 0 || counted && strings.Contains(key, "total") {
			return -1
		}
		found = i
	}
	return found
}

// accepts reports whether a row is the header of a plain table with the chosen columns.
func (choice columnChoice) accepts(h tableHeader) bool {
	if choice["name"] == "" && !slices.ContainsFunc(h.keys, func(key string) bool { return containsAny(key, "name", "op", "layer", "node", "kernel") }) {
		return false // without the cost of looking closely
	}
	c, absent := findPlainColumns(h, choice)
	return absent == "" && c.name >= 0 && c.time.index >= 0 && c.name != c.time.index
}

// refusal explains why a header is not accepted.
func (choice columnChoice) refusal(h tableHeader) (cause, cure string) {
	seen := h.describeColumns()
	c, absent := findPlainColumns(h, choice)
	lacks := "no column of names"
	switch {
	case absent == "unit":
		return fmt.Sprintf("--columns unit=%s is neither a unit nor a column of this table: %s", diag.Quote(choice[absent]), seen), "use ns, us, ms, s, cycles or a column's name"
	case absent != "":
		return fmt.Sprintf("the table has no column %s: %s", diag.Quote(choice[absent]), seen), "correct " + absent + "= in --columns"
	case c.name >= 0:
		lacks = "no column of times"
	}
	return "this table is in no known format, and " + lacks + " was found: " + seen, "name the columns, as in " + columnsExample
}
