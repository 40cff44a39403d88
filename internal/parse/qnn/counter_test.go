package qnn

import (
	"strings"
	"testing"

	"github.com/optrace-gate/optrace-gate/internal/slice"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

func namesOf(rows []*trace.Row) string {
	return strings.Join(slice.Map(rows, func(row *trace.Row) string { return row.Name }), " ")
}

func TestCounterIsRemovedOnlyWhereMostNamesHaveIt(t *testing.T) {
	for labels, want := range map[string]string{
		"Input Mul_3 Mul_1_3 Mul_3_3 Output":      "Input Mul Mul_1 Mul_3 Output",
		"Mul_12 Mul_12_12 OpId_7":                 "Mul Mul_12 OpId_7",
		"Mul_6 Add_6 Relu_3 Tanh_3":               "Mul Add Relu Tanh",
		"Mul_6 Add_6 Sub_6 x_token_1_reshape_4":   "Mul Add Sub x_reshape",
		"Conv_3_token_1_2 Conv_token_7_2 Gemm_3":  "Conv_3 Conv Gemm",
		"A_3 B_3 C_3 D_3 E_3 F_3 G_3 Mul_2 Mul_4": "A B C D E F G Mul_2 Mul_4",
		"Mul Mul_1 Mul_2 Mul_3":                   "Mul Mul_1 Mul_2 Mul_3",
		"Conv_token_1 Mul_3 Add_3":                "Conv Mul_3 Add_3",
		"Conv_2 Relu_3 Conv_4 Relu_5":             "Conv_2 Relu_3 Conv_4 Relu_5",
		"Mul_1 Add_1":                             "Mul_1 Add_1",
		"a_03 b_03 _3 3":                          "a_03 b_03 _3 3",
	} {
		var vote counterVote
		rows := slice.Map(strings.Fields(labels), func(label string) *trace.Row {
			row := operatorRow(label)
			vote.add(row, label)
			return row
		})
		if vote.trim(); namesOf(rows) != want {
			t.Errorf("%s: got %s, want %s", labels, namesOf(rows), want)
		}
	}
}

func TestCounterInNamesWithoutTokens(t *testing.T) {
	for labels, want := range map[string]string{
		"Conv Conv_1 Conv_3 MaxPool Add_3 Add_3_3": "Conv Conv_1 Conv_3 MaxPool Add Add_3",
		"Conv Conv_3 Add Add_3":                    "Conv Conv_3 Add Add_3",
	} {
		rows := slice.Map(strings.Fields(labels), operatorRow)
		if trimCounterWithoutTokens(rows); namesOf(rows) != want {
			t.Errorf("%s: got %s, want %s", labels, namesOf(rows), want)
		}
	}
}
