package sigma

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// wildcard is a rule's text with its escapes resolved. Two Unicode
// noncharacters stand for the wildcards, so that * and ? mean themselves.
type wildcard string

const (
	anyText      = "\ufdd0"
	anyCharacter = "\ufdd1"
)

var (
	unescape = strings.NewReplacer(`\\`, `\`, `\*`, "*", `\?`, "?", "*", anyText, "?", anyCharacter)
	toRegex  = strings.NewReplacer(anyText, ".*", anyCharacter, ".")
	dashes   = []string{"-", "/", "–", "—", "―"}
	// option finds a dash that starts a word: not the one in "foo-bar".
	option = regexp.MustCompile(`\B[-/]\b`)
)

const maxOptions = 5

func parseWildcard(text string) wildcard {
	if !strings.ContainsAny(text, "*?") && !strings.Contains(text, `\\`) {
		return wildcard(text)
	}
	return wildcard(unescape.Replace(text))
}

// withDashes returns the text with every spelling of each option's dash.
func (w wildcard) withDashes() ([]wildcard, error) {
	pieces := option.Split(string(w), -1)
	if len(pieces) > maxOptions+1 {
		return nil, fmt.Errorf("windash takes at most %d options in one value; split it with |all", maxOptions)
	}
	forms := []wildcard{wildcard(pieces[0])}
	for _, piece := range pieces[1:] {
		var longer []wildcard
		for _, form := range forms {
			for _, dash := range dashes {
				longer = append(longer, form+wildcard(dash+piece))
			}
		}
		forms = longer
	}
	return forms, nil
}

func (t *test) addWildcard(w wildcard, openStart, openEnd bool) {
	text := string(w)
	if !t.cased {
		text = fold(text)
	}
	if !strings.Contains(text, anyCharacter) {
		t.globs = append(t.globs, newGlob(strings.Split(text, anyText), openStart, openEnd))
		return
	}
	pattern := toRegex.Replace(regexp.QuoteMeta(strings.ToValidUTF8(text, "\ufffd")))
	if !openStart {
		pattern = "^" + pattern
	}
	if !openEnd {
		pattern += "$"
	}
	flags := "si"
	if t.cased {
		flags = "s"
	}
	_ = t.addRegex(pattern, flags) // quoted text always compiles
}

// glob is literal pieces with any text between them.
type glob []string

func newGlob(pieces []string, openStart, openEnd bool) glob {
	g := make(glob, 0, len(pieces)+2)
	if openStart {
		g = append(g, "")
	}
	if g = append(g, pieces...); openEnd {
		g = append(g, "")
	}
	return g
}

func (g glob) matches(s string) bool {
	if len(g) == 1 {
		return s == g[0]
	}
	s, ok := strings.CutPrefix(s, g[0])
	if !ok {
		return false
	}
	if s, ok = strings.CutSuffix(s, g[len(g)-1]); !ok {
		return false
	}
	for _, piece := range g[1 : len(g)-1] {
		if _, s, ok = strings.Cut(s, piece); !ok {
			return false
		}
	}
	return true
}

// fold lowers the case of s. No other character becomes ASCII, as the Kelvin
// sign would, because the multi-pattern search folds ASCII only.
func fold(s string) string {
	// This is strings.ToLower at several times its speed, which the profile asks for.
	const ones = 0x0101010101010101
	lower := append(make([]byte, 0, len(s)+8), s...)
	for rest := lower[:cap(lower)]; len(rest) >= 8; rest = rest[8:] {
		w := binary.LittleEndian.Uint64(rest)
		if w&(0x80*ones) != 0 {
			return strings.Map(foldRune, s)
		}
		capitals := (w + (0x80-'A')*ones) &^ (w + (0x80-'Z'-1)*ones) & (0x80 * ones)
		binary.LittleEndian.PutUint64(rest, w|capitals>>2)
	}
	return unsafe.String(unsafe.SliceData(lower), len(lower)) // nothing else holds the bytes
}

func foldRune(r rune) rune {
	// Going by the capital joins letters with two small forms, as (?i) does: ς and σ, µ and μ.
	if lower := unicode.ToLower(unicode.ToUpper(r)); r < utf8.RuneSelf || lower >= utf8.RuneSelf {
		return lower
	}
	return r
}
