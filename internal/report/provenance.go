package report

import (
	"cmp"
	"encoding/json"

	"dart-agent/internal/agent"
	"dart-agent/internal/audit"
	"dart-agent/internal/ledger"
	"dart-agent/internal/record"
)

// Who chose the calls.
const (
	Deterministic = "deterministic"
	LiveMode      = "live"
	clientMode    = "mcp"
)

// Live is what a live run used. The counts are those of this run alone.
type Live struct {
	Model      string      `json:"model"`
	Iterations int         `json:"iterations"`
	ToolCalls  int         `json:"tool_call_count"`
	Tokens     agent.Usage `json:"tokens"`
	// Cost is in US dollars, and null when the model's price is not known.
	Cost *float64 `json:"cost"`
}

// liveSummary is live_summary.json.
type liveSummary struct {
	Case    string `json:"case"`
	Mode    string `json:"mode"`
	DryRun  bool   `json:"dry_run"`
	Status  string `json:"status"`
	Stopped string `json:"stopped,omitempty"`
	*Live
	Findings []*ledger.Finding `json:"findings"`
}

// noteProvenance reads from the chain who has worked on the case, and under
// what confinement. Unless a run names its mode, the last writer's counts.
func (r *Report) noteProvenance(chain []audit.Entry) {
	var mode string
	var running []string // the sandboxes of servers started since the last call
	live := false
	for _, e := range chain {
		var inputs struct {
			agent.TurnInputs
			ledger.Start
		}
		switch {
		case e.ToolName == ledger.StartedEntry && e.Outcome == ledger.OK && json.Unmarshal(e.Inputs, &inputs) == nil:
			running, live = []string{inputs.Sandbox}, false
			r.Sandbox = record.AddNew(r.Sandbox, inputs.Sandbox)
		case e.ToolName == ledger.IndexedEntry && e.Outcome == ledger.OK:
			mode, r.DryRun, r.Sandbox = "", false, running
		case agent.IsTurn(e) && json.Unmarshal(e.Inputs, &inputs) == nil:
			mode, live, r.DryRun = LiveMode, true, r.DryRun || inputs.DryRun
		case e.Iteration > 0 && !live:
			mode = Deterministic
		case e.Iteration == 0 && ledger.Writes(e):
			mode = clientMode
		}
	}
	r.Mode = cmp.Or(r.Mode, mode, clientMode)
}
