package record

import (
	"encoding/binary"
	"strconv"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

const hexDigits = "0123456789abcdef"

// AppendJSON writes the record as one line of `parse` output, without the
// newline. It is written out because reflection costs more than the parsing.
func (r *Record) AppendJSON(dst []byte) []byte {
	dst = r.ID.Append(append(dst, `{"id":"`...))
	dst = r.Time.Append(append(dst, `","time":"`...))
	dst = AppendJSONString(append(dst, `","host":`...), r.Host)
	dst = append(append(dst, `,"kind":"`...), r.Kind...)
	dst = AppendJSONString(append(dst, `","source":`...), r.Source)
	dst = strconv.AppendInt(append(dst, `,"offset":`...), r.ID.Offset, 10)
	if !r.Time.Plausible() {
		dst = append(dst, `,"time_implausible":true`...)
	}
	dst = append(dst, `,"fields":{`...)
	empty := len(dst)
	for i, value := range r.Values {
		if value == "" && i < r.Layout.Envelope {
			continue
		}
		if len(dst) > empty {
			dst = append(dst, ',')
		}
		dst = AppendJSONString(append(dst, r.Layout.jsonKeys[i]...), value)
	}
	return append(dst, "}}"...)
}

// AppendJSONString quotes s. Characters that could steer a terminal or reorder
// text are escaped, so that the output is safe to look at.
func AppendJSONString(dst []byte, s string) []byte {
	dst = append(dst, '"')
	start := 0
	for i := plainPrefix(s); i < len(s); i += plainPrefix(s[i:]) {
		dst = append(dst, s[start:i]...)
		r, size := rune(s[i]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(s[i:])
		}
		switch {
		case r == '\\' || r == '"':
			dst = append(dst, '\\', byte(r))
		case r == '\n':
			dst = append(dst, `\n`...)
		case r == '\r':
			dst = append(dst, `\r`...)
		case r == '\t':
			dst = append(dst, `\t`...)
		case isHidden(r):
			dst = appendEscape(dst, r)
		default:
			dst = utf8.AppendRune(dst, r)
		}
		i += size
		start = i
	}
	return append(append(dst, s[start:]...), '"')
}

// plainPrefix counts the leading bytes that need no escape, eight at a time.
func plainPrefix(s string) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	b := unsafe.Slice(unsafe.StringData(s), len(s)) // only read
	i := 0
	for ; i+8 <= len(b); i += 8 {
		w := binary.LittleEndian.Uint64(b[i:])
		// A byte's top bit ends up set if it is above 0x7e, below 0x20, a quote or a backslash.
		if (w|(w+ones)|(w-0x20*ones)|((w^'"'*ones)-ones)|((w^'\\'*ones)-ones))&tops != 0 {
			break
		}
	}
	for i < len(b) && b[i] >= 0x20 && b[i] < 0x7f && b[i] != '"' && b[i] != '\\' {
		i++
	}
	return i
}

// isHidden reports control, direction and zero-width characters.
func isHidden(r rune) bool {
	return unicode.IsControl(r) || r >= 0xad && r <= 0xffff && unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)
}

func appendEscape(dst []byte, r rune) []byte {
	return append(dst, '\\', 'u', hexDigits[r>>12&15], hexDigits[r>>8&15], hexDigits[r>>4&15], hexDigits[r&15])
}
