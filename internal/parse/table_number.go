package parse

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/optrace-gate/optrace-gate/internal/diag"
	"github.com/optrace-gate/optrace-gate/internal/trace"
)

// decimalMark is a set of the two marks that can start a fraction.
type decimalMark uint8

const (
	decimalPoint decimalMark = 1 << iota
	decimalComma
	eitherMark = decimalPoint | decimalComma
)

// columnMarks is what is known of how a column writes its numbers.
type columnMarks struct {
	proven  decimalMark // by cells that can be read in one way only
	assumed decimalMark // for a cell such as "1,234", which can be read in two
	whole   bool        // some cell in the head has no mark at all
}

// number returns the measurement in a column: a finite number that is not negative.
func (t *table) number(column int) (float64, error) {
	return t.numberIn(column, t.cell(column))
}

// isMissing reports whether a cell says that it has no value.
func isMissing(text []byte) bool {
	return len(text) == 0 || slices.ContainsFunc([]string{"-", "--", "–", "—", "n/a", "na", "null", "none"},
		func(word string) bool { return bytes.EqualFold(text, []byte(word)) })
}

// numberIn is number for text that is a part of the column's cell.
func (t *table) numberIn(column int, text []byte) (float64, error) {
	if t.unended && column == len(t.cells)-1 && t.row[len(t.row)-1] != '"' {
		t.warn("the file ends in a number without a line end, so that number may have been cut short; check that the file is whole")
	}
	v, digits := leadingDigits(text)
	if digits > 0 && digits == len(text) {
		return v, nil
	}
	n := readNumber(text)
	if n.marks == 0 {
		return 0, t.failCell(column, "is not a number", "correct the cell, or record the trace again")
	}
	mark, err := t.markFor(column, n)
	if err != nil {
		return 0, err
	}
	if v = n.value(mark); v < 0 || v > trace.MaxValue {
		return 0, t.failCell(column, "cannot be a measurement", recordAgain)
	}
	return v, nil
}

// failCell returns an error of the form `duration "x" is not a number`.
func (t *table) failCell(column int, fault, cure string) error {
	name := "a column that the table lacks"
	if column >= 0 && column < len(t.names) {
		name = "column " + diag.Quote(t.names[column])
	}
	return t.fail(fmt.Sprintf("%s in %s %s", diag.Quote(t.cell(column)), name, fault), cure)
}

// markFor chooses the decimal mark by which to read n. A cell that can be read in two ways follows
// the other cells of its column, else those of the table, else the custom for the separator.
func (t *table) markFor(column int, n numberReadings) (decimalMark, error) {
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
			return 0, t.failCell(column, "has another decimal mark than earlier cells, which makes those ambiguous", cure)
		}
		return n.marks, nil
	}
	if known.assumed == 0 {
		known.assumed = t.likelyMark(column, *known)
	}
	if known.assumed == eitherMark {
		return 0, t.failCell(column, fmt.Sprintf("is ambiguous: with a thousands separator it is %v, with a decimal mark %v",
			max(n.withPoint, n.withComma), min(n.withPoint, n.withComma)), cure)
	}
	return known.assumed, nil
}

// likelyMark returns eitherMark where nothing decides.
func (t *table) likelyMark(column int, known columnMarks) decimalMark {
	if known.proven != 0 {
		return known.proven
	}
	var proven decimalMark
	for _, other := range t.marks {
		proven |= other.proven
	}
	comma := bytes.IndexByte(t.cell(column), ',') >= 0
	switch {
	case proven == decimalPoint || proven == decimalComma:
		return proven
	case !comma && (t.separator != ';' || t.threeDecimals):
		return decimalPoint
	case comma && (t.separator == ';' || t.threeDecimals): // semicolons are used because commas are decimal marks
		return decimalComma
	case t.separator == ';' && !known.whole && proven == 0:
		t.warn("the point in numbers such as 1.234 was read as a decimal point; if it separates thousands, save the table without it")
		return decimalPoint
	}
	return eitherMark
}

// learnMarks looks ahead, through the rows that are in the head.
func (t *table) learnMarks() {
	t.marks = make([]columnMarks, len(t.names)+1)
	ahead := &table{lineScanner: t.in.scanText(t.head), separator: t.separator, oneLine: true}
	for ahead.next() {
		if ahead.lineNumber <= t.headerLine || ahead.unended && len(t.head) >= headSize {
			continue
		}
		for i := range t.names {
			text, _ := cutUnit(ahead.cell(i))
			if n := readNumber(text); n.marks != eitherMark {
				t.marks[i].proven |= n.marks
			} else if !n.ambiguous() {
				t.marks[i].whole = true
			}
		}
	}
}

// leadingDigits returns the whole number that text starts with, and its length. It stops at
// 15 digits, all of which a float64 holds exactly.
func leadingDigits(text []byte) (value float64, length int) {
	var n int64
	for length < len(text) && length < 15 && text[length]-'0' <= 9 {
		n = n*10 + int64(text[length]-'0')
		length++
	}
	return float64(n), length
}

// numberReadings is the value of a text under each decimal mark.
type numberReadings struct {
	marks                decimalMark // those under which it is a number
	withPoint, withComma float64
}

func (n numberReadings) ambiguous() bool { return n.withPoint != n.withComma }

func (n numberReadings) value(mark decimalMark) float64 {
	if mark == decimalComma {
		return n.withComma
	}
	return n.withPoint
}

func readNumber(text []byte) (n numberReadings) {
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
	_, first := leadingDigits(text)
	grouped := first >= 1 && first <= 3 && text[0] != '0'
	plain, text = append(plain, text[:first]...), text[first:]
	for grouped {
		group := cutGroupSeparator(text, other)
		if _, digits := leadingDigits(group); digits != 3 {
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
	for _, separator := range [...]string{other, " ", "\u00a0", "\u202f", "\u2009", "'", "’"} {
		if len(text) > len(separator) && string(text[:len(separator)]) == separator {
			return text[len(separator):]
		}
	}
	return nil
}
