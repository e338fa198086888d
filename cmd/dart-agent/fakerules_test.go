package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// apiRequest has every field that the fake takes. Any other, such as temperature, is rejected.
type apiRequest struct {
	Model        string       `json:"model"`
	MaxTokens    int          `json:"max_tokens"`
	Stream       bool         `json:"stream"`
	System       []object     `json:"system"`
	Tools        []object     `json:"tools"`
	ToolChoice   object       `json:"tool_choice,omitempty"`
	CacheControl object       `json:"cache_control,omitempty"`
	Messages     []apiMessage `json:"messages"`
}

type apiMessage struct {
	Role    string   `json:"role"`
	Content []object `json:"content"`
}

func digest(values ...any) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(encode(values)))) }

// sign covers a thought and all that came before its message.
func (r apiRequest) sign(message int, thought any) string {
	return digest(r.System, r.Tools, r.Messages[:message], thought)
}

func (r apiRequest) results() (shown []result) {
	for _, message := range r.Messages {
		for _, block := range message.Content {
			if block["type"] != "tool_result" {
				continue
			}
			var one result
			body := block["content"].([]any)[0].(object)["text"].(string)
			if block["is_error"] == true || json.Unmarshal([]byte(body), &one) != nil {
				one.refusal = body
			}
			shown = append(shown, one)
		}
	}
	return shown
}

func (api *fakeAPI) admit(r *http.Request) (request apiRequest, err error) {
	if r.Method != http.MethodPost || r.URL.Path != "/v1/messages" || r.Header.Get("Anthropic-Version") == "" {
		return request, errors.New("not a request for a message")
	}
	if r.Header.Get("X-Api-Key") != dummyKey && r.Header.Get("Authorization") != "Bearer "+dummyKey {
		return request, errors.New("wrong key")
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return request, err
	}
	switch {
	case request.Model == "" || request.MaxTokens < 1 || !request.Stream || len(request.Messages) == 0:
		return request, errors.New("model, max_tokens, stream and messages are needed")
	case request.ToolChoice["type"] == "any" || request.ToolChoice["type"] == "tool":
		return request, errors.New("forced tool_choice")
	case strings.Count(encode(request), `"cache_control":`) > 4:
		return request, errors.New("more than four cache marks")
	}
	return request, cmp.Or(checkTools(request.Tools), checkAnswers(request.Messages), api.checkHistory(request))
}

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func checkTools(tools []object) error {
	seen, deferred := map[string]bool{}, 0
	for _, tool := range tools {
		name, _ := tool["name"].(string)
		schema, _ := tool["input_schema"].(object)
		switch {
		case !toolName.MatchString(name) || seen[name]:
			return fmt.Errorf("bad tool name %q", name)
		case tool["type"] == nil && (schema["type"] != "object" || schema["anyOf"] != nil || schema["oneOf"] != nil || schema["allOf"] != nil):
			return fmt.Errorf("bad schema of %s", name)
		case tool["defer_loading"] == true && tool["cache_control"] != nil:
			return errors.New("cache_control on a deferred tool")
		case tool["defer_loading"] == true:
			deferred++
		}
		seen[name] = true
	}
	if deferred > 0 && deferred == len(tools) {
		return errors.New("all tools are deferred")
	}
	return nil
}

func checkAnswers(messages []apiMessage) error {
	var waiting []any
	for _, message := range messages {
		var asked []any
		for _, block := range message.Content {
			switch i := slices.Index(waiting, block["tool_use_id"]); {
			case block["type"] == "tool_result" && i < 0:
				return errors.New("a tool_result answers no tool_use")
			case block["type"] == "tool_result":
				waiting = slices.Delete(waiting, i, i+1)
			case len(waiting) > 0:
				return errors.New("text before the tool results")
			case block["text"] == "":
				return errors.New("an empty text block")
			case block["type"] == "tool_use":
				asked = append(asked, block["id"])
			}
		}
		if len(waiting) > 0 {
			break
		}
		waiting = asked
	}
	if len(waiting) > 0 {
		return errors.New("unanswered tool_use")
	}
	return nil
}

func (api *fakeAPI) checkHistory(r apiRequest) error {
	for i, message := range r.Messages {
		if message.Role == "user" {
			continue
		}
		stop, issued := api.issued[digest(message.Content)]
		if i == len(r.Messages)-1 && stop != "pause_turn" {
			return errors.New("a prefill")
		}
		if !issued {
			return fmt.Errorf("a changed reply: %s", encode(message.Content))
		}
		for _, block := range message.Content {
			if block["type"] == "thinking" && block["signature"] != r.sign(i, block["thinking"]) {
				return errors.New("invalid signature")
			}
		}
	}
	return nil
}

func TestFakeAPIRejectsWhatTheRealOneRejects(t *testing.T) {
	t.Parallel()
	api := newFakeAPI(t, always(reply{blocks: []object{thinking("Hm."), use("a", object{}), use("a", object{})}}))
	post := func(body string) (int, string) {
		request, err := http.NewRequest(http.MethodPost, api.url+"/v1/messages", strings.NewReader(body))
		must(t, err)
		request.Header = http.Header{"X-Api-Key": {dummyKey}, "Anthropic-Version": {"2026-10-21"}}
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		must(t, err)
		return response.StatusCode, string(answer)
	}
	const (
		opening = `{"model":"m","max_tokens":9,"stream":true,"system":[{"type":"text","text":"Rules."}],` +
			`"tools":[{"name":"a","input_schema":{"type":"object"}}],"messages":[{"role":"user","content":[{"type":"text","text":"Go."}]}`
		first  = `{"type":"tool_result","tool_use_id":"toolu_1_1","content":[{"type":"text","text":"1"}]},`
		second = `{"type":"tool_result","tool_use_id":"toolu_1_2","content":[{"type":"text","text":"2"}]}`
		mark   = `"cache_control":{"type":"ephemeral"}`
	)
	post(opening + `]}`)
	thought := `{"type":"thinking","thinking":"Hm.","signature":"` + api.accepted(t)[0].sign(1, "Hm.") + `"},`
	valid := opening + `,{"role":"assistant","content":[` + thought + `{"type":"tool_use","id":"toolu_1_1","name":"a","input":{}},` +
		`{"type":"tool_use","id":"toolu_1_2","name":"a","input":{}}]},{"role":"user","content":[` + first + second + `]}]}`
	status, _ := post(valid)
	equal(t, http.StatusOK, status)

	for _, c := range []struct{ from, to, want string }{
		{first, "", "unanswered tool_use"},
		{first, first + first, "answers no tool_use"},
		{first, `{"type":"text","text":"Here."},` + first, "text before the tool results"},
		{second, second + `,{"type":"text","text":""}`, "an empty text block"},
		{"Go.", "Stop.", "invalid signature"},
		{"Rules.", "New rules.", "invalid signature"},
		{`"name":"a",`, `"name":"b",`, "invalid signature"},
		{thought, "", "a changed reply"},
		{`"name":"a",`, `"name":"a.b",`, "bad tool name"},
		{`"name":"a",`, `"name":"` + strings.Repeat("a", 65) + `",`, "bad tool name"},
		{`"stream"`, `"temperature":0,"stream"`, "temperature"},
		{`"stream"`, `"tool_choice":{"type":"any"},"stream"`, "forced tool_choice"},
		{second, second + `]},{"role":"assistant","content":[{"type":"text","text":"{"}`, "a prefill"},
		{second, second + strings.Repeat(`,{"type":"text","text":"x",`+mark+`}`, 5), "more than four cache marks"},
		{`"name":"a",`, `"name":"a","defer_loading":true,` + mark + `,`, "cache_control on a deferred tool"},
		{`"name":"a",`, `"name":"a","defer_loading":true,`, "all tools are deferred"},
	} {
		status, answer := post(strings.Replace(valid, c.from, c.to, 1))
		equal(t, http.StatusBadRequest, status)
		contains(t, answer, c.want)
	}
}
