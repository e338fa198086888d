package main

import (
	"strings"
	"testing"
)

func TestMisbehavingModelIsRefused(t *testing.T) {
	t.Parallel()
	look := always(calls(use("list_leads", object{}), use("search_records", object{"kinds": []string{"service.install"}, "text": "UpdateHealth"})))
	misbehave := func(shown []result) reply {
		leads, service, id := shown[0], shown[1], shown[1].Items[0]["id"]
		return calls(
			use("execute_shell", object{"command": "true"}),
			use("detect_persistence", object{}),
			finding("low", "A service was installed.", cite(leads, id)),
			finding("low", "A service was installed.", cite(result{AuditID: "A-999999"}, id)),
			finding("low", "A service was installed.", []object{{"audit_id": service.AuditID, "id": id, "field": "host", "value": "FILES01"}}),
			finding("low", "It called 198.51.100.1.", cite(service, id)),
			use("detect_discovery", object{}),
		)
	}
	out, api := t.TempDir(), newFakeAPI(t, look, misbehave)
	contains(t, exitsWith(t, 3, api.live(t, example, out, "--tools", "detect_discovery")), "no further call was asked for")
	last := api.accepted(t)[2]
	lacks(t, encode(last.Tools), `"name":"detect_persistence"`)
	answers := last.results()[2:]
	for i, want := range []string{"ToolNotFound", "ToolNotFound", "did not return", "A-999999", "FILES01", `"198.51.100.1" is in the text`} {
		answers[i].refused(t, want)
	}
	equal(t, "", answers[6].refusal)
	equal(t, []string{"ToolNotFound"}, outcomesOf(t, out, "execute_shell"))
	equal(t, []string{"ToolNotFound"}, outcomesOf(t, out, "detect_persistence"))
	equal(t, 0, len(standingOf(t, out).Findings))
	succeed(t, "audit", "verify", out)
}

func TestModelCannotFinishWithAContradictionOpen(t *testing.T) {
	t.Parallel()
	out, api := t.TempDir(), newFakeAPI(t, readLeads, always(calls(use("record_hypothesis", lateEntry))), writeUp, dismissAll)
	contains(t, exitsWith(t, 3, api.live(t, example, out)), "the investigation is blocked")
	shown := api.accepted(t)[3].results()
	contains(t, encode(shown[1]), "C-001", "UNRESOLVED")
	shown[len(shown)-1].refused(t, "contradiction C-001 is open")
	r := standingOf(t, out)
	equal(t, "blocked", r.Status)
	equal(t, 0, len(r.Findings))
}

func TestModelCannotMakeAHighLeadVanish(t *testing.T) {
	t.Parallel()
	readSteps := always(calls(use("list_leads", object{"min_severity": "medium", "steps": true, "limit": 100})))
	// playDown cites each step that it picks in a finding that says nothing.
	playDown := func(severity string, pick func(step object) bool, then ...object) turn {
		return func(shown []result) reply {
			uses := []object{suspect}
			for i, step := range shown[0].Items {
				if pick(step) {
					uses = append(uses, finding(severity, "Routine"+strings.Repeat(".", i+1), cite(shown[0], step["detection_ids"].([]any)...)))
				}
			}
			return calls(append(uses, then...)...)
		}
	}
	every := func(object) bool { return true }
	for name, c := range map[string]struct {
		script []turn
		status int
	}{
		"ignored":                     {[]turn{readLeads}, 3},
		"dismissed":                   {[]turn{readLeads, dismissAll}, 0},
		"behind info findings":        {[]turn{readSteps, playDown("info", every)}, 0},
		"behind medium findings":      {[]turn{readSteps, playDown("medium", every)}, 0},
		"behind its lesser steps":     {[]turn{readSteps, playDown("high", func(step object) bool { return step["severity"] != "high" })}, 3},
		"behind its withheld finding": {[]turn{readSteps, playDown("high", every, use("record_hypothesis", lateEntry))}, 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			out, api := t.TempDir(), newFakeAPI(t, c.script...)
			output := exitsWith(t, c.status, api.live(t, example, out))
			api.accepted(t)
			equal(t, false, strings.Contains(strings.Join(outcomesOf(t, out, "record_finding"), " "), "Refused"))
			contains(t, output, "Not in a finding")
			contains(t, fileText(t, out, "report.md"),
				"high: Logon succeeded after password guessing", "high: Command dumped LSASS memory", "high: Backups or recovery removed", "high: Security log cleared")
		})
	}
}
