package config

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// These limits keep YAML aliases and counted repeats from expanding a small config without bound.
const (
	maxRules     = 10_000
	maxRuleValue = 4096      // bytes
	maxPrograms  = 2_000_000 // instructions in all the compiled patterns
)

// ruleKey is one key of a rule.
type ruleKey struct {
	name    string
	selects bool // it says which rows the rule is about
	set     func(r *compare.Rule, text string) error
}

var ruleKeys = []ruleKey{
	{"match", true, addName(glob)},
	{"regex", true, addName(regex)},
	{"type", true, store(glob, func(r *compare.Rule) **regexp.Regexp { return &r.Type })},
	{"kind", true, store(oneOf(trace.Scopes...), func(r *compare.Rule) *trace.Scope { return &r.Kind })},
	{"case", true, store(glob, func(r *compare.Rule) **regexp.Regexp { return &r.Case })},
	{"threshold", false, store(optional(percent), func(r *compare.Rule) **float64 { return &r.Threshold })},
	{"statistic", false, store(oneOf(result.Typical, result.Mean, result.P95, result.P99), func(r *compare.Rule) *result.Statistic { return &r.Statistic })},
	{"min-share", false, store(optional(share), func(r *compare.Rule) **float64 { return &r.MinShare })},
	{"min-delta", false, store(optional(microseconds), func(r *compare.Rule) **float64 { return &r.MinDelta })},
	{"variance", false, store(varianceLevel, func(r *compare.Rule) *result.Level { return &r.Variance })},
	{"variance-threshold", false, store(optional(factor), func(r *compare.Rule) **float64 { return &r.VarianceThreshold })},
	{"level", false, store(oneOf(result.Fail, result.Warn, result.Note), func(r *compare.Rule) *result.Level { return &r.Level })},
	{"ignore", false, store(optional(boolean), func(r *compare.Rule) **bool { return &r.Ignore })},
	{"budget", false, store(optional(budget), func(r *compare.Rule) **result.Budget { return &r.Budget })},
	{"reason", false, store(anyText, func(r *compare.Rule) *string { return &r.Reason })},
}

func ruleKeyNames() []string {
	names := make([]string, len(ruleKeys))
	for i, key := range ruleKeys {
		names[i] = key.name
	}
	return names
}

func (d *document) rules(node *yaml.Node) []compare.Rule {
	switch {
	case isNull(node):
		return nil
	case node.Kind != yaml.SequenceNode:
		d.fail(node.Line, "rules must be a list", `begin each rule with a dash, as in - match: "*Softmax"`)
		return nil
	case len(node.Content) > maxRules:
		d.fail(node.Line, fmt.Sprintf("there are more than %d rules", maxRules), "select several rows in one rule with *")
		return nil
	}
	var rules []compare.Rule
	programs := 0
	for _, item := range node.Content {
		rule := d.rule(resolved(item))
		if programs += programSize(rule); programs > maxPrograms {
			d.fail(item.Line, "the patterns up to this rule are too large to compile", "use fewer, or smaller counts in {}")
		}
		if rules = append(rules, rule); programs > maxPrograms || len(d.mistakes) == maxMistakes {
			break
		}
	}
	return rules
}

func programSize(rule compare.Rule) (instructions int) {
	for _, pattern := range append([]*regexp.Regexp{rule.Type, rule.Case}, rule.Names...) {
		if pattern != nil { // it has already compiled, so this cannot fail
			tree, _ := syntax.Parse(pattern.String(), syntax.Perl)
			program, _ := syntax.Compile(tree.Simplify())
			instructions += len(program.Inst)
		}
	}
	return instructions
}

func (d *document) rule(node *yaml.Node) compare.Rule {
	var rule compare.Rule
	var selectors []string
	before, acts := len(d.mistakes), false
	for key, value := range d.pairs(node, "a rule", `match: "*Softmax"`) {
		i := slices.IndexFunc(ruleKeys, func(k ruleKey) bool { return k.name == key.Value })
		if i < 0 {
			d.fail(key.Line, "unknown key "+diag.Quote(key.Value)+" in a rule", suggest(key.Value, ruleKeyNames()))
			continue
		}
		d.scalar(key.Value, value, func(text string) error {
			if len(text) > maxRuleValue {
				return &diag.Error{Cause: fmt.Sprintf("is longer than %d bytes", maxRuleValue), Cure: "shorten it"}
			}
			return ruleKeys[i].set(&rule, text)
		})
		if ruleKeys[i].selects {
			selectors = append(selectors, key.Value+": "+diag.Quote(value.Value))
		} else {
			acts = true
		}
	}
	rule.Label = fmt.Sprintf("%s:%d (%s)", d.name, node.Line, strings.Join(selectors, ", "))
	switch {
	case len(d.mistakes) > before: // a misspelt key may be the one that is missing
	case len(selectors) == 0:
		d.fail(node.Line, "this rule selects no rows", `add match, regex, type, kind or case; match: "*" selects them all`)
	case !acts:
		d.fail(node.Line, "this rule sets nothing", "add a setting such as threshold, level, ignore or budget")
	case onlyTimes(rule) && rule.Budget != nil && !slices.Contains([]string{"", trace.Microseconds, trace.Cycles}, rule.Budget.Unit):
		d.fail(node.Line, "this rule's rows are times, but its budget is in "+diag.Quote(rule.Budget.Unit), "give it in ns, us, ms, s or cycles")
	}
	return rule
}

func onlyTimes(rule compare.Rule) bool { return rule.Kind != "" && rule.Kind != trace.Metric }

func addName(read reader[*regexp.Regexp]) func(*compare.Rule, string) error {
	return func(r *compare.Rule, text string) error {
		pattern, err := read(text)
		if err == nil {
			r.Names = append(r.Names, pattern)
		}
		return err
	}
}

// wildcards turns the quoted * and ? of a glob into their regular expressions.
var wildcards = strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".")

// glob matches a whole name. Only * and ? are special, as names are full of brackets.
func glob(text string) (*regexp.Regexp, error) {
	return compile(text, "(?s)^"+wildcards.Replace(regexp.QuoteMeta(text))+"$")
}

// regex matches anywhere in a name.
func regex(text string) (*regexp.Regexp, error) { return compile(text, text) }

func compile(text, expression string) (*regexp.Regexp, error) {
	if text == "" {
		return nil, refuse(text, "a pattern", "give a name, or a part of one")
	}
	pattern, err := regexp.Compile(expression)
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, refuse(text, "a regular expression: "+e.Code.String(), "write it in Go's RE2 syntax, or use match with *")
	}
	return pattern, err
}

// budget reads a time, cycles, a size, a figure in a metric's unit, or a bare number in the row's own.
func budget(text string) (result.Budget, error) {
	n, unit, ok := quantity(text)
	first, _ := utf8.DecodeRuneInString(unit)
	if !ok || unit != "" && unit != "%" && !unicode.IsLetter(first) {
		return result.Budget{}, refuse(text, "a budget", "give a number from 0 with its unit, such as 12ms, 512MiB or 500000 cycles")
	}
	if us, isTime := inMicroseconds(n, unit); isTime {
		return result.Budget{Limit: us, Unit: trace.Microseconds}, nil
	}
	if scale, isSize := number.BytesIn(unit); isSize {
		return result.Budget{Limit: n * scale, Unit: trace.SizeUnit}, nil
	}
	if strings.EqualFold(unit, trace.Cycles) {
		unit = trace.Cycles
	}
	return result.Budget{Limit: n, Unit: unit}, nil
}
