package agent

import (
	"encoding/json"

	"github.com/anthropics/anthropic-sdk-go/v2"
)

// Journal is what the model said and called, for people to read. The audit chain has it all in full.
type Journal struct {
	Calls []JournalCall
	Texts []JournalText
}

// JournalCall is one line of live_tool_calls.jsonl.
type JournalCall struct {
	Iteration int             `json:"iteration"`
	Tool      string          `json:"tool"`
	Input     json.RawMessage `json:"input"`
	Preview   string          `json:"output_preview"`
}

// JournalText is one block of the model's text or thinking.
type JournalText struct {
	Iteration int
	Thinking  bool
	Text      string
}

func (j *Journal) addText(iteration int, reply *anthropic.Message) {
	for _, block := range reply.Content {
		if text := block.Text + block.Thinking; text != "" {
			j.Texts = append(j.Texts, JournalText{iteration, block.Type == "thinking", text})
		}
	}
}

func (j *Journal) addCall(iteration int, use anthropic.ContentBlockUnion, output string, err error) {
	const previewLength = 400
	if err != nil {
		output = err.Error()
	}
	preview := []rune(output)
	j.Calls = append(j.Calls, JournalCall{iteration, use.Name, use.Input, string(preview[:min(len(preview), previewLength)])})
}
