package ledger

import "dart-agent/internal/record"

// Hypothesis is a typed claim about some leads, with a sentence.
type Hypothesis struct {
	ID        string       `json:"id"`
	Claim     record.Claim `json:"claim"`
	Statement string       `json:"statement"`
	LeadIDs   []string     `json:"lead_ids"`
	// Cited holds the ids of the records and detections given for it.
	Cited      []string `json:"cited_ids,omitempty"`
	Confidence float64  `json:"confidence"`
	Withdrawn  bool     `json:"withdrawn,omitempty"`
	// Earlier lists the claims that it was revised from, oldest first.
	Earlier []record.Claim `json:"earlier_claims,omitempty"`
}

// Contradiction is a conflict between a hypothesis and the evidence.
type Contradiction struct {
	ID           string `json:"id"`
	HypothesisID string `json:"hypothesis_id"`
	Status       string `json:"status"`
	record.Conflict
	Resolution string `json:"resolution,omitempty"`
}

// The statuses of a contradiction.
const (
	Unresolved = "UNRESOLVED"
	Resolved   = "RESOLVED"
	// OpenQuestion is a conflict that stands, but whose claim was withdrawn.
	OpenQuestion = "OPEN_QUESTION"
)

// Dismissal is the reason for setting a lead aside.
type Dismissal struct {
	LeadID string `json:"lead_id"`
	Reason string `json:"reason"`
}

// Finding is a claim that passed the citation check.
type Finding struct {
	ID           string       `json:"id"`
	Title        string       `json:"title"`
	Narrative    string       `json:"narrative"`
	Severity     record.Level `json:"severity"`
	Confidence   float64      `json:"confidence"`
	HypothesisID string       `json:"hypothesis_id,omitempty"`
	Hosts        []string     `json:"hosts"`
	First        record.Time  `json:"first_seen"`
	Last         record.Time  `json:"last_seen"`
	Tactics      []string     `json:"tactics"`
	Techniques   []string     `json:"techniques"`
	AuditIDs     []string     `json:"audit_ids"`
	Citations    []Citation   `json:"citations"`
	Rules        []RuleCredit `json:"rules,omitempty"`
}

// Citation leads from a finding to bytes of the evidence.
type Citation struct {
	AuditID     string    `json:"audit_id"`
	DetectionID string    `json:"detection_id,omitempty"`
	RecordID    record.ID `json:"record_id"`
	Source      string    `json:"source"`
	SHA256      string    `json:"sha256"`
	Offset      int64     `json:"offset"`
	// Values are the stored values that the finding quotes or draws on, by field.
	Values map[string]string `json:"values,omitempty"`
}

// RuleCredit names the rule behind a cited detection, and its author.
type RuleCredit struct {
	ID     string `json:"rule_id"`
	Title  string `json:"title"`
	Author string `json:"author"`
}

// Change is one item in the result of a tool that writes to the ledger: the new
// state of one entry. Replaying those results rebuilds the ledger.
type Change struct {
	ID            string         `json:"id"`
	Hypothesis    *Hypothesis    `json:"hypothesis,omitempty"`
	Contradiction *Contradiction `json:"contradiction,omitempty"`
	Dismissal     *Dismissal     `json:"dismissal,omitempty"`
	Finding       *Finding       `json:"finding,omitempty"`
}
