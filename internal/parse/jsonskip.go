package parse

import (
	"encoding/binary"
	"math/bits"
)

// This file holds the loops in which a large trace spends most of its time.

const (
	inWord      = 1 << iota // may stand in a bare value
	afterString             // may follow a closing quote
	structural              // matters to skipPlain outside a string
)

var byteClass = func() (classes [256]uint8) {
	for class, members := range map[uint8]string{
		inWord:      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+-._#()",
		afterString: ",:]}" + jsonSpace,
		structural:  "\"[]{}/\x00",
	} {
		for _, b := range []byte(members) {
			classes[b] |= class
		}
	}
	return classes
}()

// stringEnd returns the index of the first unescaped quote from i on, or len(text).
// Most strings are too short to repay a call to bytes.IndexByte, so it tests eight bytes at once.
func stringEnd(text []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for i+8 <= len(text) {
		word := binary.LittleEndian.Uint64(text[i:])
		quotes, slashes := word^(ones*'"'), word^(ones*'\\')
		found := ((quotes-ones)&^quotes | (slashes-ones)&^slashes) & highs
		if found == 0 {
			i += 8
			continue
		}
		if i += bits.TrailingZeros64(found) / 8; text[i] == '"' {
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

// skipPlain moves past an array or object by its brackets and strings alone. At anything unusual
// it stays put and returns false. A stray quote is unusual, since the next string then seems to
// end where it begins, in front of a letter.
func (c *cursor) skipPlain() bool {
	text, depth := c.text, c.depth
	for i := c.at; i < len(text); i++ {
		b := text[i]
		switch {
		case byteClass[b]&structural == 0:
		case b == '"':
			if i = stringEnd(text, i+1); i+1 >= len(text) || byteClass[text[i+1]]&afterString == 0 {
				return false
			}
		case (b == '{' || b == '[') && depth < maxDepth:
			c.closers[depth] = b + 2
			depth++
		case b == c.closers[depth-1]:
			if depth--; depth == c.depth {
				c.at = i + 1
				return true
			}
		default:
			return false
		}
	}
	return false
}
