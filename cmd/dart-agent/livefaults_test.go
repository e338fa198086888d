package main

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"dart-agent/internal/agent"
)

// neverRun is a call in a reply that must not be acted on.
var neverRun = use("search_records", object{"text": "something that is never looked for"})

func failing(status int, header, wait string) turn {
	return always(reply{status: status, headers: map[string]string{header: wait}})
}

func stopping(reason string, blocks ...object) turn {
	return always(reply{stop: reason, blocks: blocks})
}

func breaking(how fault) turn { return always(reply{fault: how, blocks: []object{neverRun}}) }

func TestLiveRecovers(t *testing.T) {
	t.Parallel()
	large := calls(use("get_case", object{}))
	large.usage = object{"input_tokens": 60_000}
	for name, c := range map[string]struct {
		script []turn
		args   []string
		// messages is the length of each request's history, after the first.
		messages []int
	}{
		"429":                    {script: []turn{failing(429, "Retry-After", "0.05")}, messages: []int{3, 3}},
		"529":                    {script: []turn{failing(529, "Retry-After-Ms", "1")}, messages: []int{3, 3}},
		"error in mid-stream":    {script: []turn{breaking(errorEvent)}, messages: []int{3, 3}},
		"stream breaks off":      {script: []turn{breaking(breakOff)}, messages: []int{3, 3}},
		"max_tokens in a call":   {script: []turn{stopping("max_tokens", thinking(""), neverRun, neverRun)}, messages: []int{3, 5}},
		"max_tokens in thinking": {script: []turn{stopping("max_tokens", neverRun, thinking("And then"))}, messages: []int{3, 4}},
		"pause_turn":             {script: []turn{stopping("pause_turn", thinking("Wait."), text("Searching."))}, messages: []int{3, 4}},
		"full context":           {script: []turn{stopping("model_context_window_exceeded", neverRun), readLeads}, messages: []int{3, 1, 3}},
		"request too large":      {script: []turn{always(reply{status: 413}), readLeads}, messages: []int{3, 1, 3}},
		"--max-context":          {script: []turn{always(large), readLeads}, args: []string{"--max-context", "50000"}, messages: []int{3, 1, 3}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			begin := always(calls(use("list_leads", object{"min_severity": "medium"}), suspect))
			out, api := t.TempDir(), newFakeAPI(t, slices.Concat([]turn{begin}, c.script, []turn{writeUp})...)
			exitsWith(t, 0, api.live(t, securityLog(t, rdpLogon(10, "203.0.113.47")), out, c.args...))
			var messages []int
			for _, request := range api.accepted(t)[1:] {
				if messages = append(messages, len(request.Messages)); len(request.Messages) == 1 {
					contains(t, encode(request.Messages), "Work has begun (hypotheses: 1")
					lacks(t, encode(request.Messages), "APP01", "203.0.113.47")
				}
			}
			equal(t, c.messages, messages)
			equal(t, nil, outcomesOf(t, out, "search_records"))
			equal(t, 1, len(standingOf(t, out).Findings))
		})
	}
}

type earlyEnd struct {
	script []turn
	cause  string
}

func earlyEnds() map[string]earlyEnd {
	costly := reply{stop: "pause_turn", blocks: []object{text("Hm.")}, usage: object{"output_tokens": 4_000_000}}
	return map[string]earlyEnd{
		"dead server":         {slices.Repeat([]turn{breaking(hangUp)}, 5), "asking the model"},
		"overloaded":          {slices.Repeat([]turn{failing(529, "Retry-After-Ms", "1")}, 5), "529"},
		"long wait":           {[]turn{failing(429, "Retry-After", "3600")}, "429"},
		"long wait in ms":     {[]turn{failing(429, "Retry-After-Ms", "3600000")}, "429"},
		"long wait as a date": {[]turn{failing(429, "Retry-After", time.Now().UTC().Add(time.Hour).Format(time.RFC1123))}, "429"},
		"broken stream":       {slices.Repeat([]turn{breaking(breakOff)}, 3), "the stream broke off"},
		"refusal":             {[]turn{stopping("refusal", text("Partial words."), neverRun)}, `refused to go on (category "cyber")`},
		"unknown stop reason": {[]turn{stopping("schema_enforcement_failed", neverRun)}, `does not know: "schema_enforcement_failed"`},
		"always cut off":      {slices.Repeat([]turn{stopping("max_tokens", neverRun)}, 3), "output limit 3 times"},
		"spent budget":        {[]turn{always(costly)}, "--max-cost ($1) is spent"},
	}
}

func TestLiveEndsEarlyAndGoesOn(t *testing.T) {
	t.Parallel()
	// These mostly wait between retries, so they do not queue for a core as parallel tests would.
	var all sync.WaitGroup
	defer all.Wait()
	for name, end := range earlyEnds() {
		all.Go(func() {
			t.Run(name, func(t *testing.T) {
				beginWork := func(shown []result) reply {
					shown[0].Items = shown[0].Items[:1]
					return writeUp(shown)
				}
				end.check(t, example, []turn{readLeads, beginWork}, 1)
			})
		})
		if slices.Contains([]string{"dead server", "broken stream", "refusal", "spent budget"}, name) {
			all.Go(func() {
				t.Run(name+" with no leads", func(t *testing.T) { end.check(t, securityLog(t, rdpLogon(10, "10.0.0.5")), nil, 0) })
			})
		}
	}
}

func (end earlyEnd) check(t *testing.T, evidence string, before []turn, findings int) {
	out, api := t.TempDir(), newFakeAPI(t, slices.Concat(before, end.script, []turn{readLeads, dismissAll})...)
	output := exitsWith(t, 3, api.live(t, evidence, out, "--max-cost", "1"))
	asked, r := len(api.accepted(t)), standingOf(t, out)
	equal(t, len(before)+len(end.script), asked)
	contains(t, output, "is INCOMPLETE", end.cause)
	contains(t, r.Summary, "stopped early", end.cause)
	lacks(t, r.Summary, "No rule")
	equal(t, "incomplete", decoded[liveSummary](t, out, "live_summary.json")[0].Status)
	equal(t, findings, len(r.Findings))
	equal(t, nil, outcomesOf(t, out, "search_records"))
	lacks(t, fileText(t, out, "live_transcript.txt"), "Partial words.")

	exitsWith(t, 0, api.live(t, evidence, out, "--max-cost", "1"))
	equal(t, findings > 0, strings.Contains(encode(api.accepted(t)[asked].Messages), "Work has begun"))
	equal(t, r.Findings, standingOf(t, out).Findings)
	succeed(t, "audit", "verify", out)
}

func TestReportOfARefusedRunSaysLive(t *testing.T) {
	t.Parallel()
	out, api := t.TempDir(), newFakeAPI(t, stopping("refusal"))
	exitsWith(t, 3, api.live(t, example, out))
	equal(t, []string{"ModelRefused"}, outcomesOf(t, out, agent.TurnEntry))
	exitsWith(t, 3, program(t, nil, "report", out))
	equal(t, "live", standingOf(t, out).Mode)
}

func TestLiveKeepsAGatewaysPasswordOutOfTheCase(t *testing.T) {
	t.Parallel()
	out, api := t.TempDir(), newFakeAPI(t, always(reply{status: 401}))
	run := api.live(t, example, out)
	run.Env = append(run.Env, "ANTHROPIC_BASE_URL="+strings.Replace(api.url, "//", "//lab:dummy-password@", 1))
	output := exitsWith(t, 3, run)
	contains(t, output, "401")
	lacks(t, output+fileText(t, out, "report.json"), "dummy-password", dummyKey)
}
