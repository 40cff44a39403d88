package pathspec

import (
	"cmp"
	"path/filepath"
	"strings"
)

// NaturalOrder compares numbers within names by value, so that run-2 comes before run-10.
// The order is the same on every platform.
func NaturalOrder(a, b string) int {
	x, y := filepath.ToSlash(a), filepath.ToSlash(b)
	for x != "" && y != "" {
		m, n := leadingDigits(x), leadingDigits(y)
		order := cmp.Compare(x[0], y[0])
		if m > 0 && n > 0 {
			i, j := strings.TrimLeft(x[:m], "0"), strings.TrimLeft(y[:n], "0")
			order = cmp.Or(cmp.Compare(len(i), len(j)), cmp.Compare(i, j))
		}
		if order != 0 {
			return order
		}
		x, y = x[max(m, 1):], y[max(n, 1):]
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(a, b))
}

func leadingDigits(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }
