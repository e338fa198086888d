package main

import (
	"path/filepath"
	"testing"
)

// Each folder under testdata/released holds a case as a release wrote it, with
// its evidence and the public key that sealed it. They are never regenerated.
func TestReleasedCasesStillOpenAndVerify(t *testing.T) {
	t.Parallel()
	releases, err := filepath.Glob("testdata/released/*")
	if must(t, err); len(releases) == 0 {
		t.Fatal("there is no released case")
	}
	for _, release := range releases {
		dir, key := filepath.Join(release, "case"), filepath.Join(release, "key.pem")
		contains(t, exitsWith(t, 0, program(t, nil, "audit", "verify", dir, "--key", key)), "report.json")
		contains(t, exitsWith(t, 0, program(t, nil, "audit", "trace", dir, "F-001")), "Security.evtx", "Rests on H-001")
		replayed := exitsWith(t, 0, program(t, nil, "audit", "replay", dir, "--key", key, "--evidence", filepath.Join(release, "evidence")))
		contains(t, replayed, "The case matches the evidence")
	}
}
