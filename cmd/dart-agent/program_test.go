package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"dart-agent/internal/audit"
	"dart-agent/internal/format/evtx/evtxtest"
)

// program prepares dart-agent with these settings, and none of the user's own for live mode.
func program(t *testing.T, settings []string, args ...string) *exec.Cmd {
	c := exec.CommandContext(t.Context(), "dart-agent", args...)
	c.Env = append(slices.DeleteFunc(os.Environ(), func(s string) bool {
		return strings.HasPrefix(s, "ANTHROPIC_") || strings.HasPrefix(s, "DART_")
	}), settings...)
	return c
}

// exitsWith checks the status, and returns stdout and stderr together.
func exitsWith(t *testing.T, status int, c *exec.Cmd) string {
	t.Helper()
	output, err := c.CombinedOutput()
	if c.ProcessState.ExitCode() != status {
		t.Fatalf("%q: %v, want exit status %d\n%s", c.Args, err, status, output)
	}
	return string(output)
}

// live prepares a live run that can reach only this fake.
func (api *fakeAPI) live(t *testing.T, evidence, out string, args ...string) *exec.Cmd {
	settings := []string{"ANTHROPIC_BASE_URL=" + api.url, "ANTHROPIC_API_KEY=" + dummyKey}
	return program(t, settings, append([]string{"run", evidence, "--out", out, "--mode", "live"}, args...)...)
}

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, word := range unwanted {
		if strings.Contains(text, word) {
			t.Errorf("%q is in:\n%s", word, text)
		}
	}
}

func fileText(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(content)
}

// decoded reads a file of one JSON value, or of one on each line.
func decoded[T any](t *testing.T, dir, name string) (values []T) {
	t.Helper()
	for decoder := json.NewDecoder(bytes.NewBufferString(fileText(t, dir, name))); decoder.More(); {
		var value T
		must(t, decoder.Decode(&value))
		values = append(values, value)
	}
	return values
}

type standing struct {
	Mode, Status, Summary string
	DryRun                bool `json:"dry_run"`
	Sandbox               []string
	Findings              []struct{ Title string }
	Contradictions        []struct{ Status string }
}

func standingOf(t *testing.T, out string) standing {
	t.Helper()
	return decoded[standing](t, out, "report.json")[0]
}

func entriesOf(t *testing.T, out, name string) []audit.Entry {
	t.Helper()
	chain, err := audit.Read(out)
	must(t, err)
	return slices.DeleteFunc(chain, func(e audit.Entry) bool { return e.ToolName != name })
}

func outcomesOf(t *testing.T, out, name string) (outcomes []string) {
	t.Helper()
	for _, e := range entriesOf(t, out, name) {
		outcomes = append(outcomes, e.Outcome)
	}
	return outcomes
}

func rdpLogon(hour int, address string) evtxtest.Event {
	account := evtxtest.Account{Domain: "CORP", Name: "operator", SID: "S-1-5-21-1-2-3-1101", LogonID: 0x5001}
	at := time.Date(2025, time.March, 11, hour, 0, 0, 0, time.UTC)
	return evtxtest.Logon("APP01", at, account, evtxtest.RemoteInteractive, evtxtest.Origin{Address: address})
}

// securityLog makes a folder of evidence.
func securityLog(t *testing.T, events ...evtxtest.Event) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "Security.evtx"), evtxtest.Bytes(events...), 0o600))
	return dir
}

func copyOfExample(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "copy")
	must(t, os.CopyFS(dir, os.DirFS(example)))
	return dir
}
