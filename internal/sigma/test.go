package sigma

import (
	"slices"
	"strings"
)

// test holds when its field matches any of its globs or checks, or the field it refers to.
type test struct {
	field    string // empty for keywords, which may match any field
	cased    bool
	ifAbsent bool // the outcome when the event has no such field
	globs    []glob
	checks   []check
	ref      *reference
}

// check is a match that a glob cannot express.
type check struct {
	holds func(value string) bool
	// needs lists folded texts of which a matching value contains one; nil if unknown.
	needs []string
}

type reference struct {
	field              string
	openStart, openEnd bool
}

// matches is given a value both as logged and folded.
func (t *test) matches(value, folded string) bool {
	compared := folded
	if t.cased {
		compared = value
	}
	for _, g := range t.globs {
		if g.matches(compared) {
			return true
		}
	}
	for _, c := range t.checks {
		possible := c.needs == nil || slices.ContainsFunc(c.needs, func(need string) bool { return strings.Contains(folded, need) })
		if possible && c.holds(value) {
			return true
		}
	}
	return false
}

func (r *reference) matches(value, other string) bool {
	return newGlob([]string{other}, r.openStart, r.openEnd).matches(value)
}
