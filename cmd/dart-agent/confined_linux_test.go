package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	llsyscall "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"dart-agent/internal/ledger"
)

func TestSandboxLevelIsRecordedAndShown(t *testing.T) {
	t.Parallel()
	want := "none: "
	if abi, err := llsyscall.LandlockGetABIVersion(); err == nil {
		want = fmt.Sprintf("Landlock ABI %d: ", min(abi, 11))
	}
	out := t.TempDir()
	succeed(t, "run", example, "--out", out)
	levels := standingOf(t, out).Sandbox
	if len(levels) != 1 || !strings.HasPrefix(levels[0], want) {
		t.Fatalf("the levels are %q, want one that starts with %q", levels, want)
	}
	contains(t, string(entriesOf(t, out, ledger.StartedEntry)[0].Inputs), levels[0])
	contains(t, fileText(t, out, "report.md"), levels[0])
	doctor := exitsWith(t, 0, program(t, []string{"ANTHROPIC_API_KEY=" + dummyKey}, "doctor"))
	contains(t, doctor, levels[0], "ANTHROPIC_API_KEY: set")
	lacks(t, doctor, dummyKey)
}

// duringATurn holds a live run's second request while look is given the run's server.
func duringATurn(t *testing.T, out string, look func(server int)) (status int, stderr string) {
	t.Helper()
	asked, looked := make(chan struct{}), make(chan struct{})
	api := newFakeAPI(t, readLeads, func(shown []result) reply {
		close(asked)
		<-looked
		return writeUp(shown)
	})
	var said strings.Builder
	run := api.live(t, example, out)
	run.Stderr = &said
	must(t, run.Start())
	ended := make(chan error, 1)
	go func() { ended <- run.Wait() }()
	func() {
		defer close(looked)
		select {
		case <-asked:
		case err := <-ended:
			t.Fatalf("the run ended before its second turn: %v\n%s", err, &said)
		}
		look(onlyChild(t, run.Process.Pid))
	}()
	t.Log("the run ended with:", <-ended) // the caller checks the status
	return run.ProcessState.ExitCode(), said.String()
}

func onlyChild(t *testing.T, parent int) int {
	t.Helper()
	lists, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", parent))
	if must(t, err); lists == nil {
		t.Skip("this kernel does not list a process's children")
	}
	children := ""
	for _, list := range lists {
		children += fileText(t, list)
	}
	child, err := strconv.Atoi(strings.TrimSpace(children))
	must(t, err)
	return child
}

func hasNoKey(t *testing.T, server int) {
	t.Helper()
	contains(t, fileText(t, "/proc", strconv.Itoa(server), "cmdline"), "\x00mcp\x00")
	// A failure does not print the environment, which is the user's.
	environment := fileText(t, "/proc", strconv.Itoa(server), "environ")
	equal(t, true, strings.Contains(environment, "PATH="))
	equal(t, false, strings.Contains(environment, dummyKey))
}

func TestServerOfARunHasNoKey(t *testing.T) {
	t.Parallel()
	status, _ := duringATurn(t, t.TempDir(), func(server int) { hasNoKey(t, server) })
	equal(t, 0, status)
}

func TestServerOfAnotherClientShedsTheKey(t *testing.T) {
	t.Parallel()
	server := program(t, []string{"ANTHROPIC_API_KEY=" + dummyKey}, "mcp", example, "--out", t.TempDir())
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	must(t, err)
	hasNoKey(t, server.Process.Pid)
	must(t, client.Close())
}

func TestLiveRunOutlivesItsServer(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	status, stderr := duringATurn(t, out, func(server int) { must(t, syscall.Kill(server, syscall.SIGKILL)) })
	equal(t, 3, status)
	contains(t, stderr, "the server stopped answering")
	contains(t, standingOf(t, out).Summary, "stopped early")
	exitsWith(t, 0, newFakeAPI(t, readLeads, writeUp).live(t, example, out))
	succeed(t, "audit", "verify", out)
}

func TestEvidenceKeepsItsContentAndTimes(t *testing.T) {
	t.Parallel()
	dir, out := copyOfExample(t), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "notes.txt"), []byte("not a log"), 0o600))
	var paths []string
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}))
	hashes := func() map[string]string {
		all := map[string]string{}
		for _, path := range paths {
			if content, err := os.ReadFile(path); err == nil { // or it is a folder
				all[path] = digest(content)
			}
		}
		return all
	}
	times := func() map[string][3]syscall.Timespec {
		all := map[string][3]syscall.Timespec{}
		for _, path := range paths {
			var s syscall.Stat_t
			must(t, syscall.Stat(path, &s))
			all[path] = [3]syscall.Timespec{s.Atim, s.Mtim, s.Ctim}
		}
		return all
	}
	hashesBefore := hashes()
	// Under relatime, only an old access time is renewed by a read.
	for _, path := range paths {
		must(t, os.Chtimes(path, time.Unix(1e9, 0), time.Unix(11e8, 0)))
	}
	timesBefore := times()
	succeed(t, "run", dir, "--out", out)
	succeed(t, "audit", "replay", out)
	equal(t, timesBefore, times())
	equal(t, hashesBefore, hashes())
	if encode(timesBefore) == encode(times()) {
		t.Skip("contents and modification times held, but this file system keeps no access times")
	}
}
