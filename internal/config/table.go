package config

import (
	"time"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// Command is a set of the program's commands.
type Command uint

// The commands. Judge is the main job, and Save is `baseline`.
const (
	Judge Command = 1 << iota
	Run
	Inspect
	Save
	Calibrate
	Comment

	gates   = Judge | Run
	judges  = gates | Save | Calibrate // Save judges a new run against the stored ones
	readers = judges | Inspect
)

// Setting is one flag and, unless it is FlagOnly, the config key of the same name.
type Setting struct {
	Name     string
	Arg      string // what its value looks like; empty for a switch
	Default  string // as a user would write it; empty for none
	Help     string
	Commands Command // those that take it; the others pass over it in the config
	Repeated bool
	FlagOnly bool

	writes bool // the value is a path that gets written to
	set    func(s *Settings, text string) error
}

// For returns the settings that any of the commands takes, in the order of the help.
func For(commands Command) []Setting {
	var settings []Setting
	for _, setting := range Table {
		if setting.Commands&commands != 0 {
			settings = append(settings, setting)
		}
	}
	return settings
}

// Table lists every setting. A name occurs twice where commands mean different things by it.
var Table = []Setting{
	// The sides.
	{Name: "baseline", Arg: "PATH", Commands: gates, Repeated: true,
		Help: "the traces or saved baseline to judge against",
		set:  add(func(s *Settings) *[]string { return &s.Baseline })},
	{Name: "current", Arg: "PATH", Commands: Judge, Repeated: true,
		Help: "the traces to judge",
		set:  add(func(s *Settings) *[]string { return &s.Current })},
	{Name: "on-missing-baseline", Arg: "fail|pass", Default: "fail", Commands: gates,
		Help: "pass lets a first run through, with a warning",
		set:  store(oneOf("fail", "pass"), func(s *Settings) *string { return &s.OnMissingBaseline })},
	{Name: "baseline-ref", Arg: "REV", Commands: gates, FlagOnly: true,
		Help: "read the baseline and config from this git revision; auto for the pull request's base, or none",
		set:  store(anyText, func(s *Settings) *string { return &s.BaselineRef })},
	{Name: "config", Arg: "FILE", Commands: readers, FlagOnly: true,
		Help: "the config file, if it is not " + DefaultFile,
		set:  store(anyText, func(s *Settings) *string { return &s.Config })},

	// Measuring.
	{Name: "baseline-cmd", Arg: "CMD", Commands: Run,
		Help: "the command that profiles the baseline into $OPTRACE_OUT",
		set:  store(anyText, func(s *Settings) *string { return &s.BaselineCmd })},
	{Name: "current-cmd", Arg: "CMD", Commands: Run,
		Help: "the command that profiles the current model into $OPTRACE_OUT",
		set:  store(anyText, func(s *Settings) *string { return &s.CurrentCmd })},
	{Name: "runs", Arg: "N", Default: "6", Commands: Run,
		Help: "rounds to start with",
		set:  store(count, func(s *Settings) *int { return &s.Runs })},
	{Name: "max-runs", Arg: "N", Default: "16", Commands: Run,
		Help: "rounds to go up to while a row is unsure",
		set:  store(count, func(s *Settings) *int { return &s.MaxRuns })},
	{Name: "time-budget", Arg: "DURATION", Commands: Run,
		Help: "add no rounds beyond this much time, such as 10m",
		set:  store(duration, func(s *Settings) *time.Duration { return &s.TimeBudget })},
	{Name: "cooldown", Arg: "DURATION", Commands: Run,
		Help: "the pause between two commands, such as 5s",
		set:  store(duration, func(s *Settings) *time.Duration { return &s.Cooldown })},
	{Name: "timeout", Arg: "DURATION", Commands: Run,
		Help: "end a command, and all that it started, after this long",
		set:  store(duration, func(s *Settings) *time.Duration { return &s.Timeout })},
	{Name: "keep", Arg: "DIR", Commands: Run, writes: true,
		Help: "keep the traces in this directory",
		set:  store(anyText, func(s *Settings) *string { return &s.Keep })},

	// Saving.
	{Name: "out", Arg: "FILE", Commands: Save, FlagOnly: true,
		Help: "the baseline to write",
		set:  store(anyText, func(s *Settings) *string { return &s.Out })},
	{Name: "append", Commands: Save, FlagOnly: true,
		Help: "add to the stored runs instead of starting afresh",
		set:  store(boolean, func(s *Settings) *bool { return &s.Append })},
	{Name: "window", Arg: "N", Default: "10", Commands: Save,
		Help: "how many of the latest runs --append keeps",
		set:  store(count, func(s *Settings) *int { return &s.Window })},

	// Reading.
	{Name: "warmup", Arg: "N|auto", Default: "auto", Commands: readers,
		Help: "inferences to drop from each raw run",
		set:  store(warmup, func(s *Settings) *int { return &s.Warmup })},
	{Name: "iterations", Arg: "N", Commands: readers,
		Help: "exit 2 unless exactly N inferences remain in each raw run",
		set:  store(count, func(s *Settings) *int { return &s.Iterations })},
	{Name: "input-format", Arg: "NAME", Commands: readers,
		Help: "the traces' format, where detection fails",
		set:  store(oneOf(parse.Names()...), func(s *Settings) *string { return &s.InputFormat })},
	{Name: "columns", Arg: "LIST", Commands: readers,
		Help: "a plain table's columns, such as name=Layer,time=Elapsed,unit=ms",
		set:  store(anyText, func(s *Settings) *string { return &s.Columns })},
	{Name: "independent", Commands: readers,
		Help: "a plain table's rows are separate benchmarks",
		set:  store(boolean, func(s *Settings) *bool { return &s.Independent })},
	{Name: "clock", Arg: "FREQUENCY", Commands: readers,
		Help: "turn cycles into time at this clock, such as 1.25GHz",
		set:  store(frequency, func(s *Settings) *float64 { return &s.Clock })},

	// Judging.
	{Name: "threshold", Arg: "PERCENT", Default: "10%", Commands: judges,
		Help: "how much worse a row may get",
		set:  store(percent, func(s *Settings) *float64 { return &s.Policy.Threshold })},
	{Name: "total-threshold", Arg: "PERCENT", Commands: judges,
		Help: "the same for the whole model, if it is not as --threshold",
		set:  store(optional(percent), func(s *Settings) **float64 { return &s.Policy.TotalThreshold })},
	{Name: "ceiling", Arg: "PERCENT", Default: "50%", Commands: judges,
		Help: "a whole model that is this much slower fails, even if the machine may be to blame",
		set:  store(percent, func(s *Settings) *float64 { return &s.Policy.Ceiling })},
	{Name: "min-share", Arg: "PERCENT", Default: "0.5%", Commands: judges,
		Help: "an operator must add this much of all operator time to count",
		set:  store(share, func(s *Settings) *float64 { return &s.Policy.MinShare })},
	{Name: "min-delta", Arg: "TIME", Default: "0", Commands: judges,
		Help: "and at least this much time, such as 5us",
		set:  store(microseconds, func(s *Settings) *float64 { return &s.Policy.MinDelta })},
	{Name: "new-threshold", Arg: "PERCENT", Default: "2%", Commands: judges,
		Help: "how much new operators may add, net of removed ones",
		set:  store(percent, func(s *Settings) *float64 { return &s.Policy.NewThreshold })},
	{Name: "variance", Arg: "warn|fail|off", Default: "warn", Commands: judges,
		Help: "what a row whose spread has grown does to the verdict",
		set:  store(varianceLevel, func(s *Settings) *result.Level { return &s.Policy.Variance })},
	{Name: "variance-threshold", Arg: "FACTOR", Default: "2", Commands: judges,
		Help: "how many times a row's standard deviation may grow",
		set:  store(factor, func(s *Settings) *float64 { return &s.Policy.VarianceThreshold })},
	{Name: "alpha", Arg: "P", Default: "0.01", Commands: judges,
		Help: "the tests' error rate for the whole comparison",
		set:  store(probability, func(s *Settings) *float64 { return &s.Policy.Alpha })},
	{Name: "paired", Commands: Judge,
		Help: "the k-th run of each side came from the same round",
		set:  store(boolean, func(s *Settings) *bool { return &s.Policy.Paired })},
	{Name: "paired", Default: "true", Commands: Run,
		Help: "use the pairing of the rounds in the verdict",
		set:  store(boolean, func(s *Settings) *bool { return &s.Policy.Paired })},
	{Name: "totals-only", Commands: judges,
		Help: "judge only the totals, as for two different models",
		set:  store(boolean, func(s *Settings) *bool { return &s.Policy.TotalsOnly })},
	{Name: "fail-on", Arg: "fail|warn|never", Default: "fail", Commands: gates | Calibrate,
		Help: "which verdict exits 1",
		set:  store(oneOf("fail", "warn", "never"), func(s *Settings) *string { return &s.FailOn })},

	// Reports.
	{Name: "format", Arg: "text|markdown|json|junit|html", Commands: gates,
		Help: "what standard output gets: text on a terminal, else markdown",
		set:  store(oneOf("text", "markdown", "json", "junit", "html"), formatField)},
	{Name: "markdown", Arg: "FILE", Commands: gates, writes: true,
		Help: "write the markdown report too",
		set:  store(anyText, func(s *Settings) *string { return &s.Markdown })},
	{Name: "json", Arg: "FILE", Commands: gates, writes: true,
		Help: "write the JSON report too",
		set:  store(anyText, func(s *Settings) *string { return &s.JSON })},
	{Name: "junit", Arg: "FILE", Commands: gates, writes: true,
		Help: "write the JUnit report too",
		set:  store(anyText, func(s *Settings) *string { return &s.JUnit })},
	{Name: "html", Arg: "FILE", Commands: gates, writes: true,
		Help: "write the HTML report too",
		set:  store(anyText, func(s *Settings) *string { return &s.HTML })},

	// The other commands' output. The config's keys of these names are about the gate's reports.
	{Name: "format", Arg: "text|json|html", Default: "text", Commands: Inspect, FlagOnly: true,
		Help: "what standard output gets",
		set:  store(oneOf("text", "json", "html"), formatField)},
	{Name: "json", Arg: "FILE", Commands: Inspect, FlagOnly: true,
		Help: "write the JSON summary too",
		set:  store(anyText, func(s *Settings) *string { return &s.JSON })},
	{Name: "html", Arg: "FILE", Commands: Inspect, FlagOnly: true,
		Help: "write the HTML summary too",
		set:  store(anyText, func(s *Settings) *string { return &s.HTML })},
	{Name: "format", Arg: "text|json", Default: "text", Commands: Calibrate, FlagOnly: true,
		Help: "what standard output gets",
		set:  store(oneOf("text", "json"), formatField)},

	// GitHub.
	{Name: "comment", Arg: "always|on-change|never", Default: "never", Commands: gates,
		Help: "keep one comment on the pull request, with GITHUB_TOKEN",
		set:  store(oneOf("always", "on-change", "never"), func(s *Settings) *string { return &s.Comment })},
	{Name: "comment", Arg: "always|on-change|never", Default: "always", Commands: Comment, FlagOnly: true,
		Help: "on-change starts a comment only when there is something to say",
		set:  store(oneOf("always", "on-change", "never"), func(s *Settings) *string { return &s.Comment })},
	{Name: "comment-key", Arg: "NAME", Commands: gates | Comment,
		Help: "a comment of its own for each matrix job",
		set:  store(anyText, func(s *Settings) *string { return &s.CommentKey })},
	{Name: "accept-label", Arg: "LABEL", Commands: gates,
		Help: "a pull request with this label passes despite a regression",
		set:  store(anyText, func(s *Settings) *string { return &s.AcceptLabel })},
}

func formatField(s *Settings) *string { return &s.Format }
