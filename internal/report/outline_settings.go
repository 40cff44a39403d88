package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

// dataSummary says how much data each side had, and how much was dropped as warmup.
func (g *groupedResult) dataSummary() Phrase {
	if g.Baseline == nil || g.Current == nil {
		return nil
	}
	before, after := sampleCounts(g.Baseline), sampleCounts(g.Current)
	if before == after {
		return plainf("Each side: %s.", after)
	}
	return plainf("Baseline: %s. Current: %s.", before, after)
}

// sampleCounts is "3 runs, 81 inferences after dropping 9 as warmup".
func sampleCounts(side *result.Side) string {
	text := number.Count(side.Runs, "run")
	if side.Inferences > 0 {
		text += ", " + number.Count(side.Inferences, ifElse(side.Independent, "sample", "inference"))
	}
	if side.Warmup > 0 {
		return text + " after dropping " + number.Int(side.Warmup) + " as warmup"
	}
	return text + ", no warmup dropped"
}

// settingsFold holds what seldom changes from one report to the next: the settings, the facts about
// each side's set-up, and how to read the tables.
func (g *groupedResult) settingsFold() block {
	if g.Baseline == nil || g.Current == nil {
		return nil
	}
	before, after := factsOf(g.Baseline), factsOf(g.Current)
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
		"They are chosen to be robust to noise. Where they are close to the mean, ± gives the standard deviation.")
	return markdownOnly{fold{title: "Settings and set-up", blocks: []block{
		paragraph{text: settings(g.Settings)}, facts, paragraph{text: legend},
	}}}
}

func factsOf(side *result.Side) map[string]string {
	facts := map[string]string{"format": side.Format}
	maps.Copy(facts, side.Facts)
	if side.Partitions > 0 {
		facts["partitions"] = number.Int(side.Partitions)
	}
	return facts
}

func factValue(value string) Phrase {
	return ifElse(value == "", plainf("not known"), code(value, maxTitleLength))
}

// settings lists the settings as command-line flags.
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
	add(true, "threshold", number.Setting(policy.Threshold))
	if policy.TotalThreshold != nil {
		add(true, "total-threshold", number.Setting(*policy.TotalThreshold))
	}
	add(policy.Ceiling > 0, "ceiling", number.Setting(policy.Ceiling))
	add(true, "min-share", number.Setting(policy.MinShare))
	add(policy.MinDelta > 0, "min-delta", strings.ReplaceAll(number.Brief(policy.MinDelta), ",", "")+"us")
	add(true, "new-threshold", number.Setting(policy.NewThreshold))
	add(true, "variance", string(policy.Variance))
	add(policy.Variance != result.Off, "variance-threshold", number.Brief(policy.VarianceThreshold))
	add(true, "alpha", number.Brief(policy.Alpha))
	add(policy.Paired, "paired", "")
	add(policy.TotalsOnly, "totals-only", "")
	return join(" ", parts...)
}
