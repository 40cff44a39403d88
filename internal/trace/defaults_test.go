package trace

import "testing"

func TestOnlyADefaultSizeExplainsAnotherInput(t *testing.T) {
	const fact = "mask=(1)x8, a=b:0=(1)x3x224x(224)"
	inputs := ParseDefaultInputs(fact)
	if len(inputs) != 2 || inputs[0].String()+", "+inputs[1].String() != fact || ParseDefaultInputs("") != nil {
		t.Fatalf("got %v", inputs)
	}
	for _, test := range []struct {
		own, other string
		want       bool
	}{
		{"1x3x224x224", "8x3x224x224", true},
		{"1x3x224x224", "1x3x640x640", true},
		{"1x3x224x224", "1x3x640x224", false}, // the model itself changed that size
		{"1x3x224x224", "8x3x224", false},
		{"1x3x32x32", "8x3x32x32", false}, // another input
	} {
		if got := inputs[1].Explains(test.own, test.other); got != test.want {
			t.Errorf("%s against %s: got %v", test.own, test.other, got)
		}
	}
}
