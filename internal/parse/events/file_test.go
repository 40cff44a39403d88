package events

import (
	"testing"
)

func TestThousandths(t *testing.T) {
	for text, want := range map[string]int64{
		"0": 0, "12": 12000, "1.5": 1500, "0.0005": 1, "0.00049": 0, "1e3": 1e6, "-2.5": -2500,
		"4203669604595.407": 4203669604595407, "1661203462584767.001": 1661203462584767001,
	} {
		if got, ok := ParseThousandths([]byte(text)); !ok || got != want {
			t.Errorf("%s: got %d, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", "NaN", "Infinity", "null", "1,5", "1.2.3", "12us", "99999999999999999999999"} {
		if got, ok := ParseThousandths([]byte(text)); ok {
			t.Errorf("%q was read as %d", text, got)
		}
	}
}
