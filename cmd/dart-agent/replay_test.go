package main

import (
	"os"
	"path/filepath"
	"testing"
)

func otherUser(t *testing.T) []string {
	home := t.TempDir()
	return []string{"HOME=" + home, "XDG_CONFIG_HOME=" + home, "AppData=" + home}
}

func TestReplayOnAnotherMachine(t *testing.T) {
	t.Parallel()
	was, out := copyOfExample(t), t.TempDir()
	succeed(t, "run", was, "--out", out)
	now, received, keyFile := filepath.Join(t.TempDir(), "renamed"), t.TempDir(), filepath.Join(t.TempDir(), "key.pem")
	must(t, os.Rename(was, now))
	must(t, os.CopyFS(received, os.DirFS(out)))
	must(t, os.RemoveAll(filepath.Join(received, "index")))
	must(t, os.WriteFile(keyFile, []byte(exitsWith(t, 0, program(t, nil, "audit", "key"))), 0o600))
	colleague := otherUser(t)
	replay := func(status int, args ...string) string {
		return exitsWith(t, status, program(t, colleague, append([]string{"audit", "replay", received}, args...)...))
	}
	const matches, unverified = "The case matches the evidence: 6 hashed sources", "The seal was NOT verified"

	contains(t, replay(1), "say where it is now with --evidence")
	contains(t, replay(0, "--evidence", now), matches, unverified)
	trusted := replay(0, "--evidence", now, "--key", keyFile)
	contains(t, trusted, matches)
	lacks(t, trusted, unverified, " 0 citations", " 0 values")

	// The colleague now has a key too, which is not the sealer's.
	exitsWith(t, 0, program(t, colleague, "run", now, "--out", t.TempDir()))
	contains(t, replay(0, "--evidence", now), matches, unverified)
	must(t, os.WriteFile(keyFile, []byte(exitsWith(t, 0, program(t, colleague, "audit", "key"))), 0o600))
	lacks(t, replay(1, "--evidence", now, "--key", keyFile), matches)
}

func TestReplayCatchesChangedEvidence(t *testing.T) {
	t.Parallel()
	visit, other := rdpLogon(10, "203.0.113.47"), rdpLogon(9, "10.0.0.5")
	original, out := securityLog(t, visit), t.TempDir()
	succeed(t, "run", original, "--out", out)
	padded := []byte(fileText(t, original, "Security.evtx"))
	padded[len(padded)-1] ^= 1 // in no record
	oneByte, renamed := t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(oneByte, "Security.evtx"), padded, 0o600))
	must(t, os.WriteFile(filepath.Join(renamed, "Other.evtx"), padded, 0o600))
	for name, c := range map[string]struct {
		evidence string
		want     []string
	}{
		"a changed byte": {oneByte, []string{"Security.evtx has changed"}},
		"a missing file": {renamed, []string{"Security.evtx is missing", "has no record at offset", "Not part of the case: 1 file"}},
		"a moved record": {securityLog(t, other, visit), []string{"has changed", "F-001: time of", `is "10.0.0.5", not "203.0.113.47"`}},
	} {
		t.Run(name, func(t *testing.T) {
			output := exitsWith(t, 1, program(t, nil, "audit", "replay", out, "--evidence", c.evidence))
			contains(t, output, c.want...)
			lacks(t, output, "The case matches")
		})
	}
}

func replays(t *testing.T, out string) {
	t.Helper()
	output := exitsWith(t, 0, program(t, nil, "audit", "replay", out))
	contains(t, output, "The case matches the evidence")
	lacks(t, output, " 0 citations", " 0 values")
}

func TestReplayKeepsTheCasesTimeSettings(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{
		{"--clock-offset", "90m"},
		{"--clock-offset", "FILES01=-5m", "--from", "2025-03-11T21:18:00Z", "--to", "2025-03-11T21:38:00Z"},
		{"--from", "2025-03-11T21:18:00Z"},
	} {
		out := t.TempDir()
		succeed(t, append([]string{"run", example, "--out", out}, args...)...)
		replays(t, out)
	}
}

func TestRunSaysWhenItsCaseWasAboutOtherEvidence(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	succeed(t, "run", example, "--out", out)
	succeed(t, "run", example, "--out", out)
	output := exitsWith(t, 0, program(t, nil, "run", securityLog(t, rdpLogon(10, "203.0.113.47")), "--out", out))
	contains(t, output, "holds a case about", "rdp-intrusion")
}
