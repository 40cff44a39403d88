package trace

import (
	"reflect"
	"testing"
)

func TestFeedsAreReadAsTheyWereWritten(t *testing.T) {
	const fact = "a=b:0=(1)x3, k=scalar; a=b:0=8x3, k=scalar"
	want := [][]FedInput{
		{{"a=b:0", []FedSize{{1, true}, {3, false}}}, {"k", nil}},
		{{"a=b:0", []FedSize{{8, false}, {3, false}}}, {"k", nil}},
	}
	if got := ParseFeeds(fact); !reflect.DeepEqual(got, want) || FormatFeeds(got) != fact || ParseFeeds("") != nil {
		t.Errorf("got %v", got)
	}
}
