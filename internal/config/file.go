package config

import (
	"fmt"
	"iter"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/optrace-gate/optrace-gate/internal/compare"
	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// The limits on a config's size in bytes, and on how many of its mistakes are reported.
const (
	MaxFileSize = 4 << 20
	maxMistakes = 50
)

// document reads the YAML of a config and collects its mistakes. It walks the nodes instead of
// decoding into a struct, so that values are parsed exactly as flags are, and every mistake has a line.
type document struct {
	name     string
	mistakes []error
}

// readFile checks every key of the config, and applies those that the command takes and no flag overrides.
func (s *Settings) readFile(command Command, flags Flags, file *File) []error {
	d := &document{name: file.Name}
	for key, value := range d.pairs(d.parse(file.Data), "the config", "threshold: 10%") {
		switch key.Value {
		case "rules":
			s.Policy.Rules = d.rules(value)
		case "rename":
			s.Policy.Rename = d.renames(value)
		case "findings":
			s.Policy.Findings = d.findings(value)
		default:
			setting, ok := d.lookUp(key, command)
			if !ok {
				continue
			}
			target := newSettings() // a value that does not apply is still checked
			if setting.Commands&command != 0 && len(flags[setting.Name]) == 0 {
				target, s.given[setting.Name] = s, place{d.name, key.Line}
			}
			d.apply(setting, value, target)
		}
	}
	return d.mistakes
}

func (d *document) fail(line int, cause, cure string) {
	d.add(&diag.Error{File: d.name, Line: line, Cause: cause, Cure: cure})
}

func (d *document) add(mistake error) {
	if len(d.mistakes) < maxMistakes {
		d.mistakes = append(d.mistakes, mistake)
	}
}

func isNull(node *yaml.Node) bool { return node == nil || node.Tag == "!!null" }

// resolved follows a YAML alias.
func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// pairs yields a mapping's keys and values. It reports a node that is not a mapping, and a
// repeated key, which would otherwise silently override the first.
func (d *document) pairs(node *yaml.Node, what, example string) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if isNull(node) {
			return
		}
		if node.Kind != yaml.MappingNode {
			d.fail(node.Line, what+" must be keys with values", "write lines such as "+example)
			return
		}
		lines := map[string]int{}
		for pair := range slices.Chunk(node.Content, 2) {
			key := resolved(pair[0])
			if line, repeated := lines[key.Value]; repeated {
				d.fail(key.Line, fmt.Sprintf("%s was already set on line %d", diag.Quote(key.Value), line), "keep one of the two")
				continue
			}
			lines[key.Value] = key.Line
			if !yield(key, resolved(pair[1])) {
				return
			}
		}
	}
}

// scalar passes the text of a single value to set.
func (d *document) scalar(name string, node *yaml.Node, set func(text string) error) {
	var err error
	switch {
	case isNull(node):
		err = &diag.Error{Cause: "has no value", Cure: "give it one, or remove the line"}
	case node.Kind != yaml.ScalarNode:
		err = &diag.Error{Cause: "takes a single value", Cure: "give only one, in quotes if it begins with [ or {"}
	default:
		err = set(node.Value)
	}
	if err != nil {
		d.add(place{d.name, node.Line}.wrap(name, err))
	}
}

// lookUp finds the setting for a key. If several have that name, it prefers the command's own.
func (d *document) lookUp(key *yaml.Node, command Command) (Setting, bool) {
	keys, flagOnly := []string{"rules", "rename", "findings"}, false
	for _, setting := range slices.Concat(For(command), Table) {
		switch {
		case setting.FlagOnly:
			flagOnly = flagOnly || setting.Name == key.Value
		case setting.Name == key.Value:
			return setting, true
		case !slices.Contains(keys, setting.Name):
			keys = append(keys, setting.Name)
		}
	}
	if flagOnly {
		d.fail(key.Line, key.Value+" cannot be set in the config", "give it as the flag --"+key.Value)
	} else {
		d.fail(key.Line, "unknown key "+diag.Quote(key.Value), suggest(key.Value, keys))
	}
	return Setting{}, false
}

// apply stores the value of a key, or each of its values, in target.
func (d *document) apply(setting Setting, node *yaml.Node, target *Settings) {
	values := []*yaml.Node{node}
	if setting.Repeated && node.Kind == yaml.SequenceNode {
		values = node.Content
	}
	for _, value := range values {
		d.scalar(setting.Name, resolved(value), func(text string) error {
			if setting.writes && text != "" && !isSafeToWrite(text) {
				return &diag.Error{
					Cause: diag.Quote(text) + " is not a place that a config may write to",
					Cure:  "give a path below the working directory, without hidden names, ~ or links, or use the flag --" + setting.Name,
				}
			}
			return setting.set(target, text)
		})
	}
}

func (d *document) renames(node *yaml.Node) map[string]string {
	renames, sources := map[string]string{}, map[string]string{}
	for key, value := range d.pairs(node, "rename", "/old/name: /new/name") {
		d.scalar("rename of "+diag.Quote(key.Value), value, func(name string) error {
			if key.Value == "" || name == "" {
				return &diag.Error{Cause: "has an empty name", Cure: "write /old/name: /new/name"}
			}
			if other, taken := sources[name]; taken {
				return &diag.Error{Cause: "gives the same name as that of " + diag.Quote(other), Cure: "rename only one of them"}
			}
			renames[key.Value], sources[name] = name, key.Value
			return nil
		})
	}
	return renames
}

func (d *document) findings(node *yaml.Node) map[result.FindingKind]result.Level {
	levels := map[result.FindingKind]result.Level{}
	for key, value := range d.pairs(node, "findings", "fallback: warn") {
		kind := result.FindingKind(key.Value)
		if !slices.Contains(compare.FindingKinds(), kind) {
			d.fail(key.Line, "unknown kind of finding "+diag.Quote(key.Value), suggest(key.Value, compare.FindingKinds()))
			continue
		}
		d.scalar(key.Value, value, func(text string) (err error) {
			levels[kind], err = oneOf(result.Fail, result.Warn, result.Note, result.Off)(text)
			return err
		})
	}
	return levels
}
