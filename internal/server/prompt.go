package server

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// addPrompt lets any client work as live mode does.
func addPrompt(s *mcp.Server, briefing, caseDir string) {
	prompt := &mcp.Prompt{
		Name: "investigate", Description: "Investigate the evidence from its leads to checked findings",
		Arguments: []*mcp.PromptArgument{{Name: "focus", Description: "what to look into in particular"}},
	}
	s.AddPrompt(prompt, func(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		text := fmt.Sprintf("%s\n\nWhen get_case says complete, tell the responder that `dart-agent report` on the folder %q writes the reports.", briefing, caseDir)
		if focus := request.Params.Arguments["focus"]; focus != "" {
			text += "\n\nThe responder asks: " + focus
		}
		return &mcp.GetPromptResult{Messages: []*mcp.PromptMessage{{Role: "user", Content: &mcp.TextContent{Text: text}}}}, nil
	})
}
