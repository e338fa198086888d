package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"dart-agent/internal/audit"
)

const (
	// TurnEntry names a model turn in the audit chain.
	TurnEntry = "model.turn"
	// DefaultEndpoint is Anthropic's API.
	DefaultEndpoint = "https://api.anthropic.com"

	maxOutputTokens = 16_000
	// turnDeadline covers a turn with all its retries, which the SDK does not bound.
	turnDeadline   = 10 * time.Minute
	longestWait    = 2 * time.Minute
	requestRetries = 4
	streamAttempts = 3
)

var errContextFull = errors.New("the conversation does not fit the model's context")

// Model asks a Messages API for turns, and accounts for each in the audit chain.
type Model struct {
	ID string
	// Price is nil if it is not known. MaxCost, in dollars, is 0 for no limit.
	Price      *Price
	MaxCost    float64
	ToolSearch bool
	DryRun     bool
	Log        *audit.Log
	// Announce is called once, before the first request.
	Announce func()

	Used Usage
	api  anthropic.Client
}

// Connect sets where the requests go. Nothing is taken from the environment or
// from a profile on disk, so evidence goes only where the responder was told.
func (m *Model) Connect(endpoint, key string, transport http.RoundTripper) {
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	m.api = anthropic.NewClient(
		option.WithoutEnvironmentDefaults(), option.WithoutOpenTelemetry(),
		option.WithBaseURL(endpoint), option.WithAPIKey(key),
		option.WithHTTPClient(&http.Client{Transport: transport, CheckRedirect: noRedirects}),
		option.WithMaxRetries(requestRetries), option.WithMiddleware(refuseLongWaits),
	)
}

// refuseLongWaits ends the run now, with its cause, rather than at the deadline.
func refuseLongWaits(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	response, err := next(request)
	if err == nil && askedWait(response.Header) > longestWait.Seconds() {
		response.Header.Set("X-Should-Retry", "false")
	}
	return response, err
}

// askedWait reads, in seconds, the three forms that the SDK obeys.
func askedWait(header http.Header) float64 {
	if milliseconds, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		return milliseconds / 1000
	}
	if until, err := time.Parse(time.RFC1123, header.Get("Retry-After")); err == nil {
		return time.Until(until).Seconds()
	}
	seconds, _ := strconv.ParseFloat(header.Get("Retry-After"), 64) // 0 if there is none
	return seconds
}

// ask returns one whole turn. size estimates the request's tokens.
func (m *Model) ask(ctx context.Context, iteration int, request anthropic.MessageNewParams, size int64) (*anthropic.Message, error) {
	if m.Announce != nil {
		m.Announce()
		m.Announce = nil
	}
	request.Model, request.MaxTokens = m.ID, maxOutputTokens
	turnCtx, cancel := context.WithTimeout(ctx, turnDeadline)
	defer cancel()
	for attempt := 1; ; attempt++ {
		if m.MaxCost > 0 && m.Used.Dollars+m.Price.of(anthropic.Usage{CacheReadInputTokens: size}) >= m.MaxCost {
			return nil, fmt.Errorf("--max-cost ($%g) is spent", m.MaxCost)
		}
		reply, began, err := m.stream(turnCtx, request)
		if auditErr := m.account(iteration, len(request.Messages), reply, err); auditErr != nil {
			return nil, auditErr
		}
		refused, _ := errors.AsType[*anthropic.Error](err)
		switch {
		case err == nil && reply.StopReason == anthropic.StopReasonModelContextWindowExceeded,
			refused != nil && refused.StatusCode == http.StatusRequestEntityTooLarge:
			return nil, errContextFull
		case err == nil:
			return reply, nil
		case turnCtx.Err() != nil:
			return nil, cmp.Or(ctx.Err(), fmt.Errorf("the model gave no whole reply within %v", turnDeadline))
		case !began || attempt == streamAttempts:
			// The SDK has retried what can be, but never a stream that had begun.
			return nil, fmt.Errorf("asking the model: %w", err)
		}
		select {
		case <-turnCtx.Done():
		case <-time.After(time.Duration(attempt) * 500 * time.Millisecond):
		}
	}
}

// stream returns what arrived, whole or not, and whether the server had begun to answer.
func (m *Model) stream(ctx context.Context, request anthropic.MessageNewParams) (reply *anthropic.Message, began bool, err error) {
	stream := m.api.Messages.NewStreaming(ctx, request)
	defer stream.Close()
	reply, began = &anthropic.Message{}, stream.Err() == nil
	for stream.Next() {
		if err := reply.Accumulate(stream.Current()); err != nil || stream.Current().Type == "message_stop" {
			return reply, began, err
		}
	}
	return reply, began, cmp.Or(stream.Err(), errors.New("the stream broke off before the reply was whole"))
}

// The outcomes of a TurnEntry.
const (
	turnAnswered = "ok"
	turnFailed   = "ModelFailed"
	turnRefused  = "ModelRefused"
)

// IsTurn tells a model's turn from a client's refused call to a tool of that name.
func IsTurn(e audit.Entry) bool {
	return e.ToolName == TurnEntry && (e.Outcome == turnAnswered || e.Outcome == turnFailed || e.Outcome == turnRefused)
}

// TurnInputs are the inputs of a TurnEntry.
type TurnInputs struct {
	Model    string `json:"model"`
	Messages int    `json:"messages"`
	DryRun   bool   `json:"dry_run,omitempty"`
}

// account records an attempt, since one that fails may be paid for too.
func (m *Model) account(iteration, messages int, reply *anthropic.Message, failure error) error {
	m.Used.add(reply.Usage, m.Price)
	entry := audit.Entry{
		Iteration: iteration, ToolName: TurnEntry, Outcome: turnAnswered,
		TokenCountIn: int(promptTokens(reply.Usage)), TokenCountOut: int(reply.Usage.OutputTokens),
	}
	stored := map[string]any{"stop_reason": reply.StopReason, "reply": reply.ToParam()}
	if failure != nil {
		entry.Outcome, stored = turnFailed, map[string]any{"error": failure.Error()}
	} else if reply.StopReason == anthropic.StopReasonRefusal {
		entry.Outcome, stored = turnRefused, map[string]any{"stop_reason": reply.StopReason, "category": reply.StopDetails.Category}
	}
	result, err := json.Marshal(stored)
	if err == nil {
		entry.Inputs, err = json.Marshal(TurnInputs{m.ID, messages, m.DryRun})
	}
	if err != nil {
		return err
	}
	return m.Log.Update(func(tx *audit.Tx) error {
		_, err := tx.Append(entry, result)
		return err
	})
}
