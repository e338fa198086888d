package sigma_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"dart-agent/internal/record"
	"dart-agent/internal/sigma"
)

func TestReasonsForNotLoading(t *testing.T) {
	detection := func(text string) string { return rule("r", "service: security", text) }
	search := func(text string) string { return detection("condition: s, s: " + text) }
	condition := func(text string) string { return detection("s: {F: a}, condition: '" + text + "'") }
	counting := func(text string) string { return correlation("r", "type: event_count, timespan: 1m, "+text) }
	temporal := func(text string) string { return correlation("r", "type: temporal, timespan: 1m, "+text) }
	filter := func(source, rules string) string {
		return "title: f\nlogsource: {" + source + "}\nfilter: {s: {F: a}, condition: s, rules: " + rules + "}"
	}
	good := search("{F: a}")
	var fields []string
	for i := range 300 {
		fields = append(fields, fmt.Sprintf("F%d: *values", i))
	}
	cubic := "values: &values [" + strings.Repeat("a, ", 300) + "a]\nfields: &fields {" + strings.Join(fields, ", ") + "}\n" +
		search("["+strings.Repeat("*fields, ", 300)+"*fields]")

	for _, test := range []struct{ text, reason string }{
		{"title: [", "line"},
		{"just: data", "no title"},
		{"title: r\ndetection: {s: a, condition: s}", "no logsource"},
		{"title: r\nlogsource: {product: windows}", "no detection"},
		{good + "level: severe", `"severe" is not a level`},
		{good + "status: deprecated", "status is deprecated"},
		{good + "status: unsupported", "status is unsupported"},
		{good + "action: global", "rule collections"},
		{good + "id: a", "already used in 0.yml"},
		{good + good, `line 5: "title" is defined twice`},
		{"base: &base {product: linux}\n" + strings.Replace(good, "product: windows", "<<: *base", 1), "merge keys"},
		{cubic, "aliases expand too far"},
		{good + "loop: &loop [*loop]", "aliases expand too far"},
		{detection("s: a, s: b, condition: s"), `"s" is defined twice`},
		{condition("t"), `"t" is not defined`},
		{condition("s and"), "ends too early"},
		{condition("(s"), "bracket is not closed"},
		{condition("s s"), `unexpected "s"`},
		{condition("1 of t*"), `nothing is named "t*"`},
		{condition("2 of s*"), `not "2 of"`},
		{condition("s | count() > 5"), "write a correlation rule"},
		{condition(strings.Repeat("not ", 3000) + "s"), "more than 2000 words"},
		{search("{}"), "empty"},
		{search("null"), "empty"},
		{search("{F: []}"), "no values"},
		{search("{F: {a: b}}"), "must be text"},
		{search("{F|contians: a}"), `unknown modifier "contians"`},
		{search("{F|expand: '%Servers%'}"), "placeholders"},
		{search("{F|i: a}"), "need re"},
		{search("{'|exists': true}"), "needs a field"},
		{search("{F|exists: maybe}"), "true or false"},
		{search("{F|re: '(?=a)'}"), "regexp"},
		{search("{F|cidr: 10.0.0}"), "not a CIDR range"},
		{search("{F|gt: many}"), "not a number"},
		{search("{F|base64: 'a*'}"), "cannot encode wildcards"},
		{search("{F|base64|re: a}"), "cannot be combined"},
		{search("{F" + strings.Repeat("|base64offset", 30) + ": abc}"), "at most 3 encodings"},
		{search("{F|windash: '-a -b -c -d -e -f'}"), "at most 5 options"},
		{correlation("r", "type: near, rules: [a], timespan: 1m"), "not a correlation type"},
		{correlation("r", "type: temporal, rules: [a], timespan: 5"), "timespan"},
		{correlation("r", "type: value_sum, rules: [a], timespan: 1m, condition: {gt: 1}"), "needs a field"},
		{counting("rules: [a]"), "needs one of gt"},
		{counting("rules: [a], condition: {over: 1}"), "cannot have over"},
		{temporal("rules: []"), "names no rules"},
		{temporal("rules: [z]"), `"z", which is not loaded`},
		{temporal("rules: [r]"), "in a circle"},
		{temporal("rules: [a, a]"), `"a" twice`},
		{temporal("rules: [a, b], group-by: [ip], aliases: {ip: {a: F, z: G}}"), "not among its rules"},
		{"id: 1\n" + good + "---\nid: 2\n" + good + "---\n" + correlation("x", "type: temporal, timespan: 1m, rules: [r]"), "refer to it by id"},
		{filter("product: windows", "[]"), "names no rules"},
		{filter("product: windows", "[z]"), `"z", which is not loaded`},
		{filter("product: linux", "[a]"), "another logsource"},
	} {
		set := load(t, baseRules, test.text)
		if len(set.Problems) != 1 || set.Problems[0].File != "1.yml" || !strings.Contains(set.Problems[0].Reason, test.reason) || len(set.Rules) < 3 {
			t.Errorf("%.300s\ngives %d rules and the problems %v, want one with %q", test.text, len(set.Rules), set.Problems, test.reason)
		}
	}
}

func TestRuleHeader(t *testing.T) {
	set := mustLoad(t, "\ufeff"+strings.ReplaceAll(`title: A rule
id: 1
author: The team
level: informational
tags: [attack.credential_access, attack.defense-evasion, attack.t1003.001, attack.g0007, cve.2021-1]
logsource: {product: Windows, category: process_creation}
detection: {s: {F: &list [a, b], G: *list}, condition: s}
---
`, "\n", "\r\n"))
	want := []*sigma.Rule{{
		ID: "1", Title: "A rule", Author: "The team", Level: record.Info, File: "0.yml",
		Tactics: []string{"credential-access", "stealth"}, Techniques: []string{"T1003.001"},
	}}
	if diff := cmp.Diff(want, set.Rules, cmpopts.IgnoreUnexported(sigma.Rule{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFindingRuleFiles(t *testing.T) {
	files := fstest.MapFS{"empty/README.md": {}}
	for _, name := range []string{"a.yml", "deep/b.YAML", ".github/c.yml", "._a.yml", "d.txt"} {
		files[name] = &fstest.MapFile{Data: []byte(rule(name, "service: security", "s: a, condition: s"))}
	}
	set, err := sigma.Load(sigma.Folder{FS: files}, sigma.Folder{FS: files, Root: "deep"})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, r := range set.Rules {
		got = append(got, r.File)
	}
	if diff := cmp.Diff([]string{"a.yml", "deep/b.YAML"}, got); diff != "" || set.Problems != nil {
		t.Errorf("problems %v, files (-want +got):\n%s", set.Problems, diff)
	}
	if _, err := sigma.Load(sigma.Folder{FS: files, Root: "empty"}); err == nil || !strings.Contains(err.Error(), "no rule files") {
		t.Errorf("a folder without rules gives %v", err)
	}
}
