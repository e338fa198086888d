package agent

import (
	"maps"
	"slices"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// describeTools keeps the server's order, since the prompt cache matches on a
// prefix. A model chooses badly among dozens of tools, so those that are not
// case tools wait behind tool search where the endpoint has it.
func (c *Claude) describeTools(offered []*mcp.Tool) (tools []anthropic.ToolUnionParam) {
	if c.Model.ToolSearch {
		tools = append(tools, anthropic.ToolUnionParam{OfToolSearchToolBm25_20251119: &anthropic.ToolSearchToolBm25_20251119Param{
			Type: anthropic.ToolSearchToolBm25_20251119TypeToolSearchToolBm25_20251119,
		}})
	}
	for _, t := range offered {
		schema, _ := t.InputSchema.(map[string]any)
		rest := maps.Clone(schema)
		delete(rest, "type")
		tool := &anthropic.ToolParam{Name: t.Name, Description: anthropic.String(t.Description), InputSchema: anthropic.ToolInputSchemaParam{ExtraFields: rest}}
		if c.Model.ToolSearch && !slices.Contains(c.CaseTools, t.Name) {
			tool.DeferLoading = anthropic.Bool(true)
		}
		tools = append(tools, anthropic.ToolUnionParam{OfTool: tool})
	}
	return tools
}
