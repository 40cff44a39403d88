package table

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/parse/source"
	"github.com/optrace-gate/optrace-gate/internal/parse/textscan"
	"github.com/optrace-gate/optrace-gate/internal/parse/units"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// decimalMark is a set of decimal marks: the point, the comma or both.
type decimalMark uint8

const (
	decimalPoint decimalMark = 1 << iota
	decimalComma
	eitherMark = decimalPoint | decimalComma
)

// columnMarks is what is known of how a column writes its numbers.
type columnMarks struct {
	proven     decimalMark // the marks shown by cells that can be read in only one way
	assumed    decimalMark // the mark chosen for cells such as "1,234", which can be read in two
	hasInteger bool        // some cell in the head has no mark at all
}

// Number returns the measurement in a column: a finite number that is not negative.
func (t *Table) Number(column int) (float64, error) {
	return t.NumberIn(column, t.Cell(column))
}

// IsMissing reports whether a cell says that it has no value.
func IsMissing(text []byte) bool {
	if len(text) > 0 && '0' <= text[0] && text[0] <= '9' { // most cells of a long table are numbers
		return false
	}
	return len(text) == 0 || slices.ContainsFunc([]string{"-", "--", "–", "—", "n/a", "na", "null", "none"},
		func(word string) bool { return bytes.EqualFold(text, []byte(word)) })
}

// NumberIn is Number for text that is a part of the column's cell.
func (t *Table) NumberIn(column int, text []byte) (float64, error) {
	if t.Unterminated && column == len(t.Cells)-1 && t.Row[len(t.Row)-1] != '"' {
		t.Warn("the file ends in a number without a line end, so that number may have been cut short; check that the file is complete")
	}
	v, digits := LeadingDigits(text)
	if digits > 0 && digits == len(text) {
		return v, nil
	}
	n := ParseNumber(text)
	if n.marks == 0 {
		return 0, t.FailCell(column, "is not a number", "correct the cell, or record the trace again")
	}
	mark, err := t.chooseMark(column, n)
	if err != nil {
		return 0, err
	}
	if v = n.value(mark); v < 0 || v > trace.MaxValue {
		return 0, t.FailCell(column, "cannot be a measurement", source.RecordAgain)
	}
	return v, nil
}

// FailCell returns an error of the form `"x" in column "duration" is not a number`.
func (t *Table) FailCell(column int, fault, cure string) error {
	name := "a column that the table lacks"
	if column >= 0 && column < len(t.Names) {
		name = "column " + diag.Quote(t.Names[column])
	}
	return t.Fail(fmt.Sprintf("%s in %s %s", diag.Quote(t.Cell(column)), name, fault), cure)
}

// chooseMark returns the decimal mark by which to read n. An ambiguous cell follows the other cells of
// its column, or else those of the table, or else the convention for the table's separator.
func (t *Table) chooseMark(column int, n Number) (decimalMark, error) {
	const cure = "save the table with a decimal point and no thousands separators"
	if n.marks == eitherMark && !n.ambiguous() {
		return decimalPoint, nil
	}
	if t.marks == nil {
		t.learnMarks()
	}
	known := &t.marks[min(column, len(t.marks)-1)]
	if n.marks != eitherMark {
		if known.proven |= n.marks; known.assumed != 0 && known.assumed != n.marks {
			return 0, t.FailCell(column, "has a different decimal mark from earlier cells, which makes those ambiguous", cure)
		}
		return n.marks, nil
	}
	if known.assumed == 0 {
		known.assumed = t.likelyMark(column, *known)
	}
	if known.assumed == eitherMark {
		return 0, t.FailCell(column, fmt.Sprintf("is ambiguous: with a thousands separator it is %v, with a decimal mark %v",
			max(n.withPoint, n.withComma), min(n.withPoint, n.withComma)), cure)
	}
	return known.assumed, nil
}

// likelyMark guesses the mark of an ambiguous cell. It returns eitherMark if there is no evidence.
func (t *Table) likelyMark(column int, known columnMarks) decimalMark {
	if known.proven != 0 {
		return known.proven
	}
	var proven decimalMark
	for _, other := range t.marks {
		proven |= other.proven
	}
	comma := bytes.IndexByte(t.Cell(column), ',') >= 0
	switch {
	case proven == decimalPoint || proven == decimalComma:
		return proven
	case !comma && (t.Separator != ';' || t.ThreeDecimals):
		return decimalPoint
	case comma && (t.Separator == ';' || t.ThreeDecimals): // semicolons are used because commas are decimal marks
		return decimalComma
	case t.Separator == ';' && !known.hasInteger && proven == 0:
		t.Warn("the point in numbers such as 1.234 was read as a decimal point; if it separates thousands, save the table without it")
		return decimalPoint
	}
	return eitherMark
}

// learnMarks looks through the rows in the head for numbers that show each column's decimal mark.
func (t *Table) learnMarks() {
	t.marks = make([]columnMarks, len(t.Names)+1)
	ahead := &Table{Scanner: textscan.ScannerOver(t.In, t.head), head: t.head, Separator: t.Separator, SingleLineRows: true}
	for ahead.Next() {
		if ahead.LineNumber <= t.HeaderLine || ahead.MayBeCutByHead() {
			continue
		}
		for i := range t.Names {
			text, _ := units.Cut(ahead.Cell(i))
			if n := ParseNumber(text); n.marks != eitherMark {
				t.marks[i].proven |= n.marks
			} else if !n.ambiguous() {
				t.marks[i].hasInteger = true
			}
		}
	}
}

// Rounding returns the most by which a number can differ from the value that it was rounded from. It
// takes the last point or comma for the decimal mark.
func Rounding(text []byte) float64 {
	mantissa, exponent := text, 0
	if i := bytes.IndexAny(text, "eE"); i >= 0 {
		mantissa = text[:i]
		exponent, _ = strconv.Atoi(string(text[i+1:])) // 0 if the text is no number
	}
	if mark := bytes.LastIndexAny(mantissa, ".,"); mark >= 0 {
		exponent -= len(mantissa) - mark - 1
	}
	return math.Pow10(exponent) / 2
}

// LeadingDigits returns the whole number that text starts with, and its length. It stops at
// 15 digits, all of which a float64 holds exactly.
func LeadingDigits(text []byte) (value float64, length int) {
	var n int64
	for length < len(text) && length < 15 && text[length]-'0' <= 9 {
		n = n*10 + int64(text[length]-'0')
		length++
	}
	return float64(n), length
}

// Number is the value of a text under each decimal mark.
type Number struct {
	marks                decimalMark // the marks under which the text is a number
	withPoint, withComma float64
}

// Valid reports whether the text is a number under either decimal mark.
func (n Number) Valid() bool { return n.marks != 0 }

// Value returns the number, read with a decimal point unless only a decimal comma fits.
func (n Number) Value() float64 { return n.value(n.marks) }

// WithPoint returns the number as read with a decimal point, and whether the text allows that.
func (n Number) WithPoint() (float64, bool) { return n.withPoint, n.marks&decimalPoint != 0 }

func (n Number) ambiguous() bool { return n.withPoint != n.withComma }

func (n Number) value(mark decimalMark) float64 {
	if mark == decimalComma {
		return n.withComma
	}
	return n.withPoint
}

// ParseNumber reads text under both decimal marks. The result is not Valid if it is not a number.
func ParseNumber(text []byte) (n Number) {
	var ok bool
	if n.withPoint, ok = parseDecimal(text, '.', ","); ok {
		n.marks |= decimalPoint
	}
	if n.withComma, ok = parseDecimal(text, ',', "."); ok {
		n.marks |= decimalComma
	}
	return n
}

// parseDecimal reads a number with the given decimal mark. Its whole part may be in groups of
// three, set apart by the other mark, a space or an apostrophe. NaN and infinity are not numbers.
func parseDecimal(text []byte, mark byte, other string) (float64, bool) {
	plain := make([]byte, 0, 32)
	if len(text) > 0 && (text[0] == '-' || text[0] == '+') {
		plain, text = append(plain, text[0]), text[1:]
	}
	_, first := LeadingDigits(text)
	grouped := first >= 1 && first <= 3 && text[0] != '0'
	plain, text = append(plain, text[:first]...), text[first:]
	for grouped {
		group := cutGroupSeparator(text, other)
		if _, digits := LeadingDigits(group); digits != 3 {
			break
		}
		plain, text = append(plain, group[:3]...), group[3:]
	}
	for _, c := range text {
		switch {
		case c == mark:
			c = '.'
		case c-'0' > 9 && c != 'e' && c != 'E' && c != '-' && c != '+':
			return 0, false
		}
		plain = append(plain, c)
	}
	if len(plain) == 0 {
		return 0, false
	}
	v, err := strconv.ParseFloat(string(plain), 64)
	return v, err == nil
}

// cutGroupSeparator returns what follows a thousands separator at the start of text, or nil.
func cutGroupSeparator(text []byte, other string) []byte {
	if len(text) < 4 || bytes.ContainsAny(text, "eE") {
		return nil
	}
	for _, separator := range [...]string{other, " ", "\u00a0", "\xa0", "\u202f", "\u2009", "'", "’"} {
		if len(text) > len(separator) && string(text[:len(separator)]) == separator {
			return text[len(separator):]
		}
	}
	return nil
}
