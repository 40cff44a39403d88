package clip

import "testing"

func TestClip(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{Middle("abcdef", 2, 3), "abcdef"},
		{Middle("µµµµµµ", 2, 3), "µµµµµµ"},
		{Middle("aµcdefg", 2, 3), "aµ…efg"},
		{End("abcdef", 6), "abcdef"},
		{End("abcdefg", 6), "abc…"},
		{End("µµµµ", 6), "µ…"},
		{List(nil, ", ", 2), ""},
		{List([]string{"a", "b"}, ", ", 2), "a, b"},
		{List([]string{"a", "b", "c", "d"}, "; ", 2), "a; b; and 2 more"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}
