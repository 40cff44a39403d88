package jsonscan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// Reading a large trace spends most of its time in the two loops in this file. They process eight bytes
// at once, as the lanes of a uint64. JSON's tokens are too short for a call of bytes.IndexByte to pay
// off, and too irregular for a branch on each byte to be predicted.

const (
	lowBits  = 0x0101010101010101 // multiplied by b, it has b in every lane
	highBits = 0x8080808080808080
)

// lanesWith returns the high bit of each lane that holds b.
func lanesWith(word uint64, b byte) uint64 {
	x := word ^ lowBits*uint64(b)
	return ^(x&^highBits + ^uint64(highBits) | x) & highBits
}

// firstLane returns the index of the first lane that is not 0, or 8.
func firstLane(lanes uint64) int { return bits.TrailingZeros64(lanes) / 8 }

// stringEnd returns the index of the first unescaped quote from i on, or len(text).
func stringEnd(text []byte, i int) int {
	for i+8 <= len(text) {
		word := binary.LittleEndian.Uint64(text[i : i+8])
		found := lanesWith(word, '"') | lanesWith(word, '\\')
		if found == 0 {
			i += 8
			continue
		}
		if i += firstLane(found); text[i] == '"' {
			return i
		}
		i += 2
	}
	for ; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return min(i, len(text))
}

// skipPlain moves past an array or object by counting the brackets outside its strings. It returns false
// without moving if it meets a backslash, a comment, or a letter outside a string. After a stray quote
// the names appear to be outside strings, so that check stops it from skipping too far.
func (c *Cursor) skipPlain() bool {
	text := c.text[c.at:]
	end := closingBracket(text)
	if end < 0 || text[end] != text[0]+2 || bytes.IndexByte(text[:end], '\\') >= 0 {
		return false
	}
	c.at += end + 1
	return true
}

// closingBracket returns the index of the bracket that closes text[0], ignoring escapes, or -1.
// Multiplying by lowBits gives each lane the sum of the lanes up to it.
func closingBracket(text []byte) int {
	const outside = 0x7f // the nesting level outside the value; any deeper level sets a lane's high bit
	quotes, level := uint64(0), uint64(outside)
	for i := 0; i < len(text)-7; i += 8 {
		word := binary.LittleEndian.Uint64(text[i : i+8 : i+8])
		inString := (lanesWith(word, '"')>>7 + quotes) * lowBits
		// Bit 6 is set in brackets and letters, and not in digits, spaces or other punctuation.
		// Of those, only the slash of a comment ends in the bits 1111.
		pairs := word & (word >> 1)
		marks := (word>>6 | pairs&(pairs>>2)) &^ inString & lowBits
		// Brackets end in the bits 11011 to open, or 11101 to close.
		brackets := marks & word & (word >> 3) & (word >> 4)
		levels := (level + brackets&(word>>1) - brackets&(word>>2)) * lowBits
		// A depth of 128 overflows its lane. That looks like an end at an opening bracket, which the
		// caller rejects.
		if ended, letters := ^levels&highBits, marks^brackets; ended|letters != 0 {
			if firstLane(letters) <= firstLane(ended) {
				return -1
			}
			return i + firstLane(ended)
		}
		quotes, level = inString>>56&1, levels>>56
	}
	return -1
}
