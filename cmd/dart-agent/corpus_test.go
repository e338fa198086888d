package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func inCorpus(t *testing.T, path string) string {
	t.Helper()
	if os.Getenv("DART_CORPUS") == "" {
		t.Skip("DART_CORPUS is not set")
	}
	return filepath.Join(os.Getenv("DART_CORPUS"), path)
}

func investigate(t *testing.T, args ...string) caseReport {
	t.Helper()
	out := t.TempDir()
	succeed(t, append([]string{"run", "--out", out}, args...)...)
	succeed(t, "audit", "verify", out)
	r, err := readReport(out)
	must(t, err)
	return r
}

func TestCorpusIntrusionIsTold(t *testing.T) {
	t.Parallel()
	r := investigate(t, inCorpus(t, "cases/szechuan-dc01"))
	equal(t, []struct{ Name string }{{"CITADEL-DC01"}}, r.Hosts)
	story := ""
	for _, f := range r.Findings {
		story += f.Narrative + "\n"
	}
	for _, want := range []string{
		"a logon as `Administrator` failed from `kali` \\(95 records",
		"`Administrator` logged on over RDP from `194.61.24.102`",
		"the service `coreupdater` was installed",
		"connected over RDP to `DESKTOP-SDN1RPT",
	} {
		if !regexp.MustCompile(want).MatchString(story) {
			t.Errorf("no finding says %s:\n%s", want, story)
		}
	}
}

func TestCorpusBenignHostHasNoSevereFinding(t *testing.T) {
	t.Parallel()
	evidence := inCorpus(t, "benign/DFIRArtifactMuseum")
	for _, args := range [][]string{{evidence}, {evidence, "--rules", inCorpus(t, "sigma/rules")}} {
		for _, f := range investigate(t, args...).Findings {
			if f.Severity == "high" || f.Severity == "critical" {
				t.Errorf("%q: %s, %s: %s", args, f.Severity, f.Title, f.Narrative)
			}
		}
	}
}
