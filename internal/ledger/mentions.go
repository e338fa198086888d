package ledger

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"
)

// mention is something in a finding's text that has to be in what it cites.
type mention struct {
	text string
	// moment is set when the text is a time, and tells whether a cited time is that one.
	moment func(time.Time) bool
}

const (
	datePattern  = `\d{4}-\d\d-\d\d`
	clockPattern = `\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm]\b)?(?:Z|[+-]\d\d:\d\d\b(?:[^:]|$))?`
	monthPattern = `(?:January|February|March|April|May|June|July|August|September|October|November|December|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`
)

var patterns = sync.OnceValue(func() (p struct{ quoted, ipv6, time, name *regexp.Regexp }) {
	p.quoted = regexp.MustCompile("`[^`]*`")
	p.ipv6 = regexp.MustCompile(`(?i)[0-9a-f]*:[0-9a-f]*:(?:[0-9a-f:.]*[0-9a-f:])?`)
	p.time = regexp.MustCompile(`\b(?:` + datePattern + `(?:[T ]` + clockPattern + `)?|` + clockPattern +
		`|\d\d? ` + monthPattern + `\b(?: \d{4}\b)?|` + monthPattern + ` \d\d?\b(?:, \d{4}\b)?)`)
	p.name = regexp.MustCompile(`(?i)(?:\b[a-z]:\\|\\\\|\bhttps?://)[^\s"']*[^\s"'.,;:)]` + // a path or URL
		`|\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b` + // an IPv4 address
		`|\b[0-9a-f]{32,}\b` + // a hash
		`|[\pL\pN_$~-]+(?:\.[\pL\pN_$~-]+)*\.(?:\pL[\pL\pN]+|7z)`) // a file or domain name
	return p
})

var refang = strings.NewReplacer("[.]", ".", "(.)", ".", "[:]", ":", "hxxp", "http")

// mentions finds every back-quoted name, address, domain, hash, file name and time in a text.
func mentions(text string) (found []mention) {
	p := patterns()
	take := func(pattern *regexp.Regexp, accept func(string) bool) {
		text = pattern.ReplaceAllStringFunc(text, func(match string) string {
			if accept(match) {
				return " "
			}
			return match
		})
	}
	add := func(text string) bool {
		if text = strings.TrimSpace(text); text != "" {
			found = append(found, mention{text, moment(text)})
		}
		return true
	}
	take(p.quoted, func(match string) bool { return add(strings.Trim(match, "`")) })
	text = refang.Replace(text)
	take(p.ipv6, func(match string) bool {
		address, valid := parseIPv6(match)
		return valid && !address.IsUnspecified() && add(address.String())
	})
	take(p.name, func(match string) bool {
		if address, err := netip.ParseAddrPort(match); err == nil {
			match = address.Addr().String()
		}
		return add(match)
	})
	take(p.time, func(match string) bool {
		return add(strings.TrimRightFunc(match, func(r rune) bool { return !isWordRune(r) }))
	})
	return found
}

var timeLayouts = func() (layouts []string) {
	for _, clock := range []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM", "3:04:05 PM", "3:04 PM"} {
		for _, date := range []string{"", "2006-01-02 ", "2006-01-02T"} {
			layouts = append(layouts, date+clock, date+clock+"Z07:00")
		}
	}
	for _, month := range []string{"January", "Jan"} {
		layouts = append(layouts, "2 "+month, "2 "+month+" 2006", month+" 2", month+" 2, 2006")
	}
	return append(layouts, time.DateOnly)
}()

// moment reads a time as precisely as it is written. Without a zone it is UTC.
func moment(text string) func(time.Time) bool {
	if len(text) > len(time.RFC3339Nano) {
		return nil
	}
	for _, layout := range timeLayouts {
		written, err := time.Parse(layout, strings.ToUpper(text))
		if err != nil {
			continue
		}
		return func(cited time.Time) bool {
			sameFraction := strings.HasPrefix(fmt.Sprintf("%09d", cited.Nanosecond()), strings.TrimRight(fmt.Sprintf("%09d", written.Nanosecond()), "0"))
			return sameFraction && cited.In(written.Location()).Format(layout) == written.Format(layout)
		}
	}
	return nil
}

// standsIn reports whether a value holds the mention as a whole: 10.0.5.1 is
// not in 10.0.5.13, nor evil.exe in not-evil.exe. The value is in lower case.
func (m mention) standsIn(value string) bool {
	text := strings.ToLower(m.text)
	address, isIPv6 := parseIPv6(text)
	if !isIPv6 || address.IsUnspecified() {
		return containsWhole(value, text) || containsWhole(value, refang.Replace(text))
	}
	// A colon ends a word but not an address: 2001:db8::1 is not in 2001:db8::1:5.
	return address.Zone() != "" && containsWhole(value, text) || slices.ContainsFunc(patterns().ipv6.FindAllString(value, -1), func(other string) bool {
		parsed, valid := parseIPv6(other)
		return valid && parsed == address.WithZone("")
	})
}

// parseIPv6 allows for a colon of the sentence before or after the address.
func parseIPv6(text string) (netip.Addr, bool) {
	for _, candidate := range []string{text, strings.TrimPrefix(text, ":"), strings.TrimSuffix(text, ":")} {
		if address, err := netip.ParseAddr(candidate); err == nil {
			return address, address.Is6()
		}
	}
	return netip.Addr{}, false
}

func containsWhole(value, text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	for from := 0; ; {
		i := strings.Index(value[from:], text)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(text)
		before, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(value[:start], "."))
		after, _ := utf8.DecodeRuneInString(strings.TrimPrefix(value[end:], "."))
		if runsOn := isWordRune(first) && isWordRune(before) || isWordRune(last) && isWordRune(after); !runsOn {
			return true
		}
		from = start + 1
	}
}

func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-'
}
