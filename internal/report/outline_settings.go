package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/result"
)

// dataSummary says how much data each side had, and what warmup was dropped.
func (d *groupedResult) dataSummary() Phrase {
	if d.Baseline == nil || d.Current == nil {
		return nil
	}
	before, after := sampleCounts(d.Baseline), sampleCounts(d.Current)
	if before == after {
		return plainf("Each side: %s.", after)
	}
	return plainf("Baseline: %s. Current: %s.", before, after)
}

// sampleCounts is "3 runs, 81 inferences after dropping 9 as warmup".
func sampleCounts(side *result.Side) string {
	text := count(side.Runs, "run")
	if side.Inferences > 0 {
		text += ", " + count(side.Inferences, ifElse(side.Independent, "sample", "inference"))
	}
	if side.Warmup > 0 {
		return text + " after dropping " + grouped(side.Warmup) + " as warmup"
	}
	return text + ", no warmup dropped"
}

// settingsFold holds what is the same in every report of a project: how to read it, and the settings.
func (d *groupedResult) settingsFold() block {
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
			value = concat(factValue(before[key]), plainf(" → "), value)
		}
		return entry{text: concat(plainf("%s: ", elide(key, maxDetailLength)), value)}
	}}
	legend := plainf("Baseline and Current are the figures that were judged, over n samples, and Change compares them. " +
		"They resist noise; where they are about the mean, ± gives the standard deviation.")
	return markdownOnly{fold{title: "Settings and set-up", blocks: []block{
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

func factValue(value string) Phrase {
	return ifElse(value == "", plainf("not known"), code(value, maxTitleLength))
}

// settings lists the policy under the names of its flags.
func settings(policy *result.Settings) Phrase {
	if policy == nil {
		return nil
	}
	var parts []Phrase
	add := func(when bool, name, value string) {
		if when {
			parts = append(parts, code(strings.TrimSpace("--"+name+" "+value), maxDetailLength))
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
