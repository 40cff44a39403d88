package html

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/number"
	"github.com/optrace-gate/optrace-gate/internal/report"
	"github.com/optrace-gate/optrace-gate/internal/result"
)

var historyLayout = layout{
	template: "assets/history/history.html",
	script:   "assets/history/main.js",
	styles:   []string{"assets/css/base.css", "assets/css/page.css", "assets/history/history.css"},
}

const (
	openEvents   = 6   // of a machine; older ones are folded
	listedEvents = 300 // of a machine; older ones are only marked in the charts
	eventCharts  = 7   // the most series that one event shows
)

// historyPage is what the history's template sees.
type historyPage struct {
	frame
	tally
	Extent    string // such as "2 machines, 140 commits"
	Threshold string
	Warnings  []string
	Machines  []machineCard
}

type machineCard struct {
	tally
	Name, Extent string
	Commits      int
	Open, Folded []eventLine
	LeftOut      string // such as "12 older changes"; empty if all are listed
}

type eventLine struct {
	From, To commit
	Creep    bool
	Worse    bool
	Sentence report.Phrase
	Series   string // the indices of the series to show, separated by spaces
	At       int    // the index of To
	Between  int    // how many unmeasured commits lie before To
}

// tally counts events.
type tally struct{ worse, better, creeping int }

// History writes the page for a store's history.
func History(w io.Writer, h *result.History) error {
	p := historyPage{Threshold: number.Setting(h.Threshold), Warnings: h.Warnings}
	commits := map[string]bool{}
	for _, m := range h.Machines {
		p.Machines = append(p.Machines, newMachineCard(m))
		p.count(m.Events)
		for _, c := range m.Commits {
			commits[c.ID] = true
		}
	}
	var drawn any
	if len(commits) > 0 {
		p.Extent = number.Count(len(h.Machines), "machine") + ", " + number.Count(len(commits), "commit")
		drawn = historyData(h)
	}
	return historyLayout.write(w, drawn, func(f frame) any {
		p.frame = f
		return p
	})
}

func (t *tally) count(events []result.Event) {
	for _, e := range events {
		switch {
		case e.Creep:
			t.creeping++
		case e.Change > 0:
			t.worse++
		default:
			t.better++
		}
	}
}

// Changes returns the counts in words.
func (t tally) Changes() string {
	var parts []string
	if t.worse > 0 {
		parts = append(parts, number.Count(t.worse, "step")+" for the worse")
	}
	if t.better > 0 {
		parts = append(parts, number.Count(t.better, "step")+" for the better")
	}
	if t.creeping > 0 {
		parts = append(parts, number.Count(t.creeping, "creep"))
	}
	return cmp.Or(strings.Join(parts, ", "), "no steps or creep")
}

func newMachineCard(m *result.MachineHistory) machineCard {
	card := machineCard{
		Name:    cmp.Or(m.Name, "Unnamed machine"),
		Extent:  fmt.Sprintf("%s, %s series", number.Count(len(m.Commits), "commit"), number.Int(len(m.Series))),
		Commits: len(m.Commits),
	}
	card.count(m.Events)
	for i, e := range m.Events[:min(len(m.Events), listedEvents)] {
		line := eventLine{
			From: newCommit(m.Commits[e.From]), To: newCommit(m.Commits[e.To]), At: e.To, Between: m.Commits[e.To].Unmeasured,
			Creep: e.Creep, Worse: e.Change > 0, Sentence: report.EventSentence(e), Series: eventSeries(m, e),
		}
		if i < openEvents {
			card.Open = append(card.Open, line)
		} else {
			card.Folded = append(card.Folded, line)
		}
	}
	if rest := len(m.Events) - listedEvents; rest > 0 {
		card.LeftOut = number.Count(rest, "older change")
	}
	return card
}

// eventSeries returns the indices of the event's own series and of the first few that explain it.
func eventSeries(m *result.MachineHistory, e result.Event) string {
	var indices []string
	for _, s := range slices.Concat([]*result.Series{e.Series}, e.Behind, e.Added, e.Removed) {
		if i := slices.Index(m.Series, s); i >= 0 {
			indices = append(indices, strconv.Itoa(i))
		}
		if len(indices) == eventCharts {
			break
		}
	}
	return strings.Join(indices, " ")
}
