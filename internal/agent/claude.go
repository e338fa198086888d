package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
)

const (
	// bytesPerToken errs low, so that a conversation is renewed too early and not too late.
	bytesPerToken = 2
	// maxCutOff is how many replies in a row may end at the output limit.
	maxCutOff = 3
	cutOff    = "Your reply reached the output limit, so none of its calls were run. Make fewer or shorter calls."
)

// Claude is a Policy that lets a model choose the calls: one model turn in each iteration.
type Claude struct {
	Model *Model
	// Briefing is the system prompt, and Request the responder's own words, if any.
	Briefing, Request string
	// CaseTools are always loaded.
	CaseTools []string
	// MaxContext is the size, in tokens, at which the conversation starts afresh from the ledger.
	MaxContext int64
	Journal    Journal

	tools []anthropic.ToolUnionParam
	// messages only ever grows: a thinking block's signature covers all before it.
	messages []anthropic.MessageParam
	// size estimates the tokens of the next request.
	size      int64
	cutOffs   int
	answering bool
}

// Iterate implements Policy.
func (c *Claude) Iterate(ctx context.Context, client *Client, last State) (Turn, error) {
	if c.tools == nil {
		offered, err := client.Tools(ctx)
		if err != nil {
			return Turn{}, err
		}
		c.tools = c.describeTools(offered)
		// A question about a case with nothing left open still deserves its answer.
		c.answering = c.Request != "" && last.Confidence >= enough
	}
	// The first exchange is never dropped, or a small limit would allow no progress at all.
	if c.messages == nil || c.size > c.MaxContext && len(c.messages) > 3 {
		c.begin(last)
	}
	reply, err := c.Model.ask(ctx, client.iteration, c.request(), c.size)
	if errors.Is(err, errContextFull) && len(c.messages) > 1 {
		c.begin(last)
		reply, err = c.Model.ask(ctx, client.iteration, c.request(), c.size)
	}
	if err != nil {
		return Turn{}, err
	}
	c.size = promptTokens(reply.Usage) + reply.Usage.OutputTokens
	return c.follow(ctx, client, reply)
}

func (c *Claude) begin(state State) {
	c.messages, c.size = []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(opening(state, c.Request)))}, 0
}

func (c *Claude) request() anthropic.MessageNewParams {
	request := anthropic.MessageNewParams{System: []anthropic.TextBlockParam{{Text: c.Briefing}}, Tools: c.tools, Messages: c.messages}
	// One mark keeps the tools and the briefing across conversations; the other moves with the history.
	request.System[0].CacheControl, request.CacheControl = anthropic.NewCacheControlEphemeralParam(), anthropic.NewCacheControlEphemeralParam()
	return request
}

// follow acts on why the model stopped.
func (c *Claude) follow(ctx context.Context, client *Client, reply *anthropic.Message) (Turn, error) {
	if reply.StopReason == anthropic.StopReasonRefusal {
		// What came before a refusal is incomplete, and is dropped.
		return Turn{}, fmt.Errorf("the model refused to go on (category %q); the playbook, with --mode deterministic, can finish this case", reply.StopDetails.Category)
	}
	c.Journal.addText(client.iteration, reply)
	turn := Turn{Phase: "live", Unfinished: c.answering}
	if reply.StopReason != anthropic.StopReasonMaxTokens {
		c.cutOffs = 0
	}
	switch reply.StopReason {
	case anthropic.StopReasonToolUse:
		return turn, c.answer(reply, func(use anthropic.ContentBlockUnion) (string, error) {
			text, err := client.CallText(ctx, use.Name, use.Input)
			c.Journal.addCall(client.iteration, use, text, err)
			return text, err
		})
	case anthropic.StopReasonMaxTokens:
		if c.cutOffs++; c.cutOffs == maxCutOff {
			return Turn{}, fmt.Errorf("the model's reply reached the output limit %d times in a row", maxCutOff)
		}
		// The SDK turns an input that was cut off into {}, which looks valid, so nothing is run.
		turn.Unfinished = true
		return turn, c.answer(reply, func(anthropic.ContentBlockUnion) (string, error) { return "", Refusal(cutOff) })
	case anthropic.StopReasonPauseTurn:
		c.messages, turn.Unfinished = append(c.messages, asHistory(reply)), true
		return turn, nil
	case anthropic.StopReasonEndTurn, anthropic.StopReasonStopSequence:
		return Turn{Phase: turn.Phase, Last: true}, nil
	}
	return Turn{}, fmt.Errorf("the model stopped for a reason that this version does not know: %q", reply.StopReason)
}

// answer appends the reply, unchanged, and a result for each of its calls. They
// run in order, since a later one may build on what an earlier one recorded.
func (c *Claude) answer(reply *anthropic.Message, run func(anthropic.ContentBlockUnion) (string, error)) error {
	hasCalls := slices.ContainsFunc(reply.Content, isToolUse)
	if !hasCalls && reply.StopReason == anthropic.StopReasonToolUse {
		return errors.New("the model stopped to use a tool, but named none")
	}
	// Thinking that was cut off has no signature, and cannot be sent back.
	if !hasCalls || reply.StopReason == anthropic.StopReasonMaxTokens && reply.Content[len(reply.Content)-1].Type == "thinking" {
		c.messages = append(c.messages, anthropic.NewUserMessage(anthropic.NewTextBlock(cutOff)))
		return nil
	}
	var results []anthropic.ContentBlockParamUnion
	for _, block := range reply.Content {
		if !isToolUse(block) {
			continue
		}
		text, err := run(block)
		refusal, refused := errors.AsType[Refusal](err)
		if err != nil && !refused {
			return err
		}
		text += string(refusal)
		results, c.size = append(results, anthropic.NewToolResultBlock(block.ID, text, refused)), c.size+int64(len(text))/bytesPerToken
	}
	c.messages = append(c.messages, asHistory(reply), anthropic.NewUserMessage(results...))
	return nil
}

// asHistory leaves out empty text, which the API may send but never accepts. All else stays as it came.
func asHistory(reply *anthropic.Message) anthropic.MessageParam {
	kept := *reply
	kept.Content = slices.DeleteFunc(slices.Clone(reply.Content), func(b anthropic.ContentBlockUnion) bool { return b.Type == "text" && b.Text == "" })
	return kept.ToParam()
}

func isToolUse(block anthropic.ContentBlockUnion) bool { return block.Type == "tool_use" }
