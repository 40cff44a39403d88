package report

import (
	"encoding/json"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// exampleHistory is synthetic. It has an event of each form.
func exampleHistory() *result.History {
	m := &result.MachineHistory{Name: "npu"}
	for i, subject := range []string{"Start", "Widen the second block", "Use a new head", "Tidy up"} {
		m.Commits = append(m.Commits, result.Commit{ID: strings.Repeat(string(rune('a'+i)), 40), Subject: subject, Time: time.Date(2026, 3, 10+i, 9, 0, 0, 0, time.UTC), Unmeasured: i / 2})
	}
	series := func(kind trace.Scope, name, unit string, values ...float64) *result.Series {
		s := &result.Series{Label: result.Label{ID: string(kind) + ":" + name, Kind: kind, Name: name, Unit: unit}, At: []int32{0, 1, 2, 3}[4-len(values):], Values: values, Low: values, High: values}
		m.Series = append(m.Series, s)
		return s
	}
	total, block := series(trace.Total, "run", "us", 1000, 1300, 520, 600), series(trace.Block, "/b2", "us", 400, 700, 200, 230)
	head, rate := series(trace.Operator, "/head/Gemm", "us", 90, 104), series(trace.Metric, "decode", "tok/s", 50, 40, 40, 40)
	total.Steps = []result.Move{{From: 0, To: 1, Before: 1000, After: 1300, Change: 0.3}, {From: 1, To: 2, Before: 1300, After: 520, Change: -0.6}}
	total.Creep = &result.Move{From: 2, To: 3, Before: 520, After: 600, Change: 0.154}
	rate.Better, rate.Steps = trace.Higher, []result.Move{{From: 0, To: 1, Before: 50, After: 40, Change: 0.2}}
	m.Events = []result.Event{
		{Move: *total.Creep, Creep: true, Series: total, Widespread: true},
		{Move: total.Steps[1], Series: total, Added: []*result.Series{head}},
		{Move: total.Steps[0], Series: total, Behind: []*result.Series{block}, AlsoIn: []string{"1x256"}},
		{Move: rate.Steps[0], Series: rate},
	}
	return &result.History{Threshold: 0.1, Machines: []*result.MachineHistory{m}, Warnings: []string{"a file is damaged"}}
}

func historyText(w io.Writer, h *result.History) error {
	return HistoryText(w, h, Terminal{Width: 100})
}

func TestHistoryGolden(t *testing.T) {
	for ending, write := range map[string]func(io.Writer, *result.History) error{"md": HistoryMarkdown, "txt": historyText, "json": HistoryJSON} {
		golden(t, "history."+ending, rendered(t, write, exampleHistory()))
	}
}

func TestHostileTextStaysTextInAHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := exampleHistory()
		for i := range h.Machines[0].Commits {
			h.Machines[0].Commits[i].Time = time.Time{} // its fields cannot be filled
		}
		fillWithHostileText(reflect.ValueOf(h), func() string { return hostileText().Draw(t, "text") })
		checkMarkdown(t, rendered(t, HistoryMarkdown, h))
		checkLog(t, rendered(t, historyText, h))
		text := rendered(t, HistoryJSON, h)
		if checkLog(t, text); !json.Valid([]byte(text)) {
			t.Fatalf("this is not JSON:\n%s", text)
		}
	})
}

func TestATrendSurvivesASavedReport(t *testing.T) {
	res := examples()["fail"]
	now := *res.Rows[0].Current.Median
	res.History, res.Rows[0].Trend = &result.HistorySource{Machine: "npu", Commits: []string{"a", "b"}}, []float64{now / 2, now / 2, now * 0.8}
	saved, err := Load("report.json", strings.NewReader(rendered(t, JSON, res)))
	if err != nil {
		t.Fatal(err)
	}
	text := rendered(t, Markdown, saved)
	for _, want := range []string{"Trend of the total over 3 commits: `▁▁▅`", "and now `█`", "Compared with 2 commits of the machine `npu`, from `a` to `b`."} {
		if !strings.Contains(text, want) {
			t.Errorf("the comment lacks %q:\n%s", want, text)
		}
	}
}
