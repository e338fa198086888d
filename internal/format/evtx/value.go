package evtx

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Value types.
const (
	typeNull = iota
	typeString
	typeANSI
	typeInt8
	typeUint8
	typeInt16
	typeUint16
	typeInt32
	typeUint32
	typeInt64
	typeUint64
	typeFloat32
	typeFloat64
	typeBool
	typeBinary
	typeGUID
	typeSize
	typeFileTime
	typeSystemTime
	typeSID
	typeHex32
	typeHex64
	typeXML   = 0x21
	typeArray = 0x80
)

var widths = [typeArray]int{
	typeInt8: 1, typeUint8: 1, typeInt16: 2, typeUint16: 2, typeInt32: 4, typeUint32: 4, typeInt64: 8,
	typeUint64: 8, typeFloat32: 4, typeFloat64: 8, typeBool: 4, typeGUID: 16, typeFileTime: 8,
	typeSystemTime: 16, typeHex32: 4, typeHex64: 8,
}

// appendValue renders a value as Windows does, since rules compare that text.
// Bytes that do not fit their type are kept, in hexadecimal.
func appendValue(dst []byte, kind byte, b []byte) []byte {
	switch {
	case kind == typeString:
		return appendUTF16(dst, b)
	case kind == typeNull || len(b) == 0:
		return dst
	case kind&typeArray != 0:
		return appendArray(dst, kind&^typeArray, b)
	case widths[kind] != 0 && widths[kind] != len(b):
		return appendHex(dst, b)
	}
	switch kind {
	case typeANSI:
		for _, c := range bytes.TrimRight(b, "\x00") {
			dst = utf8.AppendRune(dst, charmap.Windows1252.DecodeByte(c))
		}
		return dst
	case typeUint8, typeUint16, typeUint32, typeUint64:
		return strconv.AppendUint(dst, unsigned(b), 10)
	case typeInt8, typeInt16, typeInt32, typeInt64:
		unused := 64 - 8*len(b)
		return strconv.AppendInt(dst, int64(unsigned(b)<<unused)>>unused, 10)
	case typeFloat32:
		return strconv.AppendFloat(dst, float64(math.Float32frombits(le.Uint32(b))), 'g', -1, 32)
	case typeFloat64:
		return strconv.AppendFloat(dst, math.Float64frombits(le.Uint64(b)), 'g', -1, 64)
	case typeBool:
		return strconv.AppendBool(dst, le.Uint32(b) != 0)
	case typeHex32, typeHex64, typeSize:
		if len(b) == 4 || len(b) == 8 {
			return strconv.AppendUint(append(dst, "0x"...), unsigned(b), 16)
		}
	case typeGUID:
		return appendGUID(dst, b)
	case typeFileTime:
		return AppendTime(dst, fileTime(le.Uint64(b)))
	case typeSystemTime:
		word := func(i int) int { return int(le.Uint16(b[2*i:])) }
		return AppendTime(dst, time.Date(word(0), time.Month(word(1)), word(3), word(4), word(5), word(6), word(7)*1e6, time.UTC))
	case typeSID:
		if sidSize(b) == len(b) {
			return appendSID(dst, b)
		}
	}
	return appendHex(dst, b)
}

// appendArray renders the items one to a line.
func appendArray(dst []byte, kind byte, b []byte) []byte {
	if kind == typeString || kind == typeANSI {
		start := len(dst)
		dst = appendValue(dst, kind, b)
		for i, c := range dst[start:] {
			if c == 0 {
				dst[start+i] = '\n'
			}
		}
		return dst
	}
	for {
		size := widths[kind]
		if kind == typeSID {
			size = sidSize(b)
		}
		if size == 0 || size >= len(b) {
			return appendValue(dst, kind, b)
		}
		dst, b = append(appendValue(dst, kind, b[:size]), '\n'), b[size:]
	}
}

func unsigned(b []byte) uint64 {
	switch len(b) {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(le.Uint16(b))
	case 4:
		return uint64(le.Uint32(b))
	}
	return le.Uint64(b)
}

// appendUTF16 converts to UTF-8 without the trailing NULs. Most of a log is
// ASCII stored as UTF-16, so that case goes eight characters at a time.
func appendUTF16(dst, b []byte) []byte {
	b = b[:len(b)&^1]
	for len(b) >= 2 && le.Uint16(b[len(b)-2:]) == 0 {
		b = b[:len(b)-2]
	}
	dst = slices.Grow(dst, len(b)/2*3)
	if out := dst[len(dst) : len(dst)+len(b)/2]; narrowASCII(out, b) {
		return dst[:len(dst)+len(out)]
	}
	for len(b) >= 2 {
		r := rune(le.Uint16(b))
		if b = b[2:]; len(b) >= 2 && utf16.IsSurrogate(r) {
			if r = utf16.DecodeRune(r, rune(le.Uint16(b))); r != utf8.RuneError {
				b = b[2:]
			}
		}
		dst = utf8.AppendRune(dst, r)
	}
	return dst
}

// narrowASCII fills out with the low bytes of b, and reports whether that was all of it.
func narrowASCII(out, b []byte) bool {
	var seen uint64
	if len(out) < 8 {
		for i := range out {
			out[i], seen = b[2*i], seen|uint64(le.Uint16(b[2*i:]))
		}
		return seen < utf8.RuneSelf
	}
	// The last eight go first, so that the loop need not deal with a remainder.
	low, high := le.Uint64(b[len(b)-16:]), le.Uint64(b[len(b)-8:])
	le.PutUint64(out[len(out)-8:], narrow(low)|narrow(high)<<32)
	for seen = low | high; len(out) >= 8 && len(b) >= 16; out, b = out[8:], b[16:] {
		low, high = le.Uint64(b), le.Uint64(b[8:])
		le.PutUint64(out, narrow(low)|narrow(high)<<32)
		seen |= low | high
	}
	return seen&0xff80ff80ff80ff80 == 0
}

// narrow packs four 16-bit characters into four bytes.
func narrow(w uint64) uint64 {
	w = (w | w>>8) & 0x0000ffff0000ffff
	return (w | w>>16) & 0xffffffff
}

const upperHex = "0123456789ABCDEF"

func appendHex(dst, b []byte) []byte {
	for _, c := range b {
		dst = append(dst, upperHex[c>>4], upperHex[c&15])
	}
	return dst
}

// guidPlaces is where each stored byte stands in a GUID's text.
var guidPlaces = [16]uint8{7, 5, 3, 1, 12, 10, 17, 15, 20, 22, 25, 27, 29, 31, 33, 35}

func appendGUID(dst, b []byte) []byte {
	start := len(dst)
	dst = append(dst, "{00000000-0000-0000-0000-000000000000}"...)
	text := dst[start:]
	for i, place := range guidPlaces {
		text[place], text[place+1] = upperHex[b[i]>>4], upperHex[b[i]&15]
	}
	return dst
}

func sidSize(b []byte) int {
	if len(b) < 8 {
		return 0
	}
	return 8 + 4*int(b[1])
}

func appendSID(dst, b []byte) []byte {
	var authority uint64
	for _, c := range b[2:8] {
		authority = authority<<8 | uint64(c)
	}
	dst = strconv.AppendUint(append(dst, "S-"...), uint64(b[0]), 10)
	dst = strconv.AppendUint(append(dst, '-'), authority, 10)
	for b = b[8:]; len(b) >= 4; b = b[4:] {
		dst = strconv.AppendUint(append(dst, '-'), uint64(le.Uint32(b)), 10)
	}
	return dst
}

func fileTime(ticks uint64) time.Time {
	const perSecond, secondsTo1970 = 10_000_000, 11_644_473_600
	return time.Unix(int64(ticks/perSecond)-secondsTo1970, int64(ticks%perSecond)*100).UTC()
}

// AppendTime writes a UTC time as Windows does, with seven fraction digits.
func AppendTime(dst []byte, t time.Time) []byte {
	// The library has a fast path for RFC 3339 only, so the fraction is added here.
	dst = t.AppendFormat(dst, time.RFC3339)
	dst = append(dst[:len(dst)-1], ".0000000Z"...)
	for i, ticks := len(dst)-2, t.Nanosecond()/100; ticks > 0; i, ticks = i-1, ticks/10 {
		dst[i] = byte('0' + ticks%10)
	}
	return dst
}
