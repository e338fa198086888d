package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

const dummyKey = "dummy-key-for-the-fake"

// fakeAPI is a strict stand-in for the Messages API on loopback. It answers each
// valid request with the next turn of its script, and after that ends the turn.
type fakeAPI struct {
	url string

	mu       sync.Mutex
	script   []turn
	requests []apiRequest
	rejected []string
	// issued has the stop reason of each reply, by the digest of its content.
	issued map[string]string
}

// turn is given the tool results of its conversation so far.
type turn func(shown []result) reply

type reply struct {
	blocks []object
	stop   string
	usage  object
	// status, if set, makes it an HTTP error with these headers.
	status  int
	headers map[string]string
	fault   fault
}

type fault int

const (
	hangUp     fault = iota + 1 // before any answer
	errorEvent                  // in place of the stop reason
	breakOff                    // the same, without a word
)

func newFakeAPI(t *testing.T, script ...turn) *fakeAPI {
	api := &fakeAPI{script: script, issued: map[string]string{}}
	server := httptest.NewServer(api)
	t.Cleanup(server.Close)
	api.url = server.URL
	return api
}

// accepted returns the requests so far, none of which may have been rejected.
func (api *fakeAPI) accepted(t *testing.T) []apiRequest {
	t.Helper()
	api.mu.Lock()
	defer api.mu.Unlock()
	if api.rejected != nil {
		t.Fatalf("the API rejected: %q", api.rejected)
	}
	return api.requests
}

func (api *fakeAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	api.mu.Lock()
	defer api.mu.Unlock()
	request, err := api.admit(r)
	if err != nil {
		api.rejected = append(api.rejected, err.Error())
		http.Error(w, apiError("invalid_request_error", err.Error()), http.StatusBadRequest)
		return
	}
	api.requests = append(api.requests, request)
	next := reply{blocks: []object{text("Done.")}, stop: "end_turn"}
	if len(api.script) > 0 {
		next, api.script = api.script[0](request.results()), api.script[1:]
	}
	for name, value := range next.headers {
		w.Header().Set(name, value)
	}
	switch {
	case next.fault == hangUp:
		panic(http.ErrAbortHandler)
	case next.status != 0:
		http.Error(w, apiError("api_error", "scripted failure"), next.status)
	default:
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, api.stream(request, next)) // a client that has left fails its own test
	}
}

func apiError(kind, message string) string {
	return encode(object{"type": "error", "error": object{"type": kind, "message": message}})
}

func encode(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}

type eventStream struct{ strings.Builder }

func (s *eventStream) send(kind string, event object) {
	event["type"] = kind
	s.WriteString("event: " + kind + "\ndata: " + encode(event) + "\n\n")
}

func (api *fakeAPI) stream(request apiRequest, r reply) string {
	var s eventStream
	usage := object{"input_tokens": 100, "output_tokens": 10}
	maps.Copy(usage, r.usage)
	output := object{"output_tokens": usage["output_tokens"]}
	usage["output_tokens"] = 1
	s.send("message_start", object{"message": object{"id": "msg_1", "type": "message", "role": "assistant", "model": request.Model, "content": []any{}, "usage": usage}})
	s.send("ping", object{})
	var content []object
	for i, block := range r.blocks {
		block = maps.Clone(block)
		switch block["type"] {
		case "thinking":
			block["signature"] = request.sign(len(request.Messages), block["thinking"])
		case "tool_use":
			block["id"] = fmt.Sprintf("toolu_%d_%d", len(api.requests), i)
		}
		s.block(i, block, r.stop == "max_tokens" && i == len(r.blocks)-1)
		if block["text"] != "" {
			content = append(content, block)
		}
	}
	switch r.fault {
	case errorEvent:
		s.WriteString("event: error\ndata: " + apiError("overloaded_error", "Overloaded") + "\n\n")
	case 0:
		delta := object{"stop_reason": cmp.Or(r.stop, "tool_use"), "stop_sequence": nil}
		if r.stop == "refusal" {
			delta["stop_details"] = object{"type": "refusal", "category": "cyber"}
		}
		s.send("message_delta", object{"delta": delta, "usage": output})
		s.send("message_stop", object{})
		api.issued[digest(content)] = r.stop
	}
	return s.String()
}

// block streams one block in small pieces. If it is cut, block is left as a client can know it.
func (s *eventStream) block(index int, block object, cut bool) {
	start := maps.Clone(block)
	var deltas []object
	split := func(kind, field, whole string) {
		for piece := range slices.Chunk([]rune(whole), 7) {
			deltas = append(deltas, object{"type": kind, field: string(piece)})
		}
	}
	switch block["type"] {
	case "text":
		start["text"] = ""
		split("text_delta", "text", block["text"].(string))
	case "thinking":
		start["thinking"], start["signature"] = "", ""
		split("thinking_delta", "thinking", block["thinking"].(string))
		deltas = append(deltas, object{"type": "signature_delta", "signature": block["signature"]})
	case "tool_use", "server_tool_use":
		start["input"], deltas = object{}, []object{{"type": "input_json_delta", "partial_json": ""}}
		split("input_json_delta", "partial_json", encode(block["input"]))
	}
	if cut {
		deltas = deltas[:len(deltas)-1]
		maps.Copy(block, start)
	}
	s.send("content_block_start", object{"index": index, "content_block": start})
	for _, delta := range deltas {
		s.send("content_block_delta", object{"index": index, "delta": delta})
	}
	s.send("content_block_stop", object{"index": index})
}

func text(words string) object     { return object{"type": "text", "text": words} }
func thinking(words string) object { return object{"type": "thinking", "thinking": words} }
func use(name string, input object) object {
	return object{"type": "tool_use", "name": name, "input": input}
}

func always(r reply) turn { return func([]result) reply { return r } }

// calls thinks first, as current models do, so that all history is signed.
func calls(uses ...object) reply { return reply{blocks: append([]object{thinking("")}, uses...)} }
