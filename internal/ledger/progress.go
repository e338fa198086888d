package ledger

import (
	"math"
	"slices"

	"dart-agent/internal/record"
)

// The statuses of a case.
const (
	Complete   = "complete"
	Incomplete = "incomplete"
	Blocked    = "blocked"
)

// The statuses of a lead.
const (
	LeadOpen      = "open"
	LeadInFinding = "in_finding"
	LeadDismissed = "dismissed"
)

// Enough is the confidence at which a case is complete.
const Enough = 0.90

// Progress is how far the work on a case has come.
type Progress struct {
	Status     string
	Confidence float64
	// Unhandled counts the leads of medium or above that are neither in a finding nor dismissed.
	Unhandled int

	ledger    Ledger
	findingOf map[string]string // by detection id
}

// LeadState is what has been done with a lead.
type LeadState struct {
	Status       string   `json:"status"`
	HypothesisID string   `json:"hypothesis_id,omitempty"`
	FindingIDs   []string `json:"finding_ids,omitempty"`
	Reason       string   `json:"dismissed_because,omitempty"`
}

// Progress measures the ledger against the case's leads.
func (l Ledger) Progress(c *record.Catalogue) Progress {
	p := Progress{Status: Complete, Confidence: 1, ledger: l, findingOf: map[string]string{}}
	for _, f := range slices.Backward(l.standing()) {
		for _, citation := range f.Citations {
			if p.findingOf[citation.DetectionID] = f.ID; citation.DetectionID == "" {
				for _, d := range c.SampledBy(citation.RecordID) {
					p.findingOf[d.ID] = f.ID
				}
			}
		}
	}
	serious := 0
	for i := range c.Leads {
		if lead := &c.Leads[i]; lead.Severity >= record.Medium {
			if serious++; p.Lead(lead).Status == LeadOpen {
				p.Unhandled++
			}
		}
	}
	if p.Unhandled > 0 {
		p.Status, p.Confidence = Incomplete, 0.85*float64(serious-p.Unhandled)/float64(serious)
	}
	if len(l.Open()) > 0 {
		p.Status, p.Confidence = Blocked, p.Confidence/2
	}
	p.Confidence = math.Round(100*p.Confidence) / 100
	return p
}

// Lead says what has been done with a lead.
func (p Progress) Lead(lead *record.Lead) LeadState {
	state := LeadState{Status: LeadOpen}
	for _, h := range p.ledger.Hypotheses {
		if !h.Withdrawn && slices.Contains(h.LeadIDs, lead.ID) {
			state.HypothesisID = h.ID
		}
	}
	if d := find(p.ledger.Dismissals, func(d *Dismissal) bool { return d.LeadID == lead.ID }); d != nil {
		state.Status, state.Reason = LeadDismissed, d.Reason
	}
	for i := range lead.Steps {
		if id := p.FindingOf(&lead.Steps[i]); id != "" {
			state.Status, state.FindingIDs = LeadInFinding, record.AddNew(state.FindingIDs, id)
		}
	}
	return state
}

// FindingOf returns the id of a finding that cites one of the step's detections, or "".
func (p Progress) FindingOf(step *record.Step) string {
	for _, id := range step.DetectionIDs {
		if finding := p.findingOf[id]; finding != "" {
			return finding
		}
	}
	return ""
}
