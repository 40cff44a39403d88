package trace

import (
	"cmp"
	"strconv"
	"strings"
)

// FactInputs lists the inputs that a recorder fed the model, with a semicolon between its feeds. A size that
// neither the user nor the model gave is in brackets: "ids=(1)x16, mask=(1)x(16); ids=(1)x32, mask=(1)x(32)".
const FactInputs = "inputs"

// FedInput is one item of FactInputs.
type FedInput struct {
	Name  string
	Sizes []FedSize
}

// FedSize is the size of one dimension, and whether the recorder chose it.
type FedSize struct {
	Size   int
	Chosen bool
}

func (s FedSize) String() string {
	if s.Chosen {
		return "(" + strconv.Itoa(s.Size) + ")"
	}
	return strconv.Itoa(s.Size)
}

func (in FedInput) String() string { return in.Name + "=" + joinDimensions(in.Sizes, FedSize.String) }

// Shape returns the sizes without brackets, as in 1x16.
func (in FedInput) Shape() string {
	return joinDimensions(in.Sizes, func(s FedSize) string { return strconv.Itoa(s.Size) })
}

func joinDimensions(sizes []FedSize, format func(FedSize) string) string {
	return cmp.Or(join(sizes, format, "x"), "scalar")
}

func join[T any](items []T, format func(T) string, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return strings.Join(texts, separator)
}

// FormatFeeds returns the value of FactInputs.
func FormatFeeds(feeds [][]FedInput) string {
	return join(feeds, func(feed []FedInput) string { return join(feed, FedInput.String, ", ") }, "; ")
}

// ParseFeeds reads the value of FactInputs.
func ParseFeeds(fact string) (feeds [][]FedInput) {
	for text := range strings.SplitSeq(fact, "; ") {
		var feed []FedInput
		for item := range strings.SplitSeq(text, ", ") {
			if at := strings.LastIndexByte(item, '='); at >= 0 {
				feed = append(feed, FedInput{item[:at], ParseFedSizes(item[at+1:])})
			}
		}
		if feed != nil {
			feeds = append(feeds, feed)
		}
	}
	return feeds
}

// ParseFedSizes reads a shape such as (1)x16. It returns nothing unless every size is a number.
func ParseFedSizes(shape string) (sizes []FedSize) {
	for text := range strings.SplitSeq(shape, "x") {
		size, err := strconv.Atoi(strings.Trim(text, "()"))
		if err != nil {
			return nil
		}
		sizes = append(sizes, FedSize{size, strings.HasPrefix(text, "(")})
	}
	return sizes
}
