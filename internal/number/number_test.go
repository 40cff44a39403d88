package number

import (
	"math"
	"testing"
)

func TestFormats(t *testing.T) {
	for i, test := range []struct{ got, want string }{
		{Fixed(1234567.891, 2), "1,234,567.89"},
		{Fixed(-999.96, 1), "-1,000.0"},
		{Fixed(-0.001, 1), "0.0"},
		{Fixed(1e300, 0), "1e+300"},
		{Fixed(1.234e15, 0), "1.23e+15"},
		{Fixed(1.234e-9, 11), "1.23e-09"},
		{Signed(1.5, 1), "+1.5"},
		{Signed(-1.5, 1), "-1.5"},
		{Signed(0.01, 1), "0.0"},
		{Brief(0), "0"},
		{Brief(0.5), "0.5"},
		{Brief(12.345), "12.3"},
		{Brief(100), "100"},
		{Brief(1234.6), "1,235"},
		{Brief(1.5e20), "1.5e+20"},
		{SignedAmount(66<<20, "bytes"), "+66 MiB"},
		{Pair(9900, "→", 18500, "us"), "9.9 → 18.5 ms"},
		{Pair(4000, "→", 2700, "us"), "4.0 → 2.7 ms"},
		{Pair(10400, "→", 12200, "us"), "10.4 → 12.2 ms"},
		{Pair(17610, "→", 31470, "us"), "17.6 → 31.5 ms"},
		{Pair(22<<20, "to", 88<<20, "bytes"), "22 to 88 MiB"},
		{Pair(0, "to", 3<<20, "bytes"), "0 bytes to 3 MiB"},
		{Times(3.52), "3.5×"},
		{Times(12.4), "12×"},
		{Int(-1200), "-1,200"},
		{Count(0, "run"), "0 runs"},
		{Count(1, "run"), "1 run"},
		{Count(1200, "operator"), "1,200 operators"},
		{Percent(0.12), "12.0%"},
		{Percent(0.9996), "100%"},
		{SignedPercent(-0.0001), "0.0%"},
		{SignedPercent(-0.034), "-3.4%"},
		{SignedPercent(12.5), "+1,250%"},
		{RoughPercent(0), "0%"},
		{RoughPercent(0.00042), "0.04%"},
		{RoughPercent(0.004), "0.4%"},
		{RoughPercent(0.12), "12%"},
		{RoughPercent(-0.125), "12.5%"},
		{RoughPercent(0.874), "87%"},
		{RoughPercent(12.5), "1,250%"},
		{Setting(0.0025), "0.25%"},
		{Setting(0.07), "7%"},
		{Setting(15), "1500%"},
	} {
		if test.got != test.want {
			t.Errorf("case %d: got %q, want %q", i, test.got, test.want)
		}
	}
}

func TestPlaces(t *testing.T) {
	for value, want := range map[float64]int{0: 0, 0.05: 4, -1.5: 2, 99: 1, 12345: 0, math.Inf(1): 0} {
		if got := Places(value, 3); got != want {
			t.Errorf("Places(%v, 3) = %d, want %d", value, got, want)
		}
	}
}

func TestRangesSharesAndEstimates(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{PercentRange(-0.034, 0.12), "-3.4 to +12.0%"},
		{PercentRange(0.5, 1.5), "+50.0 to +150%"},
		{SharePercent(0.0001), "<0.1%"},
		{SharePercent(0), "0.0%"},
		{EstimatedPercent(0.05), "5.0%"},
		{EstimatedPercent(0.114), "11%"},
		{PercentOf(1, 3), "33%"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}
