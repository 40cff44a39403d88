package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

// measured says how much data each side had, and what warmup was dropped.
func (d *digest) measured() phrase {
	if d.Baseline == nil || d.Current == nil {
		return nil
	}
	before, after := extent(d.Baseline), extent(d.Current)
	if before == after {
		return words("Each side: %s.", after)
	}
	return words("Baseline: %s. Current: %s.", before, after)
}

// extent is "3 runs, 81 inferences after dropping 9 as warmup".
func extent(side *result.Side) string {
	text := count(side.Runs, "run")
	if side.Inferences > 0 {
		text += ", " + count(side.Inferences, pick(side.Independent, "sample", "inference"))
	}
	if side.Warmup > 0 {
		return text + " after dropping " + grouped(side.Warmup) + " as warmup"
	}
	return text + ", no warmup dropped"
}

// setup holds what is the same in every report of a project: how to read it, and the settings.
func (d *digest) setup() block {
	if d.Baseline == nil || d.Current == nil {
		return nil
	}
	before, after := factsOf(d.Baseline), factsOf(d.Current)
	all := maps.Clone(before)
	maps.Copy(all, after)
	keys := slices.Sorted(maps.Keys(all))
	facts := list{len(keys), func(i int) entry {
		key := keys[i]
		value := factValue(after[key])
		if before[key] != after[key] {
			value = concat(factValue(before[key]), words(" → "), value)
		}
		return entry{text: concat(words("%s: ", elide(key, longestDetail)), value)}
	}}
	legend := words("Baseline and Current are the figures that were judged, over n samples, and Change compares them. " +
		"They resist noise; where they are about the mean, ± gives the standard deviation.")
	return reference{fold{title: "Settings and set-up", blocks: []block{
		paragraph{text: settings(d.Settings)}, facts, paragraph{text: legend},
	}}}
}

func factsOf(side *result.Side) map[string]string {
	facts := map[string]string{"format": side.Format}
	maps.Copy(facts, side.Facts)
	if side.Partitions > 0 {
		facts["partitions"] = grouped(side.Partitions)
	}
	return facts
}

func factValue(value string) phrase {
	return pick(value == "", words("not known"), code(value, longestTitle))
}

// settings lists the policy under the names of its flags.
func settings(policy *result.Settings) phrase {
	if policy == nil {
		return nil
	}
	var parts []phrase
	add := func(when bool, name, value string) {
		if when {
			parts = append(parts, code(strings.TrimSpace("--"+name+" "+value), longestDetail))
		}
	}
	add(true, "threshold", setting(policy.Threshold))
	if policy.TotalThreshold != nil {
		add(true, "total-threshold", setting(*policy.TotalThreshold))
	}
	add(policy.Ceiling > 0, "ceiling", setting(policy.Ceiling))
	add(true, "min-share", setting(policy.MinShare))
	add(policy.MinDelta > 0, "min-delta", strings.ReplaceAll(brief(policy.MinDelta), ",", "")+"us")
	add(true, "new-threshold", setting(policy.NewThreshold))
	add(true, "variance", string(policy.Variance))
	add(policy.Variance != result.Off, "variance-threshold", brief(policy.VarianceThreshold))
	add(true, "alpha", brief(policy.Alpha))
	add(policy.Paired, "paired", "")
	add(policy.TotalsOnly, "totals-only", "")
	return join(" ", parts...)
}
