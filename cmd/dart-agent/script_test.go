package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"dart-agent/internal/format/evtx/evtxtest"
)

func TestScripts(t *testing.T) {
	t.Parallel()
	examplePath, err := filepath.Abs(example)
	must(t, err)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
				env.Setenv(name, filepath.Join(env.WorkDir, "home"))
			}
			env.Setenv("EXAMPLE", examplePath)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "findings": findings, "evidence": evidence, "tamper": tamper},
	})
}

// exits STATUS ARG... runs dart-agent and checks its exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	err, status := ts.Exec("dart-agent", args[1:]...), 0
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		status, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// findings DIR prints a case's findings, one a line.
func findings(ts *testscript.TestScript, _ bool, args []string) {
	r, err := readReport(ts.MkAbs(args[0]))
	ts.Check(err)
	out := ts.Stdout()
	for _, f := range r.Findings {
		_, err := fmt.Fprintln(out, f.ID, f.Severity, f.Title+":", f.Narrative, f.Confidence, f.Citations)
		ts.Check(err)
	}
}

// evidence NAME writes one of the cases below to a folder of that name.
func evidence(ts *testscript.TestScript, _ bool, args []string) {
	at := func(hour int) time.Time { return time.Date(2025, time.March, 11, hour, 0, 0, 0, time.UTC) }
	operator := evtxtest.Account{Domain: "CORP", Name: "operator", SID: "S-1-5-21-1-2-3-1101", LogonID: 0x5001}
	visit := func(host string, hour int) evtxtest.Event {
		return evtxtest.Logon(host, at(hour), operator, evtxtest.RemoteInteractive, evtxtest.Origin{Address: "203.0.113.47"})
	}
	var log []byte
	switch args[0] {
	case "visit":
		log = evtxtest.Bytes(visit("APP01", 10))
	case "two-visits": // too far apart to be one lead
		log = evtxtest.Bytes(visit("APP01", 3), visit("APP01", 20))
	case "cleared":
		log = evtxtest.Bytes(evtxtest.LogCleared("APP01", at(9), operator), visit("APP01", 10))
	case "planted":
		operator.Name = "\x1b[2J<b>[x](y)\u202e"
		log = evtxtest.Bytes(visit("=1+1", 10))
	case "damaged":
		log = evtxtest.Bytes(visit("APP01", 10), visit("APP01", 11), visit("APP01", 12))
		log = log[:bytes.LastIndex(log, []byte("**\x00\x00"))+40] // within the last record
	}
	ts.Check(os.Mkdir(ts.MkAbs(args[0]), 0o700))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]+"/Security.evtx"), log, 0o600))
}

var chainHashes = regexp.MustCompile(`"prev_hash":"\w+","entry_hash":"\w+"}\n$`)

// tamper DIR HOW replaces the folder "tampered" by a changed copy of a case.
func tamper(ts *testscript.TestScript, _ bool, args []string) {
	dir, file := ts.MkAbs("tampered"), "audit.jsonl"
	ts.Check(os.RemoveAll(dir))
	ts.Check(os.CopyFS(dir, os.DirFS(ts.MkAbs(args[0]))))
	if args[1] == "edit-report" {
		file = "report.md"
	}
	lines := strings.SplitAfter(ts.ReadFile(filepath.Join(dir, file)), "\n")
	lines = lines[:len(lines)-1]
	switch args[1] {
	case "edit-line", "rehash":
		lines[1] = strings.Replace(lines[1], `"iteration":0`, `"iteration":2`, 1)
	case "remove-line":
		lines[1] = ""
	case "cut-tail", "edit-report":
		lines = lines[:len(lines)-1]
	case "empty":
		lines = nil
	}
	for i, head := 0, strings.Repeat("0", 64); args[1] == "rehash" && i < len(lines); i++ {
		body := chainHashes.ReplaceAllString(lines[i], `"prev_hash":"`+head+`"`)
		head = fmt.Sprintf("%x", sha256.Sum256([]byte(body)))
		lines[i] = body + `,"entry_hash":"` + head + "\"}\n"
	}
	ts.Check(os.WriteFile(filepath.Join(dir, file), []byte(strings.Join(lines, "")), 0o600))
}
