package tool_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"dart-agent/internal/format/evtx/evtxtest"
)

func TestHostAliases(t *testing.T) {
	t.Parallel()
	security := func(host, clock string) evtxtest.Event {
		return evtxtest.Logoff(host, at(clock), operator, evtxtest.Network)
	}
	system := func(host, clock string) evtxtest.Event {
		return evtxtest.ServiceInstalled(host, at(clock), "Spooler", system32+"spoolsv.exe")
	}
	renamed := func(from, to string) files {
		return files{
			to + "/Security.evtx": evtxtest.Bytes(security(from, "09:00:00"), security(to, "10:00:00")),
			to + "/System.evtx":   evtxtest.Bytes(system(from, "09:00:00"), system(to, "10:00:00")),
		}
	}
	clones := renamed("IMAGE", "WS1")
	for path, data := range renamed("IMAGE", "WS2") {
		clones[path] = data
	}
	for _, test := range []struct {
		name    string
		content files
		want    []string
	}{
		{"renamed", renamed("WIN-SETUP", "DC01"), []string{"DC01 | [DC01 WIN-SETUP]"}},
		{"short and full", files{"a.evtx": evtxtest.Bytes(security("app01", "09:00:00")), "b.evtx": evtxtest.Bytes(system(app, "09:00:00"))},
			[]string{"APP01 | [APP01.corp.example app01]"}},
		{"one name in two domains", files{"a.evtx": evtxtest.Bytes(security("dc.a.example", "09:00:00")), "b.evtx": evtxtest.Bytes(security("dc.b.example", "09:00:00"))},
			[]string{"dc.a.example | [dc.a.example]", "dc.b.example | [dc.b.example]"}},
		{"forwarded", files{"Forwarded.evtx": evtxtest.Bytes(security("WS1", "09:00:00"), security("WS2", "09:01:00"), system("WS1", "09:02:00"), system("WS2", "09:03:00"))},
			[]string{"WS1 | [WS1]", "WS2 | [WS2]"}},
		{"clones", clones, []string{"IMAGE | [IMAGE]", "WS1 | [WS1]", "WS2 | [WS2]"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			c := newCase(t, test.content)
			hosts := slices.DeleteFunc(c.call(t, "get_coverage", nil).Items, func(item object) bool { return item["summary"] == nil })
			equal(t, test.want, rows(hosts, "host summary.aliases"))
			for _, alias := range pick(hosts[0], "summary.aliases").([]any) {
				equal(t, pick(hosts[0], "summary.records").(float64), float64(c.call(t, "search_records", object{"host": alias}).Total))
			}
		})
	}
}

func TestShadowCopyCountsOnce(t *testing.T) {
	t.Parallel()
	live := append(failures(12, "10:00:00", outside.Address, func(int) string { return "operator" }), rdp(app, "11:00:00", helpdesk, outside))
	c := newCase(t, files{"live/Security.evtx": evtxtest.Bytes(append(live, rdp(app, "12:00:00", operator, evtxtest.Origin{}))...), "vss1/Security.evtx": evtxtest.Bytes(live...)})
	rule := c.call(t, "match_sigma_rules", `{"technique":"T1133"}`).Items[0]["rule_id"]
	const both = " | [live/Security.evtx vss1/Security.evtx]"
	c.answers(t,
		answer{tool: "match_sigma_rules", arguments: fmt.Sprintf(`{"rule_id":%q}`, rule), show: "count sources", want: []string{"1" + both}},
		answer{tool: "detect_credential_access", show: "count sources", want: []string{"12" + both}},
		answer{tool: "detect_brute_force_rdp", show: "failures", want: []string{"12"}},
		answer{tool: "get_coverage", show: "break.kind log.records", want: []string{"14"}},
	)
	for source, want := range map[string]int{"live": 14, "vss1": 13} {
		equal(t, want, c.call(t, "analyze_event_logs", object{"path": source}).Total)
		equal(t, want, c.call(t, "search_records", object{"filters": []object{{"field": "source", "operator": "starts_with", "value": source}}}).Total)
	}
}

func TestWrappedLogHasNoGap(t *testing.T) {
	t.Parallel()
	all := repeat(6, "10:00:00", func(i int, t time.Time) evtxtest.Event {
		e := evtxtest.Logoff(app, t, operator, evtxtest.Network)
		e.RecordID = uint64(500 + i)
		return e
	})
	for name, test := range map[string]struct {
		inFile events
		want   []string
	}{
		"whole":          {slices.Concat(all[4:], all[:4]), nil},
		"a record taken": {slices.Concat(all[4:], all[:1], all[2:4]), []string{"the Security log lacks 1 record after number 500"}},
	} {
		newCase(t, files{"Security.evtx": evtxtest.Bytes(test.inFile...)}).answers(t, answer{tool: "get_coverage", name: name, show: "break.description", want: test.want})
	}
}

func TestImplausibleTimesAreKeptAndFlagged(t *testing.T) {
	t.Parallel()
	removal := func(when time.Time) evtxtest.Event {
		e := ran(app, "10:00:00", operator, "vssadmin delete shadows /all")
		e.Time = when
		return e
	}
	c := newCase(t, files{"Sysmon.evtx": evtxtest.Bytes(removal(time.Time{}), removal(at("10:00:00")), removal(at("10:30:00")), removal(at("10:00:00").AddDate(20000, 0, 0)))})
	c.answers(t,
		answer{tool: "search_records", show: "time time_implausible", summary: "4 records from 2025-03-11 10:00:00 to 2025-03-11 10:30:00.",
			want: []string{"1601-01-01T00:00:00Z | true", "10:00:00", "10:30:00", "9999-12-31T23:59:59Z | true"}},
		answer{tool: "get_coverage", show: "log.first_seen log.last_seen log.implausible_times", want: []string{"10:00:00 | 10:30:00 | 2"}},
	)
	equal(t, 3, len(c.writeUp(t)))
}

func TestProcessTreeSurvivesReusedIDs(t *testing.T) {
	t.Parallel()
	process := func(pid uint32, name string, parent *evtxtest.Process) *evtxtest.Process {
		return &evtxtest.Process{PID: pid, Image: system32 + name, User: operator, Parent: parent}
	}
	first, second := process(100, "cmd.exe", nil), process(100, "wscript.exe", nil)
	withGUID := process(500, "mmc.exe", nil)
	withGUID.GUID = "{00000001-0000-0000-0000-000000000001}"
	c := newCase(t, logs(events{
		evtxtest.ProcessCreated(app, at("10:00:00"), *first),
		evtxtest.SysmonProcess(app, at("10:00:00"), *first),
		evtxtest.ProcessCreated(app, at("10:01:00"), *process(200, "ping.exe", first)),
		evtxtest.ProcessCreated(app, at("11:00:00"), *second),
		evtxtest.ProcessCreated(app, at("11:01:00"), *process(200, "notepad.exe", second)),
		// Its parent had the id 100 as well, but that start was not logged.
		evtxtest.SysmonProcess(app, at("12:00:00"), *process(300, "calc.exe", process(100, "explorer.exe", nil))),
		evtxtest.SysmonProcess(app, at("13:00:00"), *withGUID),
		evtxtest.SysmonProcess(app, at("13:01:00"), *process(500, "mmc.exe", nil)),
		evtxtest.SysmonProcess(app, at("13:02:00"), *process(600, "sc.exe", withGUID)),
		evtxtest.ProcessCreated("OTHER", at("14:00:00"), *process(700, "ping.exe", second)),
	}))
	c.answers(t,
		answer{tool: "get_process_tree", show: "time depth", want: []string{
			"10:00:00 | 0", "10:01:00 | 1", "11:00:00 | 0", "11:01:00 | 1", "12:00:00 | 0", "13:00:00 | 0", "13:02:00 | 1", "13:01:00 | 0", "14:00:00 | 0",
		}},
		answer{tool: "get_process_tree", name: "ancestors", arguments: `{"process":"NOTEPAD"}`, show: "time", want: []string{"11:00:00", "11:01:00"}},
		answer{tool: "get_process_tree", name: "descendants", arguments: `{"root_pid":100}`, show: "time", want: []string{"10:00:00", "10:01:00", "11:00:00", "11:01:00"}},
	)
}

func TestProcessIsFlaggedThroughEitherOfItsLogs(t *testing.T) {
	t.Parallel()
	p := evtxtest.Process{PID: 100, Image: system32 + "vssadmin.exe", CommandLine: "vssadmin delete shadows /all", User: operator}
	c := newCase(t, logs(events{
		evtxtest.ProcessCreated(app, at("10:00:00"), p).With("CommandLine", ""), evtxtest.SysmonProcess(app, at("10:00:01"), p),
	}))
	c.answers(t, answer{tool: "get_process_tree", show: "columns.command_line detections.level", want: []string{p.CommandLine + " | [high]"},
		summary: "1 process start, of which 1 begin a detection of medium or above."})
}

func TestSplitScriptIsPutTogether(t *testing.T) {
	t.Parallel()
	part := func(block string, number, total int32, text string) evtxtest.Event {
		return evtxtest.ScriptBlock(app, at("10:00:00"), text).With("ScriptBlockId", block, "MessageNumber", number, "MessageTotal", total)
	}
	hidden := encoded("whoami")
	c := newCase(t, logs(events{
		part("a", 2, 2, hidden[5:]), part("b", 1, 3, "Get-"), part("a", 1, 2, "powershell -enc "+hidden[:5]), part("b", 3, 3, " -Force"),
	}))
	c.answers(t, answer{tool: "analyze_event_logs", show: "whole_script.text whole_script.decoded whole_script.missing_parts",
		want: []string{"Get- -Force | 1", "powershell -enc " + hidden + " | whoami"}})
	tail := c.call(t, "search_records", nil).Items[0]["id"]
	equal(t, []string{"whoami"}, rows(c.call(t, "get_records", object{"ids": []any{tail}}).Items, "fields.(decoded)"))
}
