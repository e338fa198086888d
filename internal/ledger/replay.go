package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"dart-agent/internal/audit"
	"dart-agent/internal/record"
)

// Outcome of a call that succeeded.
const OK = "ok"

// IndexedEntry names the entry whose result is the record.Overview. The ledger starts afresh at each.
const IndexedEntry = "case.indexed"

// Indexing is the inputs of an IndexedEntry.
type Indexing struct {
	Generation string `json:"generation"`
	Evidence   string `json:"evidence"`
	Note       string `json:"note"`
}

// WritingTools are the tools whose results' items are Changes.
var WritingTools = []string{"record_hypothesis", "resolve_contradiction", "dismiss_lead", "record_finding"}

// ErrNotIndexed means that the chain holds no overview yet.
var ErrNotIndexed = errors.New("the case's evidence has not been indexed")

// Replay follows a case's audit chain.
type Replay struct {
	Dir string
	Ledger
	Indexing

	// entries are those since the last indexing, that one first, less any that were never sealed.
	entries []audit.Entry
	seen    int
}

// CatchUp applies the entries that it has not seen. It is given the whole chain each time.
func (r *Replay) CatchUp(chain []audit.Entry) error {
	unsealed := map[string]bool{}
	for _, e := range chain[r.seen:] {
		var recovery audit.Recovery
		if e.ToolName == audit.ToolRecovered && e.Outcome == OK && json.Unmarshal(e.Inputs, &recovery) == nil {
			for _, id := range recovery.Unsealed {
				unsealed[id] = true
			}
		}
	}
	for _, e := range chain[r.seen:] {
		if e.Outcome == OK && !unsealed[e.AuditID] {
			if err := r.apply(e); err != nil {
				return fmt.Errorf("replaying %s: %w", e.AuditID, err)
			}
		}
		r.seen++
	}
	return nil
}

func (r *Replay) apply(e audit.Entry) error {
	switch {
	case e.ToolName == IndexedEntry:
		r.Ledger, r.entries = Ledger{}, nil
		if err := json.Unmarshal(e.Inputs, &r.Indexing); err != nil {
			return err
		}
	case slices.Contains(WritingTools, e.ToolName):
		var result struct{ Items []Change }
		if err := r.read(e, &result); err != nil {
			return err
		}
		r.Ledger = r.With(result.Items...)
	}
	r.entries = append(r.entries, e)
	return nil
}

func (r *Replay) read(e audit.Entry, into any) error {
	text, err := audit.Result(r.Dir, e)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// Overview reads what the last indexing found.
func (r *Replay) Overview() (*record.Overview, error) {
	if r.Generation == "" {
		return nil, ErrNotIndexed
	}
	overview := &record.Overview{}
	return overview, r.read(r.entries[0], overview)
}

// Returned lists the record and detection ids that a call gave its caller. It
// reports false if no such call succeeded since the evidence was indexed.
func (r *Replay) Returned(auditID string) (ids map[string]bool, found bool, err error) {
	i := slices.IndexFunc(r.entries, func(e audit.Entry) bool { return e.AuditID == auditID && e.ToolName != IndexedEntry })
	if i < 0 {
		return nil, false, nil
	}
	var result struct{ Items, Contradictions any }
	ids, err = map[string]bool{}, r.read(r.entries[i], &result)
	collectIDs([]any{result.Items, result.Contradictions}, false, ids)
	return ids, true, err
}

var idKeys = []string{"id", "record_id", "record_ids", "detection_id", "detection_ids", "parent_id"}

// collectIDs looks only where the tools put ids, never in the evidence's own text.
func collectIDs(value any, isID bool, ids map[string]bool) {
	switch v := value.(type) {
	case string:
		if isID {
			ids[v] = true
		}
	case []any:
		for _, item := range v {
			collectIDs(item, isID, ids)
		}
	case map[string]any:
		for key, item := range v {
			if key != "fields" && key != "values" {
				collectIDs(item, slices.Contains(idKeys, key), ids)
			}
		}
	}
}
