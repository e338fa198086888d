package sigma_test

import (
	"encoding/base64"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"go.yaml.in/yaml/v4"
)

// This file is a plain, slow reading of the Sigma specification. It shares no
// code with the engine, which must agree with it.

// truth is three-valued: with and as min and or as max, a rule fires on yes only.
type truth int

const (
	no truth = iota - 1
	unknown
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// view is an event as the rules of one log source see it.
type view struct {
	fields map[string]string // by plainName
	values []string
	// partial is set where a missing field is unknown, not absent.
	partial bool
}

func plainName(field string) string { return strings.ToLower(strings.ReplaceAll(field, " ", "")) }

type referenceRule struct {
	ID, Title string
	Logsource struct{ Product, Category, Service string }
	Detection map[string]yaml.Node
}

func listOf(n *yaml.Node) []*yaml.Node {
	if n.Kind == yaml.SequenceNode {
		return n.Content
	}
	return []*yaml.Node{n}
}

func (r *referenceRule) matches(v *view) bool {
	condition := r.Detection["condition"]
	return slices.ContainsFunc(listOf(&condition), func(text *yaml.Node) bool {
		return r.evaluate(strings.Fields(strings.ReplaceAll(strings.ReplaceAll(text.Value, "(", " ( "), ")", " ) ")), v) == yes
	})
}

// evaluate splits at the least binding operator outside brackets.
func (r *referenceRule) evaluate(words []string, v *view) truth {
	for _, operator := range []string{"or", "and"} {
		depth := 0
		for i, word := range words {
			depth += strings.Count(word, "(") - strings.Count(word, ")")
			if depth > 0 || word != operator {
				continue
			}
			left := r.evaluate(words[:i], v)
			switch {
			case operator == "or":
				return max(left, r.evaluate(words[i+1:], v))
			case left == no:
				return no
			}
			return min(left, r.evaluate(words[i+1:], v))
		}
	}
	switch {
	case words[0] == "not":
		return -r.evaluate(words[1:], v)
	case words[0] == "(":
		return r.evaluate(words[1:len(words)-1], v)
	case len(words) == 1:
		return r.search(words[0], v)
	}
	var outcomes []truth
	for name := range r.Detection {
		named, _ := path.Match(words[2], name)
		if name != "condition" && (named || words[2] == "them" && name[0] != '_') {
			outcomes = append(outcomes, r.search(name, v))
		}
	}
	if words[0] == "all" {
		return slices.Min(outcomes)
	}
	return slices.Max(outcomes)
}

func (r *referenceRule) search(name string, v *view) truth {
	node, some := r.Detection[name], no
	for _, item := range listOf(&node) {
		all := yes
		if item.Kind == yaml.ScalarNode {
			all = v.test("", item)
		}
		for i := 0; i < len(item.Content) && all != no; i += 2 {
			all = min(all, v.test(item.Content[i].Value, item.Content[i+1]))
		}
		some = max(some, all)
	}
	return some
}

func (v *view) test(key string, values *yaml.Node) truth {
	modifiers := strings.Split(key, "|")
	field, modifiers := modifiers[0], modifiers[1:]
	var outcomes []truth
	for _, value := range listOf(values) {
		outcomes = append(outcomes, v.testValue(field, modifiers, value))
	}
	outcome := slices.Max(outcomes)
	if slices.Contains(modifiers, "all") {
		outcome = slices.Min(outcomes)
	}
	if slices.Contains(modifiers, "neq") {
		return -outcome
	}
	return outcome
}

func (v *view) testValue(field string, modifiers []string, value *yaml.Node) truth {
	if field == "" {
		anywhere := append([]string{"contains"}, modifiers...)
		return truthOf(slices.ContainsFunc(v.values, func(logged string) bool { return compare(logged, anywhere, value.Value) }))
	}
	logged, present := v.fields[plainName(field)]
	wanted := value.Value
	if slices.Contains(modifiers, "fieldref") {
		other, otherPresent := v.fields[plainName(wanted)]
		wanted, present = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`).Replace(other), present && otherPresent
	}
	if field == "LogonProcessName" { // Windows pads it
		logged, wanted = strings.TrimRight(logged, " "), strings.TrimRight(wanted, " ")
	}
	switch {
	case !present && v.partial:
		return unknown
	case value.Tag == "!!null":
		return truthOf(logged == "")
	case slices.Contains(modifiers, "exists"):
		return truthOf(present == (wanted == "true"))
	}
	return truthOf(present && compare(logged, modifiers, wanted))
}

var expressions = map[string]*regexp.Regexp{}

func compare(logged string, modifiers []string, wanted string) bool {
	forms, before, after := []string{wanted}, []rune{}, []rune{}
	for i, modifier := range modifiers {
		switch modifier {
		case "re":
			for _, flag := range modifiers[i+1:] {
				if len(flag) == 1 {
					wanted = "(?" + flag + ")" + wanted
				}
			}
			if expressions[wanted] == nil {
				expressions[wanted] = regexp.MustCompile(wanted)
			}
			return expressions[wanted].MatchString(logged)
		case "cidr":
			address, err := netip.ParseAddr(logged)
			network := netip.MustParsePrefix(wanted)
			return err == nil && (network.Contains(address.WithZone("")) || network.Contains(address.Unmap()))
		case "lt", "lte", "gt", "gte":
			a, err := strconv.ParseFloat(logged, 64)
			b, _ := strconv.ParseFloat(wanted, 64)
			return err == nil && map[string]bool{"lt": a < b, "lte": a <= b, "gt": a > b, "gte": a >= b}[modifier]
		case "contains":
			before, after = []rune{star}, []rune{star}
		case "startswith":
			after = []rune{star}
		case "endswith":
			before = []rune{star}
		case "windash", "wide", "utf16le", "base64", "base64offset":
			var next []string
			for _, form := range forms {
				next = append(next, transform(modifier, form)...)
			}
			forms = next
		}
	}
	text, cased := []rune(logged), slices.Contains(modifiers, "cased")
	return slices.ContainsFunc(forms, func(form string) bool {
		return fits(slices.Concat(before, pattern(form), after), text, cased)
	})
}

func transform(modifier, text string) (forms []string) {
	switch modifier {
	case "windash":
		return dashForms(text, 0)
	case "base64":
		return []string{base64.StdEncoding.EncodeToString([]byte(string(pattern(text))))}
	case "base64offset": // pySigma's tables
		text = string(pattern(text))
		for shift, start := range []int{0, 2, 3} {
			encoded := base64.StdEncoding.EncodeToString([]byte(strings.Repeat(" ", shift) + text))
			forms = append(forms, encoded[start:len(encoded)-[]int{0, 3, 2}[(len(text)+shift)%3]])
		}
		return forms
	}
	var wide []byte
	for _, unit := range utf16.Encode(pattern(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	return []string{strings.ReplaceAll(string(wide), `\`, `\\`)}
}

// dashForms varies each dash or slash that starts a word, from the given place on.
func dashForms(text string, from int) (forms []string) {
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && text[i] < 0x80 && (text[i] == '_' || unicode.IsLetter(rune(text[i])) || unicode.IsDigit(rune(text[i])))
	}
	for i := from; i < len(text); i++ {
		if (text[i] == '-' || text[i] == '/') && !inWord(i-1) && inWord(i+1) {
			for _, dash := range "-/–—―" {
				forms = append(forms, dashForms(text[:i]+string(dash)+text[i+1:], i+1)...)
			}
			return forms
		}
	}
	return []string{text}
}

const star, question = -1, -2

func pattern(text string) (out []rune) {
	for in := []rune(text); len(in) > 0; in = in[1:] {
		switch {
		case in[0] == '\\' && len(in) > 1 && strings.ContainsRune(`\*?`, in[1]):
			in = in[1:]
			out = append(out, in[0])
		case in[0] == '*':
			out = append(out, star)
		case in[0] == '?':
			out = append(out, question)
		default:
			out = append(out, in[0])
		}
	}
	return out
}

func fits(pattern, text []rune, cased bool) bool {
	for ; len(pattern) > 0 && pattern[0] != star; pattern, text = pattern[1:], text[1:] {
		if len(text) == 0 || pattern[0] != question && pattern[0] != text[0] && (cased || unicode.ToUpper(pattern[0]) != unicode.ToUpper(text[0])) {
			return false
		}
	}
	if len(pattern) == 0 {
		return len(text) == 0
	}
	for skip := range len(text) + 1 {
		if fits(pattern[1:], text[skip:], cased) {
			return true
		}
	}
	return false
}
