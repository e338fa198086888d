// Package ledger holds a case's hypotheses, contradictions and findings. It has
// no file of its own: it is rebuilt from the audit chain.
package ledger

import (
	"fmt"
	"slices"

	"dart-agent/internal/record"
)

// Ledger is the state of a case. Entries are replaced, never changed in place.
type Ledger struct {
	Hypotheses     []*Hypothesis
	Contradictions []*Contradiction
	Dismissals     []*Dismissal
	// findings includes those that are being withheld.
	findings []*Finding
}

// With returns the ledger after some changes, and leaves l as it is.
func (l Ledger) With(changes ...Change) Ledger {
	for _, c := range changes {
		l.Hypotheses = replace(l.Hypotheses, c.Hypothesis, func(h *Hypothesis) string { return h.ID })
		l.Contradictions = replace(l.Contradictions, c.Contradiction, func(c *Contradiction) string { return c.ID })
		l.Dismissals = replace(l.Dismissals, c.Dismissal, func(d *Dismissal) string { return d.LeadID })
		l.findings = replace(l.findings, c.Finding, func(f *Finding) string { return f.ID })
	}
	return l
}

func replace[T any](list []*T, entry *T, id func(*T) string) []*T {
	if entry == nil {
		return list
	}
	i := slices.IndexFunc(list, func(other *T) bool { return id(other) == id(entry) })
	if i < 0 {
		return append(slices.Clip(list), entry)
	}
	list = slices.Clone(list)
	list[i] = entry
	return list
}

func find[T any](list []*T, wanted func(*T) bool) *T {
	if i := slices.IndexFunc(list, wanted); i >= 0 {
		return list[i]
	}
	return nil
}

// Hypothesis returns nil for an unknown id.
func (l Ledger) Hypothesis(id string) *Hypothesis {
	return find(l.Hypotheses, func(h *Hypothesis) bool { return h.ID == id })
}

// Contradiction returns nil for an unknown id.
func (l Ledger) Contradiction(id string) *Contradiction {
	return find(l.Contradictions, func(c *Contradiction) bool { return c.ID == id })
}

// NextHypothesisID names a new hypothesis.
func (l Ledger) NextHypothesisID() string { return fmt.Sprintf("H-%03d", len(l.Hypotheses)+1) }

// Open returns the contradictions that block the case.
func (l Ledger) Open() (open []*Contradiction) {
	for _, c := range l.Contradictions {
		if c.Status == Unresolved {
			open = append(open, c)
		}
	}
	return open
}

// Findings returns the findings that may be shown: none while a contradiction
// is open, and none that rests on a withdrawn hypothesis.
func (l Ledger) Findings() []*Finding {
	if len(l.Open()) > 0 {
		return []*Finding{}
	}
	return l.standing()
}

func (l Ledger) standing() []*Finding {
	standing := []*Finding{}
	for _, f := range l.findings {
		if h := l.Hypothesis(f.HypothesisID); h == nil || !h.Withdrawn {
			standing = append(standing, f)
		}
	}
	return standing
}

// Reconcile brings a hypothesis's contradictions in line with the conflicts
// that its checks now raise. Only a check that no longer fires closes one.
func (l Ledger) Reconcile(h *Hypothesis, conflicts []record.Conflict, explanation string) (changes []Change) {
	for _, open := range l.Open() {
		if open.HypothesisID != h.ID {
			continue
		}
		updated := *open
		i := slices.IndexFunc(conflicts, func(c record.Conflict) bool { return c.Kind == open.Kind })
		switch {
		case h.Withdrawn:
			updated.Status, updated.Resolution = OpenQuestion, explanation
		case i < 0:
			updated.Status, updated.Resolution = Resolved, explanation
		default:
			updated.Conflict, conflicts = conflicts[i], slices.Delete(slices.Clone(conflicts), i, i+1)
		}
		changes = append(changes, Change{ID: updated.ID, Contradiction: &updated})
	}
	if h.Withdrawn {
		return changes
	}
	for i, conflict := range conflicts {
		id := fmt.Sprintf("C-%03d", len(l.Contradictions)+i+1)
		changes = append(changes, Change{ID: id, Contradiction: &Contradiction{ID: id, HypothesisID: h.ID, Status: Unresolved, Conflict: conflict}})
	}
	return changes
}
