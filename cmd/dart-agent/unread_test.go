package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAPeriodWithNoRecordIsNotNothingFound(t *testing.T) {
	t.Parallel()
	for _, command := range [][]string{{"run", "--out", t.TempDir()}, {"hunt"}, {"parse"}} {
		output := exitsWith(t, 1, program(t, nil, append(command, example, "--from", "2030-01-01")...))
		contains(t, output, "no record lies in the period")
	}
}

func TestSummarySaysWhatWasNotRead(t *testing.T) {
	t.Parallel()
	evidence, out := securityLog(t, rdpLogon(10, "10.0.0.5")), t.TempDir()
	must(t, os.WriteFile(filepath.Join(evidence, "System.evtx"), make([]byte, 69632), 0o600))
	succeed(t, "run", evidence, "--out", out)
	contains(t, standingOf(t, out).Summary, "Not read, or only in part: 1 file")
}
