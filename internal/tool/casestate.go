package tool

import (
	"dart-agent/internal/ledger"
	"dart-agent/internal/record"
)

func (c *call) caseSummary(opening string) summary {
	p := c.ledger.Progress()
	s := say("%sThe case is %s: %s, %s of medium or above open, %s open.", opening, p.Status, record.Counted(p.Findings, "finding"),
		record.Counted(p.OpenLeads, "lead"), record.Counted(p.Contradictions, "contradiction"))
	s.Case = &p
	return s
}

// caseItem is one entry of the ledger; a finding is shown in short.
type caseItem struct {
	ID            string                `json:"id"`
	Contradiction *ledger.Contradiction `json:"contradiction,omitempty"`
	Hypothesis    *ledger.Hypothesis    `json:"hypothesis,omitempty"`
	Dismissal     *ledger.Dismissal     `json:"dismissal,omitempty"`
	Finding       *findingItem          `json:"finding,omitempty"`
}

type findingItem struct {
	Title        string       `json:"title"`
	Severity     record.Level `json:"severity"`
	HypothesisID string       `json:"hypothesis_id,omitempty"`
}

var getCase = defineOnLedger("get_case", `Says where the case stands: its status and confidence, then its contradictions, hypotheses, dismissed leads and findings.
	While a contradiction is open the case is blocked and no finding is shown.`,
	func(c *call, _ *Paged) (*page, error) {
		var items []caseItem
		for _, contradiction := range c.ledger.Contradictions() {
			items = append(items, caseItem{ID: contradiction.ID, Contradiction: contradiction})
		}
		for _, h := range c.ledger.Hypotheses() {
			items = append(items, caseItem{ID: h.ID, Hypothesis: h})
		}
		for _, d := range c.ledger.Dismissals() {
			items = append(items, caseItem{ID: d.LeadID, Dismissal: d})
		}
		for _, f := range c.ledger.Findings() {
			items = append(items, caseItem{ID: f.ID, Finding: &findingItem{cut(f.Title, shownValue), f.Severity, f.HypothesisID}})
		}
		return pageOf(c, c.caseSummary(""), items, asIs), nil
	})
