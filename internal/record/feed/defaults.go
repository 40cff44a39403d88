package feed

import (
	"slices"
	"strings"

	"github.com/optrace-gate/optrace-gate/internal/lazy"
)

// The defaults of dynamic dimensions. A batch is 1.
const (
	defaultLength   = 64 // CLIP's text encoder, for one, takes no more than 77 tokens
	defaultSamples  = 16000
	defaultPixels   = 224
	defaultChannels = 3
)

// These patterns match the names of dimensions.
var (
	totalDim   = lazy.Regexp(`(?i)^total|past.*\+|\+.*past`) // a cache together with the new tokens
	pastDim    = lazy.Regexp(`(?i)past|cache`)
	batchDim   = lazy.Regexp(`(?i)batch|^(b|bs)$`)
	lengthDim  = lazy.Regexp(`(?i)seq|len|time|frame|token`)
	pixelDim   = lazy.Regexp(`(?i)height|width`)
	channelDim = lazy.Regexp(`(?i)channel`)
)

// guess returns the size of a dimension that has nothing to do with a cache.
func (s *sizes) guess(d dimension) int {
	// Exporters often give each input's dimensions names of their own, even where they must be equal.
	for _, shape := range s.given {
		if d.axis == 0 && len(shape.Sizes) > 0 && !lengthDim().MatchString(d.name()) || len(shape.Sizes) == len(d.Dims) && !caches().MatchString(shape.Name) {
			return shape.Sizes[d.axis]
		}
	}
	return s.useDefault(d, d.usualSize())
}

// useDefault notes that a dimension's size follows from nothing that the user or the model gave, and returns it.
func (s *sizes) useDefault(d dimension, size int) int {
	s.defaulted = append(s.defaulted, d.key())
	return size
}

func (d dimension) usualSize() int {
	name, isImage := d.name(), len(d.Dims) == 4
	channelsLast := isImage && slices.Contains([]any{1.0, 3.0, 4.0}, d.Dims[3])
	switch {
	case batchDim().MatchString(name):
		return 1
	case pixelDim().MatchString(name):
		return defaultPixels
	case channelDim().MatchString(name):
		return defaultChannels
	case d.axis == len(d.Dims)-1 && len(d.Dims) <= 2 && strings.Contains(d.Type, "float") && waveforms().MatchString(d.Name):
		return defaultSamples
	case lengthDim().MatchString(name):
		return defaultLength
	case d.axis == 0:
		return 1
	case isImage && d.axis == 1 && !channelsLast:
		return defaultChannels
	case isImage:
		return defaultPixels
	}
	return defaultLength
}

// guessForMask returns the size of a mask's dimension that no other input shares. It follows the
// model's main input, and covers the cache too.
func (s *sizes) guessForMask(d dimension) int {
	main := s.shapeOf(s.mainInput())
	switch fromEnd := len(d.Dims) - d.axis; {
	case len(main) < 2:
		return s.guess(d)
	case d.axis == 0 && len(d.Dims) > 1:
		return main[0]
	case len(main) == 4 && fromEnd <= 2: // of an image
		return main[len(main)-fromEnd]
	case fromEnd == 1:
		return s.past + s.length()
	case fromEnd == 2:
		return s.length()
	}
	return 1
}

func (in Input) isMask() bool { return masks().MatchString(in.Name) }

// mainInput returns the first input that has a batch and is no mask or cache, or the zero Input.
func (s *sizes) mainInput() Input {
	for _, in := range s.inputs {
		if len(in.Dims) > 1 && !in.isMask() && !caches().MatchString(in.Name) {
			return in
		}
	}
	return Input{}
}

// length returns the length of the main input's sequence: the size of its last dynamic dimension
// besides the batch, or else of its second dimension.
func (s *sizes) length() int {
	dims := s.mainInput().dimensions()
	if len(dims) == 0 {
		return 1
	}
	for i, d := range slices.Backward(dims) {
		if _, isFixed := d.fixed(); !isFixed && !batchDim().MatchString(d.name()) && (i > 0 || lengthDim().MatchString(d.name())) {
			return s.size(d)
		}
	}
	return s.size(dims[1])
}
