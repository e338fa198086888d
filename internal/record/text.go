package record

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Visible shows hidden characters as \uXXXX. They are never dropped, since a
// right-to-left override in a file name is itself evidence. Applied to compact
// JSON it gives equal JSON.
func Visible(s string) string {
	if isPrintableASCII(s) || utf8.ValidString(s) && !strings.ContainsFunc(s, isHidden) {
		return s
	}
	var out []byte
	for _, r := range s {
		out = appendVisible(out, r)
	}
	return string(out)
}

func isPrintableASCII(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

// isHidden reports control, direction and zero-width characters.
func isHidden(r rune) bool {
	return unicode.IsControl(r) || r >= 0xad && unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp)
}

func appendVisible(dst []byte, r rune) []byte {
	if !isHidden(r) {
		return utf8.AppendRune(dst, r)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		dst = fmt.Appendf(dst, `\u%04x`, unit)
	}
	return dst
}

// Clip cuts s to at most limit bytes, at a character boundary.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit]
}

// VisibleLines is Visible for text whose line breaks are meant.
func VisibleLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = Visible(line)
	}
	return strings.Join(lines, "\n")
}

// Shorten is Clip with a mark where something was cut.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return Clip(s, limit) + "…"
}
