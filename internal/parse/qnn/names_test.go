package qnn

import (
	"testing"
)

func TestOperatorNames(t *testing.T) {
	for label, want := range map[string][3]string{
		"/stem/Conv_token_1_2:OpId_24 (cycles)": {"/stem/Conv", "", "Conv"},
		"MatMul_7:OpId_46 (cycles)":             {"MatMul_7", "", "MatMul"},
		"Input OpId_2 (cycles)":                 {"Input", "", ""},
		"OpId_28 (cycles)":                      {"OpId_28", "unnamed operator", ""},
		"a:OpId_1,b:OpId_2 (cycles)":            {"a:OpId_1,b", "", ""},
		"x_token_9_pre_reshape":                 {"x_pre_reshape", "", "Reshape"},
		"layer 3 (us)":                          {"layer 3", "", ""},
	} {
		if row := operatorRow(label); [3]string{row.Name, row.Key, row.Type} != want {
			t.Errorf("%s: got name %q, key %q and type %q, want %q", label, row.Name, row.Key, row.Type, want)
		}
	}
}
