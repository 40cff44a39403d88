package record

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/machine"
	"github.com/optrace-gate/optrace-gate/internal/parse/onnxruntime"
	"github.com/optrace-gate/optrace-gate/internal/record/feed"
	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// run profiles the model in a process of its own, and adds to notes what the user should know. After an
// error, output has the end of what the process printed if that may explain it.
func (r *recording) run(ctx context.Context, n int, notes *[]string) (output []string, err error) {
	options := r.provider.options(r.ProviderOptions)
	req := request{Model: r.Model, Prefix: filepath.Join(r.dir, "profile-"+strconv.Itoa(n)), Providers: r.provider.chain(), Options: maps.Clone(options), Threads: r.Threads}
	if r.provider.short == qnn {
		req.Options[ownProfileOption] = filepath.Join(r.dir, fmt.Sprintf("qnn-%d-%d.csv", n, r.idLimit)) // the provider appends
	}
	p, runtime, err := r.startRuntime(ctx, req)
	if p == nil {
		return nil, err
	}
	var feeds []feed.Feed
	var result reply
	if err == nil {
		feeds, result, err = r.infer(p, runtime)
	}
	p.close() // QNN's file is complete only now
	if f, ok := errors.AsType[*failure](err); ok {
		if f.crashed {
			output = p.output.Lines()
		}
		return output, r.explain(f, feeds)
	}
	if err == nil {
		for _, f := range feeds {
			*notes = append(*notes, f.Describe())
		}
		setup := onnxruntime.Setup{Facts: r.facts(runtime, options, feeds), Passes: peaksOf(r.passes(feeds), result.Peaks, len(feeds))}
		err = r.keepProfiles(n, result.Profile, req.Options[ownProfileOption], setup, notes)
	}
	if errors.Is(err, errFellBack) {
		output = p.output.Lines()
	}
	return output, err
}

// infer takes the script from its first reply to its last.
func (r *recording) infer(p *process, runtime reply) (feeds []feed.Feed, result reply, err error) {
	if !slices.Contains(runtime.Providers, r.provider.name()) {
		return nil, result, r.provider.missing(r.Python, runtime)
	}
	session, err := p.receive(loading)
	if err != nil {
		return nil, result, err
	}
	if !slices.Contains(session.Providers, r.provider.name()) {
		return nil, result, r.fellBack(r.provider.notStarted())
	}
	if feeds, err = feed.Plan(session.Inputs, r.Shapes, feed.IDLimits[r.idLimit]); err != nil {
		diag.AsError(err).File = r.Model
		return nil, result, err
	}
	p.send(plan{r.passes(feeds)})
	result, err = p.receive(running)
	return feeds, result, err
}

// passes first runs each feed a few times, which is when the runtime allocates its buffers, and then
// gives each the rest of its inferences.
func (r *recording) passes(feeds []feed.Feed) (passes []pass) {
	const allocating = 3
	first := min(allocating, r.Iterations)
	for _, inferences := range []int{first, r.Iterations - first} {
		for _, f := range feeds {
			passes = append(passes, pass{f.Tensors, inferences})
		}
	}
	return passes
}

// peaksOf gives each pass the peak memory after its feed's first pass. Later peaks would include the
// profiler's events, which stay in memory until the end.
func peaksOf(passes []pass, peaks []float64, feeds int) []onnxruntime.Pass {
	all := make([]onnxruntime.Pass, len(passes))
	for i, p := range passes {
		all[i] = onnxruntime.Pass{Inferences: p.Inferences, PeakMemory: peaks[i%feeds]}
	}
	return all
}

func (r *recording) facts(runtime reply, options map[string]string, feeds []feed.Feed) map[string]string {
	facts := map[string]string{
		"runtime": "onnxruntime " + runtime.Version, "provider": r.provider.name(), "provider options": describeOptions(options),
		"threads": strconv.Itoa(r.Threads), trace.FactProcessor: strings.Join(strings.Fields(machine.Processor()), " "), trace.FactSystem: runtime.System,
		trace.FactInputs: trace.FormatFeeds(slice.Map(feeds, func(f feed.Feed) []trace.FedInput { return f.Inputs })),
	}
	if slices.ContainsFunc(feeds, feed.Feed.HasIDs) {
		facts["integers below"] = strconv.Itoa(feed.IDLimits[r.idLimit])
	}
	maps.DeleteFunc(facts, func(_, value string) bool { return value == "" })
	return facts
}
