package plain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/parse"
	"github.com/optrace-gate/optrace-gate/internal/parse/parsetest"
)

// outline gives a table's total and the names of its operators, or its error.
func outline(text string, options parse.Options) string {
	runs, err := parsetest.ReadText(text, options)
	if err != nil {
		return err.Error()
	}
	words := []string{"none"}
	if total := runs[0].Total(); total != nil {
		words[0] = fmt.Sprint(total.Value.Mean())
	}
	for _, row := range runs[0].Operators() {
		words = append(words, row.Name)
	}
	return strings.Join(words, " ")
}

// wantOutlines checks that the outline of each table, below the header if there is one, contains its text.
func wantOutlines(t *testing.T, header string, tables map[string]string) {
	t.Helper()
	for text, want := range tables {
		if got := outline(header+text, parse.Options{}); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestSpellingsOfATotalRow(t *testing.T) {
	for _, name := range []string{
		"Total_time", "TotalTime", "TOTAL (us)", "**Total**", "[total]", "Total inference time:", "total-latency", "Overall", "Model total",
		"Sum", "SUM:", "All", "end-to-end", "Gesamt", "合计", "Total CPU time", "Total (2 ops)", "Total (incl. I/O)",
	} {
		for _, layout := range []string{
			"name,time_us\na,30\nb,10\nNAME,40\n",
			"name,time_us\nNAME,40\na,30\nb,10\n",
			"name,time_us,percent\na,30,75\nb,10,25\nNAME,40,100\n",
			"name,calls,total_us,percent\na,3,30,75\nb,1,10,25\nNAME,4,40,100\n",
			"name,calls,total_us\na,3,30\nb,1,10\nNAME,-,40\n",
			"name,calls,avg_us\na,3,10\nb,2,5\nNAME,5,15\n",
			"name,iteration,time_us\na,0,29\nb,0,10\nNAME,0,39\na,1,31\nb,1,10\nNAME,1,41\n",
			"name,iteration,time_us\na,0,29\nb,0,10\na,1,31\nb,1,10\nNAME,,80\n",
		} {
			text := strings.ReplaceAll(layout, "NAME", name)
			if got := outline(text, parse.Options{}); got != "40 a b" {
				t.Errorf("%q: got %s", text, got)
			}
		}
	}
}

func TestTotalsThatDifferFromTheSum(t *testing.T) {
	wantOutlines(t, "", map[string]string{
		"name,time_us\na,30\nb,10\nEnd-to-end,44\n":                             "44 a b",
		"name,time_us\na,30\nb,10\nTotal,44\nTotal,44\n":                        "44 a b",
		"name,time_us\na,30\nTotal,30\nb,10\nTotal,10\nTotal,70\n":              "may be those of sections or of the model",
		"name,time_us\na,30\nTotal,30\nb,10\nTotal,10\nGrand total,70\n":        "70 a b",
		"name,time_us\nE2E latency,90\na,30\nb,10\n":                            "90 a b",
		"name,time_ms\na,0.61\nb,0.39\nSum,1.01\n":                              "1000 a b",
		"name,time_us\na,30\nb,10\nModel,44\n":                                  `"Model" is close to the sum of the other rows`,
		"name,time_us\na,30\nb,10\nTotal,40\nGrand total,70\n":                  "70 a b",
		"name,calls,total_us\na,3,30\nb,1,10\nTotal,4,40\nGrand total,4,70\n":   "70 a b",
		"name,time_us\na,30\nb,10\nend_logits,5\nwhole_word,5\ntotal_loss,10\n": "60 a b end_logits whole_word total_loss",
	})
}

func TestTotalsWithEmptyCells(t *testing.T) {
	wantOutlines(t, "", map[string]string{
		"id,name,time_us\n1,a,30\n2,b,10\nTotal,,44\n":                                                          "44 a b",
		"id,name,calls,total_us\n1,a,3,30\n2,b,1,10\nTotal,,,44\n":                                              "44 a b",
		"iteration,name,time_us\n0,a,30\n0,b,10\n1,a,30\n1,b,10\nTotal,,80\n":                                   "40 a b",
		"name,calls,avg_us\na,3,10\nb,2,5\nEnd-to-end,,44\n":                                                    "44 a b",
		"name,iteration,time_us\na,0,30\nTotal,0,44\na,1,30\nTotal,1,\na,2,30\nTotal,2,44\n":                    "has a time in only 2 of 3 iterations",
		"name,iteration,calls,total_us\na,0,2,30\nTotal,0,2,44\na,1,2,30\nTotal,1,2,\na,2,2,30\nTotal,2,2,44\n": "has a time in only 2 of 3 iterations",
		"name,calls,avg_us\nTotal,,15\na,3,10\nb,2,5\n":                                                         "40 a b",
		"name,calls,avg_us\na,3,10\nb,2,5\nSum,,15\n":                                                           "40 a b",
		"name,calls,total_us\na,3,30\nb,1,10\ntotal_overhead,,7\n":                                              "47 a b total_overhead",
		"name,calls,total_us\na,3,30\nb,1,10\nModel,,44\n":                                                      `"Model" is close to the sum of the other rows`,
		"name,iteration,time_us\na,0,30\nb,0,10\na,1,30\nb,1,10\nModel,,44\n":                                   "does not name an iteration",
	})
}

func TestATotalAmongMeans(t *testing.T) {
	wantOutlines(t, "name,calls,avg_us\n", map[string]string{
		"a,3,10\nb,2,5\nTotal,5,16\n":  "40 a b", // a sum of the column, before its cells were rounded
		"Total,5,15\na,3,10\nb,2,5\n":  "40 a b",
		"a,3,10\nb,2,5\nTotal,5,8.4\n": "42 a b",
		"a,3,10\nb,2,5\nTotal,1,44\n":  "44 a b",
		"a,4,10\nb,4,5\nTotal,4,16\n":  "64 a b",
		"a,4,10\nb,4,5\nTotal,,17\n":   "68 a b",
		"a,4,10\nb,4,5\nTotal,,60\n":   "60 a b",
		"a,3,10\nb,2,5\nTotal,,25\n":   "its cost is unknown",
	})
}

func TestATotalThatIsLeftOutGivesAWarning(t *testing.T) {
	for text, want := range map[string]string{
		"name,time_us\na,30\nb,10\nTotal,\n":                                  "has no time",
		"name,iteration,time_us\na,0,30\nb,0,10\na,1,30\nb,1,10\nTotal,,44\n": "names no iteration",
		"name,time_us\na,20\nb,10\nTotal,30\nc,10\nTotal,10\n":                "left out as a subtotal",
		"name,avg_us\na,20\nb,10\nTotal,30\nc,10\nTotal,10\n":                 "left out as a subtotal",
		"name,iteration,time_us\na,0,30\nTotal,0,30\nb,0,10\nTotal,0,10\n":    "left out as a subtotal",
	} {
		runs, err := parsetest.ReadText(text, parse.Options{})
		if err != nil || runs[0].Total().Value.Mean() != 40 || len(runs[0].Warnings) != 1 || !strings.Contains(runs[0].Warnings[0], want) {
			t.Errorf("%q: got %s", text, parsetest.Dump(t, runs, err))
		}
	}
}

func TestStatisticsBelowASum(t *testing.T) {
	for text, want := range map[string]string{
		"name,time_us\na,30\nb,10\nSum,40\nAverage,20\nMax,30\n":          "40 a b",
		"name,time_us\na,30\nb,10\nTotal,44\nAverage,20\n":                "44 a b",
		"name,time_us\na,30\nb,10\nTotal,44\nAverage,20\nStd,14\n":        "44 a b",
		"name,calls,total_us\na,3,30\nb,1,10\nTotal,4,44\nAverage,2,20\n": "44 a b",
		"name,calls,avg_us\na,3,10\nb,2,5\nTotal,5,15\nAverage,,7.5\n":    "40 a b",
		"name,time_us\nTotal,60\na,30\nb,10\nMean,20\n":                   "60 a b Mean",
		"name,time_us\nSum,60\na,30\nb,10\nMean,20\n":                     "60 a b Mean",
		"name,time_us\na,30\nb,10\nSum,5\nMean,5\n":                       "50 a b Sum Mean",
	} {
		if got := outline(text, parse.Options{}); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRowsThatAreNoTotal(t *testing.T) {
	wantOutlines(t, "", map[string]string{
		"name,time_us\na,30\nb,10\nSum,5\n":                        "45 a b Sum",
		"name,time_us\na,30\nSum,40\nb,10\n":                       "80 a Sum b",
		"name,time_us\na,30\nSum,10\n":                             "40 a Sum",
		"name,time_us\na,30\nSum,30\n":                             `"Sum" is close to the sum of the other rows`,
		"name,type,time_us\na,Conv,30\nb,Add,10\nSum,Sum,40\n":     "80 a b Sum",
		"name,time_us\nmodel/total,30\ntotal_loss,10\ntotal_1,5\n": "45 model/total total_loss total_1",
		"name,time_us\ntotal_time,30\ntotal_time,50\n":             "40 total_time",
		"name,time_us\na,30\nTotal,30\nTotal latency,45\n":         `both "Total" and "Total latency" may be the table's total`,
	})
	if got := outline("name,time_us\na,30\ntotal_latency,45\n", parse.Options{Independent: true}); got != "none a total_latency" {
		t.Errorf("separate benchmarks: got %s", got)
	}
}
