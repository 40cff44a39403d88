package jsonscan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// A large trace spends most of its time in these two loops. They work on eight bytes at once, as
// the lanes of a uint64: JSON's tokens are too short to repay a call to bytes.IndexByte, and too
// irregular for a branch on each byte to be predicted.

const (
	lowBits  = 0x0101010101010101 // times b, it puts b in every lane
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

// skipPlain moves past an array or object by counting its brackets outside strings. It stays put
// and returns false at a backslash, a comment, or a letter outside a string. So a stray quote, which turns
// the names after it inside out, cannot make it swallow what follows.
func (c *Cursor) skipPlain() bool {
	text := c.text[c.at:]
	end := closingBracket(text)
	if end < 0 || text[end] != text[0]+2 || bytes.IndexByte(text[:end], '\\') >= 0 {
		return false
	}
	c.at += end + 1
	return true
}

// closingBracket returns the index of the bracket that closes text[0], heedless of escapes, or -1.
// Multiplying by lowBits gives each lane the sum of the lanes up to it.
func closingBracket(text []byte) int {
	const outside = 0x7f // the level outside the value; a lane's high bit is set above it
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
		// Nesting 128 deep carries out of a lane, and so looks like an end at an opening bracket.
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
