// Package agent runs an investigation. There is one loop, and a Policy chooses
// its calls. It reaches the evidence only through MCP, so the server's
// guarantees bind it like any other client.
package agent

import (
	"context"
	"encoding/json"
	"fmt"
)

// enough is the confidence at which the loop stops.
const enough = 0.90

// Policy chooses the calls.
type Policy interface {
	// Iterate makes the calls of one iteration and names its phase. It returns
	// "" when it has nothing left to ask.
	Iterate(ctx context.Context, client *Client, last State) (phase string, err error)
}

// State is where the case stands after an iteration: one line of progress.jsonl.
type State struct {
	Iteration      int             `json:"iteration"`
	Phase          string          `json:"phase"`
	Status         string          `json:"status"`
	Confidence     float64         `json:"confidence"`
	Findings       int             `json:"findings"`
	Hypotheses     []hypothesis    `json:"hypotheses"`
	Contradictions []contradiction `json:"open_contradictions"`
}

type hypothesis struct {
	ID         string  `json:"id"`
	Statement  string  `json:"statement"`
	Confidence float64 `json:"confidence"`
	Withdrawn  bool    `json:"withdrawn,omitempty"`
}

type contradiction struct {
	ID           string `json:"id"`
	HypothesisID string `json:"hypothesis_id"`
	Status       string `json:"status"`
	Description  string `json:"description"`
}

// Run iterates until the case is complete, the policy is done or the cap is
// reached. It returns why it stopped short, or "" if it did not.
func Run(ctx context.Context, client *Client, policy Policy, maxIterations int, observe func(State) error) (stopped string, err error) {
	var state State
	for client.iteration = 1; client.iteration <= maxIterations; client.iteration++ {
		phase, err := policy.Iterate(ctx, client, state)
		if err != nil {
			return "", err
		}
		if phase == "" {
			return "no further call was asked for", nil
		}
		if state, err = readState(ctx, client); err != nil {
			return "", err
		}
		state.Iteration, state.Phase = client.iteration, phase
		if err := observe(state); err != nil || state.Confidence >= enough {
			return "", err
		}
	}
	return fmt.Sprintf("--max-iterations (%d) was reached", maxIterations), nil
}

func readState(ctx context.Context, client *Client) (State, error) {
	state := State{Hypotheses: []hypothesis{}, Contradictions: []contradiction{}}
	pages, err := client.CallAll(ctx, "get_case", map[string]any{"limit": 500})
	if err != nil {
		return state, err
	}
	for _, page := range pages {
		for _, raw := range page.Items {
			var item struct {
				Hypothesis    *hypothesis
				Contradiction *contradiction
			}
			if err := json.Unmarshal(raw, &item); err != nil {
				return state, err
			}
			if item.Hypothesis != nil {
				state.Hypotheses = append(state.Hypotheses, *item.Hypothesis)
			}
			if item.Contradiction != nil && item.Contradiction.Status == "UNRESOLVED" {
				state.Contradictions = append(state.Contradictions, *item.Contradiction)
			}
		}
	}
	totals := pages[len(pages)-1].Summary.Case
	state.Status, state.Confidence, state.Findings = totals.Status, totals.Confidence, totals.Findings
	return state, nil
}
