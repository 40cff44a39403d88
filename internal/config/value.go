package config

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
	"github.com/optrace-gate/optrace-gate/internal/result"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// A reader turns the text of a flag or a config value into a value. Its error has no place yet,
// and its cause is worded to follow the setting's name.
type reader[T any] func(text string) (T, error)

// store returns a setter that reads a value into a field. A bad value leaves the field unchanged.
func store[S, T any](read reader[T], field func(*S) *T) func(*S, string) error {
	return func(s *S, text string) error {
		value, err := read(text)
		if err == nil {
			*field(s) = value
		}
		return err
	}
}

// addPath returns a setter that appends to a list of paths. It rejects an empty path, which is
// most likely a shell variable that was not set.
func addPath(field func(*Settings) *[]string) func(*Settings, string) error {
	return func(s *Settings, text string) error {
		if text == "" {
			return refuse(text, "a path", "give a file, a directory, a glob or -")
		}
		*field(s) = append(*field(s), text)
		return nil
	}
}

// optional adapts a reader to a field in which nil means "not set".
func optional[T any](read reader[T]) reader[*T] {
	return func(text string) (*T, error) {
		value, err := read(text)
		return &value, err
	}
}

// refuse returns a reader's error: text is not what the setting takes.
func refuse(text, what, cure string) error {
	return &diag.Error{Cause: fmt.Sprintf("%s is not %s", diag.Quote(text), what), Cure: cure}
}

func anyText(text string) (string, error) { return text, nil }

func oneOf[T ~string](choices ...T) reader[T] {
	return func(text string) (T, error) {
		if slices.Contains(choices, T(text)) {
			return T(text), nil
		}
		return "", refuse(text, "a valid choice", suggest(text, choices))
	}
}

func varianceLevel(text string) (result.Level, error) {
	return oneOf(result.Warn, result.Fail, result.Off)(text)
}

func casesOff(text string) (bool, error) {
	choice, err := oneOf("auto", "off")(text)
	return choice == "off", err
}

func boolean(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, refuse(text, "true or false", "write one of the two")
}

// maxCount keeps arithmetic on counts far from overflow.
const maxCount = 1_000_000_000

func count(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > maxCount {
		return 0, refuse(text, "a count", "give a whole number from 1")
	}
	return n, nil
}

func warmup(text string) (int, error) {
	if text == "auto" {
		return trace.AutoWarmup, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return 0, refuse(text, "a number of inferences", "give a whole number from 0, or auto")
	}
	return n, nil
}

// quantity splits text such as "1.5e3 us" into a number and its unit. It accepts only a decimal
// number that is finite and not negative.
func quantity(text string) (number float64, unit string, ok bool) {
	text = strings.TrimSpace(text)
	end := len(text) - len(strings.TrimLeft(text, "0123456789.+-eE"))
	digits := strings.TrimRight(text[:end], "eE") // the unit may begin with an e
	number, err := strconv.ParseFloat(digits, 64)
	ok = err == nil && !math.Signbit(number) && number <= trace.MaxValue
	return number, strings.TrimSpace(text[len(digits):]), ok
}

// percent reads a percentage, with or without the % sign, and returns a fraction.
func percent(text string) (float64, error) {
	n, unit, ok := quantity(text)
	if !ok || unit != "" && unit != "%" {
		return 0, refuse(text, "a percentage", "give a number from 0, such as 10%")
	}
	return n / 100, nil
}

func share(text string) (float64, error) {
	fraction, err := percent(text)
	if err != nil || fraction > 1 {
		return 0, refuse(text, "a share", "give a percentage from 0 to 100, such as 0.5%")
	}
	return fraction, nil
}

func factor(text string) (float64, error) {
	n, unit, ok := quantity(text)
	if !ok || n < 1 || unit != "" && unit != "x" {
		return 0, refuse(text, "a factor", "give a number from 1, such as 2")
	}
	return n, nil
}

func probability(text string) (float64, error) {
	n, unit, ok := quantity(text)
	if unit == "%" {
		n, unit = n/100, ""
	}
	if !ok || unit != "" || n <= 0 || n >= 1 {
		return 0, refuse(text, "an error rate", "give a number above 0 and below 1, such as 0.01")
	}
	return n, nil
}

// inMicroseconds converts a time, in any spelling of its unit that a trace may have.
func inMicroseconds(n float64, unit string) (us float64, ok bool) {
	// Package units ignores punctuation, so it would take "/s" for seconds and "m/s" for milliseconds.
	if strings.ContainsFunc(unit, func(r rune) bool { return !unicode.IsLetter(r) }) {
		return 0, false
	}
	scale, ok := units.MicrosecondsIn(unit)
	if ok && scale < 1 {
		return n / (1 / scale), true // multiplying would turn 9ns into 0.009000000000000001
	}
	return n * scale, ok
}

// microseconds reads a time. A bare number is in microseconds, as everywhere in the reports.
func microseconds(text string) (float64, error) {
	n, unit, ok := quantity(text)
	if ok && unit != "" {
		n, ok = inMicroseconds(n, unit)
	}
	if !ok {
		return 0, refuse(text, "a time", "give a number from 0 in ns, us, ms or s, such as 5us")
	}
	return n, nil
}

// duration reads an elapsed time, such as a timeout. A bare number is in seconds.
func duration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	if _, unit, ok := quantity(text); ok && unit == "" {
		d, err = time.ParseDuration(text + "s")
	}
	if err != nil || d < 0 {
		return 0, refuse(text, "a duration", "give one such as 30s, 10m or 1h30m")
	}
	return d, nil
}

// frequency returns hertz. The lower bound catches a number that was meant in MHz or GHz.
func frequency(text string) (float64, error) {
	n, unit, ok := quantity(text)
	hz := n * map[string]float64{"": 1, "hz": 1, "khz": 1e3, "mhz": 1e6, "ghz": 1e9}[strings.ToLower(unit)]
	if !ok || hz < 1e5 || hz > 1e12 {
		return 0, refuse(text, "a clock frequency", "give one from 100kHz to 1000GHz with its unit, such as 1.25GHz")
	}
	return hz, nil
}
