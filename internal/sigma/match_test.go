package sigma_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"dart-agent/internal/format/evtx/evtxtest"
)

func TestModifiers(t *testing.T) {
	// absent stands for an event without the field F. Every event has G.
	type absent struct{}
	type values = []any
	tests := []struct {
		search      string
		match, miss values
	}{
		{`{F: abc}`, values{"abc", "ABC"}, values{"abcd", " abc", "", absent{}}},
		{`{F: [a, 7]}`, values{"a", uint32(7)}, values{"a7", uint32(77)}},
		{`{F: true}`, values{true, "True"}, values{false}},
		{`{F: ÉCOLE}`, values{"école"}, values{"ecole"}},
		{`{F: 'μ?ι'}`, values{"μαι", "ΜΑΙ"}, values{"μι"}},
		{`{F: 'a*c'}`, values{"ac", "ab\nc"}, values{"acb"}},
		{`{F: 'aba*aba'}`, values{"abaaba"}, values{"ababa"}},
		{`{F: 'a?c'}`, values{"abc", "a日c"}, values{"ac", "abbc"}},
		{`{F: '*'}`, values{"", "a"}, values{absent{}}},
		{`{F: 'a\*'}`, values{"a*"}, values{"ab", `a\b`}},
		{`{F: 'a\\*'}`, values{`a\`, `a\b`}, values{"a*"}},
		{`{F: 'a\\\*'}`, values{`a\*`}, values{`a\b`}},
		{`{F: '\\\\a\b'}`, values{`\\a\b`}, values{`\a\b`}},
		{`{F: ''}`, values{""}, values{"a", absent{}}},
		{`{F: null}`, values{"", nil, absent{}}, values{"a", "null"}},
		{`{F|contains: bc}`, values{"bc", "aBCd"}, values{"b c"}},
		{`{F|startswith: bc}`, values{"BCd"}, values{"abc"}},
		{`{F|endswith: bc}`, values{"aBC"}, values{"bcd"}},
		{`{F|contains|all: [ab, bc]}`, values{"abc", "bc ab"}, values{"ab"}},
		{`{F|cased: aB}`, values{"aB"}, values{"ab"}},
		{`{F|exists: true}`, values{"", "a"}, values{absent{}}},
		{`{F|exists: false}`, values{absent{}}, values{"", "a"}},
		{`{F|neq: [a, b]}`, values{"c"}, values{"A", "b"}},
		{`{F|windash: 'a-b -c /d'}`, values{"a-b /c -d", "a-b –c —d", "a-b ―c /d"}, values{"a/b -c /d"}},
		{`{F|re: 'a.c$'}`, values{"xabc"}, values{"ABC", "a\nc", "abc\nd"}},
		{`{F|re|i: 'abcι'}`, values{"ABCΙ", "abcι"}, values{"abc"}},
		{`{F|re|m: '^b$'}`, values{"a\nb\nc"}, values{"abc"}},
		{`{F|re|s: 'a.c'}`, values{"a\nc"}, values{"ac"}},
		// The encoded forms are from Python's base64 module.
		{`{F|base64: cmd}`, values{"Y21k"}, values{"cmd"}},
		{`{F|base64offset|contains: whoami}`, values{"d2hvYW1p", "eHdob2FtaXg=", "eHh3aG9hbWl4"}, values{"d2hvZXZlcg=="}},
		{`{F|wide|base64: cmd}`, values{"YwBtAGQA"}, values{"Y21k"}},
		{`{F|utf16le|base64: cmd}`, values{"YwBtAGQA"}, values{"AGMAbQBk"}},
		{`{F|utf16be|base64: cmd}`, values{"AGMAbQBk"}, values{"YwBtAGQA"}},
		{`{F|utf16|base64: cmd}`, values{"//5jAG0AZAA="}, values{"YwBtAGQA"}},
		{`{F|lt: 10}`, values{"9", int32(-1)}, values{"10", "", "a", absent{}}},
		{`{F|lte: 10}`, values{"10"}, values{"11"}},
		{`{F|gt: 10}`, values{"100", evtxtest.Hex32(11)}, values{"10", "9"}},
		{`{F|gte: 10}`, values{"10"}, values{"9.5"}},
		{`{F|minute: 0}`, values{noon}, values{"2024-03-01 12:01:00.000", "soon"}},
		{`{F|hour|gte: 12}`, values{noon, "2024-03-01T13:00:00+09:00"}, values{"2024-03-01 11:59:59"}},
		{`{F|day: 1}`, values{noon}, values{noon.AddDate(0, 0, 1), "soon"}},
		{`{F|week: 9}`, values{noon}, values{noon.AddDate(0, 0, 3)}},
		{`{F|month: 3}`, values{noon}, values{noon.AddDate(0, 0, -1)}},
		{`{F|year: 2024}`, values{noon}, values{noon.AddDate(1, 0, 0)}},
		{`{F|cidr: 10.0.0.0/9}`, values{"10.127.0.1", "::ffff:10.0.0.1"}, values{"10.128.0.1", "-", ""}},
		{`{F|cidr: 'fe80::/10'}`, values{"fe80:0:0:0:0:0:0:1", "FE80::1%4"}, values{"::1"}},
		{`{F|fieldref: G}`, values{"G*"}, values{"G", "gh", absent{}}},
		{`{F|fieldref|endswith: G}`, values{"ag*"}, values{"g*a"}},
		{`{F|fieldref|neq: G}`, values{"h"}, values{"g*"}},
		{`[evil, 'b*d one']`, values{"an EVIL thing", "a bad one!"}, values{"good", absent{}}},
		{`{'|all': [evil, 'g\*']}`, values{"evil"}, values{"good"}},
		{`[{F: a, G: x}, {F: b}]`, values{"b"}, values{"a"}},
		// Values are compared as Windows prints them.
		{`{F: '0x1010'}`, values{evtxtest.Hex32(0x1010), evtxtest.Hex64(0x1010)}, values{uint32(1010)}},
		{`{F: 0x17}`, values{evtxtest.Hex32(0x17), uint32(23)}, values{uint32(17)}},
		{`{F: '%%1936'}`, values{"%%1936"}, values{"%%1937"}},
	}
	for _, test := range tests {
		t.Run(test.search, func(t *testing.T) {
			var events []evtxtest.Event
			var want []int
			for i, value := range append(test.match, test.miss...) {
				if events = append(events, event(1, "G", "g*")); !cmp.Equal(value, absent{}) {
					events[i] = events[i].With("F", value)
				}
				if i < len(test.match) {
					want = append(want, i)
				}
			}
			set := mustLoad(t, rule("r", "service: security", "condition: s, s: "+test.search))
			if diff := cmp.Diff(want, firing(t, set, events...)); diff != "" {
				t.Errorf("of %q then %q (-want +got):\n%s", test.match, test.miss, diff)
			}
		})
	}
}

func TestConditions(t *testing.T) {
	// In event n, the searches sel_a, sel_b and _c hold if bit 0, 1 and 2 of n is set.
	var events []evtxtest.Event
	for n := range 8 {
		events = append(events, event(1, "A", n&1 != 0, "B", n&2 != 0, "C", n&4 != 0))
	}
	for condition, want := range map[string][]int{
		"sel_a":                        {1, 3, 5, 7},
		"not sel_a":                    {0, 2, 4, 6},
		"not not sel_a":                {1, 3, 5, 7},
		"sel_a and sel_b":              {3, 7},
		"sel_a or sel_b and _c":        {1, 3, 5, 6, 7},
		"(sel_a or sel_b)and _c":       {5, 6, 7},
		"not sel_a and sel_b":          {2, 6},
		"not (sel_a or sel_b)":         {0, 4},
		"1 of them":                    {1, 2, 3, 5, 6, 7},
		"all of them":                  {3, 7},
		"all of sel_* and not 1 of *c": {3},
		"not all of s*_*":              {0, 1, 2, 4, 5, 6},
		"[sel_a and sel_b, _c]":        {3, 4, 5, 6, 7},
	} {
		set := mustLoad(t, rule("r", "service: security", "sel_a: {A: true}, sel_b: {B: true}, _c: {C: true}, condition: "+condition))
		if diff := cmp.Diff(want, firing(t, set, events...)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", condition, diff)
		}
	}
}

func TestLogSources(t *testing.T) {
	in := func(channel, provider string, e evtxtest.Event) evtxtest.Event {
		e.Channel, e.Provider = channel, provider
		return e
	}
	process := evtxtest.Process{CommandLine: `C:\Tools\a.exe -x`, OriginalFileName: "b.exe", User: evtxtest.LocalSystem, Parent: &evtxtest.Process{Image: `C:\p.exe`}}
	audited := evtxtest.ProcessCreated("WS1", noon, process)
	starts := []evtxtest.Event{evtxtest.SysmonProcess("WS1", noon, process), audited, audited.With("CommandLine", ""), event(4689, "Image", `C:\a.exe`)}
	registry := func(id uint16, eventType string) evtxtest.Event {
		return evtxtest.Sysmon("WS1", noon, id, evtxtest.Data("EventType", eventType, "TargetObject", "HKLM"))
	}
	changes := []evtxtest.Event{registry(12, "CreateKey"), registry(12, "DeleteValue"), registry(13, "SetValue")}
	const creation = "category: process_creation"
	tests := []struct {
		name, logsource, detection string
		events                     []evtxtest.Event
		want                       []int
	}{
		{"4688 under Sysmon's names", creation, `s: {Image|endswith: '\a.exe', ParentImage: 'C:\p.exe'}, condition: s`, starts, []int{0, 1, 2}},
		{"what 4688 lacks is not absent", creation, `s: {Image: '*a.exe'}, f: {OriginalFileName: a.exe}, condition: s and not f`, starts, []int{0}},
		{"what 4688 lacks is not needed", creation, `s: [{Image: '*a.exe'}, {OriginalFileName: a.exe}], condition: s`, starts, []int{0, 1, 2}},
		{"command lines not audited", creation, `s: {Image: '*a.exe'}, f: {CommandLine: '*-y'}, condition: s and not f`, starts, []int{0, 1}},
		{
			"integrity level as a SID", creation, `s: {IntegrityLevel: High}, condition: s`,
			[]evtxtest.Event{audited.With("MandatoryLabel", evtxtest.SID("S-1-16-12288")), audited.With("MandatoryLabel", evtxtest.SID("S-1-16-8192"))}, []int{0},
		},
		{
			"SYSTEM in German", creation, `s: {User: 'NT AUTHORITY\SYSTEM'}, condition: s`,
			[]evtxtest.Event{audited.With("SubjectDomainName", "NT-AUTORITÄT", "TargetUserName", "-", "SubjectLogonId", evtxtest.Hex64(0x3e7))}, []int{0},
		},
		{
			"a smart-card driver's 104", "service: system", `s: {EventID: 104, Provider_Name: Microsoft-Windows-Eventlog}, condition: s`,
			[]evtxtest.Event{in("System", "SCardSvr", event(104)), in("System", "Microsoft-Windows-Eventlog", event(104)), in("Application", "Microsoft-Windows-Eventlog", event(104))}, []int{1},
		},
		{
			"padded logon process", "service: security", `s: {LogonProcessName: [NtLmSsp, 'User32 ']}, condition: s`,
			[]evtxtest.Event{event(4624, "LogonProcessName", "NtLmSsp "), event(4624, "LogonProcessName", "User32 "), event(4624, "LogonProcessName", "Kerberos"), event(4624)}, []int{0, 1},
		},
		{
			"names without spaces", "service: windefend", `s: {NewValue: a}, condition: s`,
			[]evtxtest.Event{in("Microsoft-Windows-Windows Defender/Operational", "", event(5007, "New Value", "a")), event(5007, "New Value", "a")}, []int{0},
		},
		{"registry_add", "category: registry_add", `s: {TargetObject: HKLM}, condition: s`, changes, []int{0}},
		{"registry_delete", "category: registry_delete", `s: {TargetObject: HKLM}, condition: s`, changes, []int{1}},
		{"registry_event", "category: registry_event", `s: {TargetObject: HKLM}, condition: s`, changes, []int{0, 1, 2}},
	}
	for _, test := range tests {
		if diff := cmp.Diff(test.want, firing(t, mustLoad(t, rule("r", test.logsource, test.detection)), test.events...)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}

func TestRuleThatNeedsAMissingFieldIsNotTried(t *testing.T) {
	matcher := mustLoad(t,
		rule("image", "category: process_creation", "s: {Image: x}, condition: s"),
		rule("renamed", "category: process_creation", "s: {Image: x}, f: {OriginalFileName: x}, condition: s and not f"),
	).NewMatcher()
	process := evtxtest.Process{Image: `C:\a.exe`}
	for _, r := range records(t, evtxtest.ProcessCreated("AUDIT", noon, process), evtxtest.SysmonProcess("SYSMON", noon, process)) {
		matcher.Match(r)
	}
	if diff := cmp.Diff(map[string][]bool{"AUDIT": {true, false}, "SYSMON": {true, true}}, matcher.Tried()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFilters(t *testing.T) {
	const all = "s: {EventID: 1}, condition: s"
	dropped := [][]string{{"b"}, {"a", "b"}}
	for filter, want := range map[string][][]string{
		"rules: [a], condition: admin":          dropped,
		"rules: [a], condition: not admin":      dropped,
		"rules: [a], condition: not(admin)":     dropped,
		"rules: [a], condition: (NOT admin)":    dropped,
		"rules: [a, b], condition: 1 of admin*": {nil, {"a", "b"}},
		"rules: any, condition: admin":          {nil, {"a", "b"}},
	} {
		matcher := mustLoad(t,
			"title: f\nlogsource: {product: windows}\nfilter: {admin: {User|startswith: adm_}, "+filter+"}",
			rule("a", "service: security", all), rule("b", "service: security", all),
		).NewMatcher()
		var got [][]string
		for _, r := range records(t, event(1, "User", "adm_1"), event(1, "User", "user1")) {
			got = append(got, titles(matcher.Match(r)))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", filter, diff)
		}
	}
}
