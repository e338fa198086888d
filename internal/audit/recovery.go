package audit

import (
	"encoding/hex"
	"maps"
	"path/filepath"
	"slices"
)

// ToolRecovered is the tool name of the entry that records a [Recovery].
const ToolRecovered = "audit.recovered"

// Recovery is what a crash left behind: the inputs of a [ToolRecovered] entry.
type Recovery struct {
	// Unsealed holds the ids of entries found past the seal. No caller got their
	// results, and writing them took no key, so no state should be built on them.
	Unsealed []string `json:"unsealed,omitempty"`
	// TornLineHex is the half line that was taken off the chain.
	TornLineHex string `json:"torn_line_hex,omitempty"`
	// Reports were sealed but not yet renamed into place.
	Reports []string `json:"reports,omitempty"`
}

func findRecovery(dir string, c *chain, s seal) (r Recovery, needed bool) {
	r.TornLineHex = hex.EncodeToString(c.torn)
	for _, e := range c.entries[s.Length:] {
		r.Unsealed = append(r.Unsealed, e.AuditID)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Reports)) {
		path, sealed := filepath.Join(dir, name), s.Reports[name]
		if hashReport(stagedPath(path)) == sealed && hashReport(path) != sealed {
			r.Reports = append(r.Reports, name)
		}
	}
	return r, len(r.Unsealed)+len(r.TornLineHex)+len(r.Reports) > 0
}

// recoverFromCrash records before it repairs, so that a second crash hides nothing.
func (tx *Tx) recoverFromCrash() error {
	l := tx.log
	r, needed := findRecovery(l.dir, &l.chain, l.seal)
	if !needed {
		return nil
	}
	if err := tx.appendOwn(ToolRecovered, r); err != nil {
		return err
	}
	return publishReports(l.dir, r.Reports)
}
