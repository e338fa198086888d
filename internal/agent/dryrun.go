package agent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
)

// ScriptedModel stands in for the Messages API in a dry run. It is an HTTP
// transport that opens no connection: it reads the tool results in each request
// and streams back a playbook's next calls, one phase in each turn. All that it
// knows of the case is what the tools returned.
type ScriptedModel struct {
	Script *Playbook

	pending map[string]scriptedCall // by the id of its tool_use
	issued  int
}

type scriptedCall struct {
	step      step
	arguments map[string]any
}

// RoundTrip implements http.RoundTripper.
func (m *ScriptedModel) RoundTrip(request *http.Request) (*http.Response, error) {
	defer request.Body.Close()
	var body struct {
		Model    string
		Messages []struct {
			Content []struct {
				ToolUseID string `json:"tool_use_id"`
				Content   json.RawMessage
			}
		}
	}
	if err := json.NewDecoder(request.Body).Decode(&body); err != nil {
		return nil, err
	}
	var calls []scriptedCall
	for _, block := range body.Messages[len(body.Messages)-1].Content {
		calls = append(calls, m.take(m.pending[block.ToolUseID], block.Content)...)
	}
	text := "Reading the next page."
	if calls == nil {
		text, calls = m.nextPhase()
	}
	return &http.Response{
		StatusCode: http.StatusOK, Request: request,
		Header: http.Header{"Content-Type": {"text/event-stream"}},
		Body:   io.NopCloser(m.events(body.Model, "[dry run] "+text, calls)),
	}, nil
}

// take keeps a result's items, and returns the call for its next page, if one is wanted.
func (m *ScriptedModel) take(call scriptedCall, content json.RawMessage) []scriptedCall {
	var blocks []struct{ Text string }
	var page Result
	if json.Unmarshal(content, &blocks) != nil || len(blocks) == 0 || json.Unmarshal([]byte(blocks[0].Text), &page) != nil {
		return nil // the opening, or a refusal
	}
	if m.Script.keep(call.step, &page); !call.step.AllPages || page.NextCursor == "" {
		return nil
	}
	arguments := maps.Clone(call.arguments)
	arguments["cursor"] = page.NextCursor
	return []scriptedCall{{call.step, arguments}}
}

// nextPhase passes over phases with nothing to call. One that repeats is left when it has none.
func (m *ScriptedModel) nextPhase() (goal string, calls []scriptedCall) {
	for p := m.Script; p.next < len(p.Phases); {
		phase := p.Phases[p.next]
		for _, s := range phase.Steps {
			for _, arguments := range p.begin(s) {
				calls = append(calls, scriptedCall{s, arguments})
			}
		}
		if calls == nil || !phase.RepeatWhileBlocked {
			p.next++
		}
		if calls != nil {
			return phase.Goal, calls
		}
	}
	return "The script has no more calls.", nil
}

// events writes a reply as the API's server-sent events. No tokens are used, so none are counted.
func (m *ScriptedModel) events(model, text string, calls []scriptedCall) *bytes.Buffer {
	type object = map[string]any
	var out bytes.Buffer
	send := func(kind string, event object) {
		event["type"] = kind
		data, _ := json.Marshal(event) // decoded JSON and YAML always encode
		fmt.Fprintf(&out, "event: %s\ndata: %s\n\n", kind, data)
	}
	block := func(index int, start, delta object) {
		send("content_block_start", object{"index": index, "content_block": start})
		send("content_block_delta", object{"index": index, "delta": delta})
		send("content_block_stop", object{"index": index})
	}
	usage, stopReason := object{"input_tokens": 0, "output_tokens": 0}, "end_turn"
	send("message_start", object{"message": object{"id": "msg_dry_run", "type": "message", "role": "assistant", "model": model, "content": []any{}, "usage": usage}})
	block(0, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": text})
	m.pending = map[string]scriptedCall{}
	for i, call := range calls {
		m.issued++
		id := fmt.Sprint("toolu_dry_run_", m.issued)
		input, _ := json.Marshal(call.arguments)
		block(i+1, object{"type": "tool_use", "id": id, "name": call.step.Tool, "input": object{}}, object{"type": "input_json_delta", "partial_json": string(input)})
		m.pending[id], stopReason = call, "tool_use"
	}
	send("message_delta", object{"delta": object{"stop_reason": stopReason}, "usage": usage})
	send("message_stop", object{})
	return &out
}
