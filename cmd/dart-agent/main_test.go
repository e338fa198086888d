package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
)

const example = "../../examples/rdp-intrusion"

// TestMain puts this binary on the PATH as dart-agent.
func TestMain(m *testing.M) { testscript.Main(ownHome{m}, map[string]func(){"dart-agent": main}) }

// ownHome keeps the tests away from the user's sealing key.
type ownHome struct{ *testing.M }

func (m ownHome) Run() int {
	home, err := os.MkdirTemp("", "dart-agent-home")
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		err = errors.Join(err, os.Setenv(name, home))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer func() { _ = os.RemoveAll(home) }()
	return m.M.Run()
}

// succeed runs the program, which must exit with 0 and no warning.
func succeed(t *testing.T, args ...string) {
	t.Helper()
	var stderr bytes.Buffer
	program := exec.Command("dart-agent", args...)
	program.Stderr = &stderr
	if err := program.Run(); err != nil || stderr.Len() > 0 {
		t.Fatalf("dart-agent %q: %v\n%s", args, err, &stderr)
	}
}

// caseReport is the part of report.json that equal evidence must make equal.
type caseReport struct {
	Hosts    []struct{ Name string }
	Findings []struct {
		ID, Severity, Title, Narrative string
		Confidence                     float64
		Techniques                     []string
		Citations                      []struct {
			RecordID string `json:"record_id"`
		}
	}
}

func readReport(dir string) (r caseReport, err error) {
	text, err := os.ReadFile(filepath.Join(dir, "report.json"))
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	return r, err
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
