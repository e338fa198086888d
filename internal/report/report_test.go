package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"dart-agent/internal/ledger"
	"dart-agent/internal/record"
)

func TestSummaryLeavesImplausibleTimesOutOfItsRange(t *testing.T) {
	unset, noon := -400*365*record.Day, 20000*record.Day+12*record.Hour
	undated := &ledger.Finding{Severity: record.High, Hosts: []string{"APP01"}, First: unset, Last: unset}
	dated := &ledger.Finding{Severity: record.Low, Hosts: []string{"APP01"}, First: noon, Last: noon + record.Hour}
	for want, findings := range map[string][]*ledger.Finding{
		"1 finding (1 high) on APP01.": {undated},
		"2 findings (1 high, 1 low) on APP01, from 2024-10-04 12:00:00 to 2024-10-04 13:00:00 UTC.": {undated, dated},
	} {
		if diff := cmp.Diff(want, (&Report{Findings: findings}).summarise()); diff != "" {
			t.Error(diff)
		}
	}
}

func TestClosingCountsTheBlindSpotsThatItDoesNotShow(t *testing.T) {
	r := &Report{Coverage: coverage{Hosts: []record.Host{{Name: "WHOLE"}}}}
	for _, name := range []string{"A", "B", "C", "D"} {
		r.Coverage.Hosts = append(r.Coverage.Hosts, record.Host{Name: name, AuditingOff: []string{"logons"}})
	}
	var got strings.Builder
	r.closingBlindSpots(&got)
	const want = `Blind spots on A: no records of logons
Blind spots on B: no records of logons
Blind spots on C: no records of logons
Blind spots on 1 more host are in the report.
`
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
}
