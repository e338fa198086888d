package tool_test

import (
	"slices"
	"testing"

	"dart-agent/internal/format/evtx/evtxtest"
	"dart-agent/internal/tool"
)

func entry(clock string) object {
	return object{"kind": "entry", "host": "app01", "account": `CORP\Operator`, "address": "::ffff:" + outside.Address, "start": stamp(clock)}
}

func interval(kind, host, start, end string) object {
	return object{"kind": kind, "host": host, "start": stamp(start), "end": stamp(end)}
}

func twoVisits() files {
	return logs(failures(12, "08:00:00", outside.Address, func(int) string { return "operator" }), events{
		rdp(app, "10:00:00", operator, outside), rdp(app, "20:00:00", operator, outside),
	})
}

func TestEarlierActivityBlocksTheCaseUntilItsCheckStopsFiring(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, tool string
		arguments  func(citation object) object
		want       string
	}{
		{"reworded", "record_hypothesis", func(object) object {
			return object{"id": "H-001", "statement": "The morning's logon was harmless.", "claim": entry("20:00:00")}
		}, "UNRESOLVED"},
		{"stripped of account and address", "record_hypothesis", func(object) object {
			return object{"id": "H-001", "statement": "Someone got in.", "claim": object{"kind": "entry", "host": "APP01", "start": stamp("20:00:00")}}
		}, "UNRESOLVED"},
		{"made vaguer", "record_hypothesis", func(object) object {
			return object{"id": "H-001", "statement": "Someone got in.", "claim": object{"kind": "entry", "start": stamp("19:00:00")}}
		}, "UNRESOLVED"},
		{"explained", "resolve_contradiction", func(citation object) object {
			return object{"id": "C-001", "explanation": "That was the owner.", "citations": []any{citation}}
		}, "UNRESOLVED"},
		{"resolved with a revised claim", "resolve_contradiction", func(citation object) object {
			return object{"id": "C-001", "explanation": "It began earlier.", "citations": []any{citation}, "revised_claim": entry("10:00:00")}
		}, "RESOLVED"},
		{"revised", "record_hypothesis", func(object) object {
			return object{"id": "H-001", "statement": "It began earlier.", "claim": entry("10:00:00")}
		}, "RESOLVED"},
		{"withdrawn", "record_hypothesis", func(object) object {
			return object{"id": "H-001", "statement": "Unsure.", "claim": entry("20:00:00"), "withdraw": true}
		}, "OPEN_QUESTION"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			c := newCase(t, twoVisits())
			logons := c.call(t, "search_records", `{"kinds":["logon.success"]}`)
			finding := object{"title": "A logon", "narrative": "It came from outside.", "severity": "low", "citations": []any{logons.cite(0)}}
			c.call(t, "record_finding", finding)
			raised := c.call(t, "record_hypothesis", object{"statement": "It began in the evening.", "claim": entry("20:00:00")})
			// The failures at eight are attempts, so the earliest activity is the logon at ten.
			equal(t, []string{"earlier_activity | 10:00:00"}, rows(raised.Items, "contradiction.kind contradiction.suggested_claim.start"))

			c.call(t, test.tool, test.arguments(logons.cite(0)))
			state := c.call(t, "get_case", nil)
			equal(t, []string{test.want}, rows(state.Items, "contradiction.status"))
			if test.want != "UNRESOLVED" {
				equal(t, []string{"A logon"}, rows(state.Items, "finding.title"))
				c.call(t, "record_finding", finding)
				return
			}
			equal(t, "blocked", state.Summary.Case.Status)
			equal(t, nil, rows(state.Items, "finding.title"))
			equal(t, []string{"C-001"}, rows(c.call(t, "list_evidence", nil).Contradictions, "id"))
			c.refuses(t, "record_finding", finding, tool.FindingRefused, "contradiction C-001 is open")
		})
	}
}

func brokenLogs() files {
	desk := evtxtest.Origin{}
	late := evtxtest.Logon("GAP", at("13:00:00"), operator, evtxtest.Interactive, desk)
	late.RecordID = 50
	return logs(events{
		evtxtest.LogCleared("CLEARED", at("12:00:00"), operator),
		evtxtest.Logon("GAP", at("11:00:00"), operator, evtxtest.Interactive, desk), late,
		evtxtest.Logon("CLOCK", at("11:00:00"), operator, evtxtest.Interactive, desk),
		evtxtest.ClockChanged("CLOCK", at("11:30:00"), at("12:00:00"), evtxtest.Process{Image: system32 + "svchost.exe", User: evtxtest.LocalSystem}),
		evtxtest.Logon("CLOCK", at("13:00:00"), operator, evtxtest.Interactive, desk),
		evtxtest.ClockChanged("DRIFT", at("11:59:58"), at("12:00:00"), evtxtest.Process{Image: system32 + "svchost.exe", User: evtxtest.LocalSystem}),
		ran("BUSY", "12:00:00", operator, "vssadmin delete shadows /all"),
	})
}

func TestBreaksConflictOnlyWithClaimsThatRestOnThem(t *testing.T) {
	t.Parallel()
	c := newCase(t, brokenLogs())
	for _, test := range []struct {
		kind, host, start, end string
		want                   []string
	}{
		{"quiet", "CLEARED", "09:00:00", "10:00:00", []string{"log_cleared"}},
		{"quiet", "CLEARED", "13:00:00", "14:00:00", nil},
		{"activity", "CLEARED", "09:00:00", "14:00:00", nil},
		{"order", "CLEARED", "09:00:00", "14:00:00", []string{"log_cleared"}},
		{"quiet", "GAP", "11:30:00", "12:30:00", []string{"record_gap"}},
		{"quiet", "GAP", "13:30:00", "14:00:00", nil},
		{"order", "CLOCK", "11:00:00", "13:00:00", []string{"clock_change"}},
		{"order", "DRIFT", "11:00:00", "13:00:00", nil},
		{"quiet", "BUSY", "11:00:00", "13:00:00", []string{"activity_in_interval"}},
		{"quiet", "", "11:00:00", "11:10:00", []string{"log_cleared", "record_gap"}},
	} {
		t.Run(test.kind+" "+test.host+" "+test.start, func(t *testing.T) {
			r := c.call(t, "record_hypothesis", object{"statement": "A claim.", "claim": interval(test.kind, test.host, test.start, test.end)})
			equal(t, test.want, rows(r.Items, "contradiction.kind"))
		})
	}
}

func TestRecordNumbersSettleAnOrder(t *testing.T) {
	t.Parallel()
	c := newCase(t, brokenLogs())
	c.call(t, "record_hypothesis", object{"statement": "One came first.", "claim": interval("order", "CLOCK", "11:00:00", "13:00:00")})
	bearings := c.call(t, "correlate_events", `{"hypothesis_id":"H-001"}`)
	equal(t, []string{"contradicts | clock_change", "unknown"}, rows(bearings.Items, "relation conflict.kind"))

	logons := c.call(t, "search_records", `{"host":"CLOCK","kinds":["logon.success"]}`)
	for i, want := range []string{"UNRESOLVED", "RESOLVED"} {
		r := c.call(t, "resolve_contradiction", object{"id": "C-001", "explanation": "See the numbers.", "citations": []any{logons.cite(i)}})
		equal(t, []string{want}, rows(r.Items, "contradiction.status"))
	}
}

func TestWithdrawingAHypothesisTakesItsFindingsAndReopensTheLead(t *testing.T) {
	t.Parallel()
	c := newCase(t, logs(events{evtxtest.LogCleared(app, at("12:00:00"), operator)}))
	step := c.call(t, "list_leads", `{"steps":true}`)
	hypothesis := object{"statement": "Tracks were covered.", "claim": object{"kind": "activity"}, "lead_ids": []any{step.Items[0]["lead_id"]}}
	equal(t, []string{"0.75"}, rows(c.call(t, "record_hypothesis", hypothesis).Items, "hypothesis.confidence"))
	equal(t, []string{"supports | Security log cleared"}, slices.DeleteFunc(
		rows(c.call(t, "correlate_events", `{"hypothesis_id":"H-001"}`).Items, "relation detection.title"), func(row string) bool { return row == "unknown" }))
	finding := object{"title": "Cleared", "narrative": "The log was cleared.", "severity": "high", "hypothesis_id": "H-001", "citations": []any{step.cite(0)}}
	equal(t, "complete", c.call(t, "record_finding", finding).Summary.Case.Status)

	hypothesis["id"], hypothesis["withdraw"] = "H-001", true
	equal(t, "Recorded H-001. The case is incomplete: 0 findings, 1 lead of medium or above open, 0 contradictions open.", c.call(t, "record_hypothesis", hypothesis).Summary.Text)
	c.refuses(t, "record_finding", finding, tool.FindingRefused, "H-001 was withdrawn")

	equal(t, "complete", c.call(t, "dismiss_lead", object{"id": step.Items[0]["lead_id"], "reason": "A planned rebuild."}).Summary.Case.Status)
	equal(t, []string{"dismissed | A planned rebuild."}, rows(c.call(t, "list_leads", nil).Items, "status dismissed_because"))
}
