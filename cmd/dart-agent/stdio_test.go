package main

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"dart-agent/internal/audit"
)

type object = map[string]any

// session is a client of the real program, over its stdio.
type session struct {
	*mcp.ClientSession
	ctx      context.Context
	progress chan *mcp.ProgressNotificationParams
}

// connect uses the newest revision of the protocol if none is named.
func connect(t *testing.T, evidence, out, revision string) session {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	s := session{ctx: ctx, progress: make(chan *mcp.ProgressNotificationParams, 100)}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { s.progress <- r.Params },
	})
	server := exec.Command("dart-agent", "mcp", evidence, "--out", out)
	server.Stderr = os.Stderr
	var err error
	s.ClientSession, err = client.Connect(ctx, &mcp.CommandTransport{Command: server}, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

type result struct {
	AuditID string `json:"audit_id"`
	Summary struct{ Text string }
	Items   []object
	// refusal is the text of an error, whether of the tool or of the protocol.
	refusal string
}

func (s session) call(t *testing.T, name string, arguments object) (r result) {
	t.Helper()
	reply, err := s.CallTool(s.ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		return result{refusal: err.Error()}
	}
	text := reply.Content[0].(*mcp.TextContent).Text
	if reply.IsError {
		return result{refusal: text}
	}
	var asText any
	must(t, json.Unmarshal([]byte(text), &asText))
	equal(t, asText, reply.StructuredContent)
	must(t, json.Unmarshal([]byte(text), &r))
	return r
}

func (r result) refused(t *testing.T, want string) {
	t.Helper()
	if !strings.Contains(r.refusal, want) {
		t.Errorf("the refusal is %q, want %q", r.refusal, want)
	}
}

// holdIndex keeps any server from indexing the case until the lock is closed.
func holdIndex(t *testing.T, out string) *flock.Flock {
	t.Helper()
	must(t, os.MkdirAll(filepath.Join(out, "index"), 0o700))
	lock := flock.New(filepath.Join(out, "index", "lock"))
	must(t, lock.Lock())
	t.Cleanup(func() { must(t, lock.Close()) })
	return lock
}

func TestStdioHandshakeDoesNotWaitForTheIndex(t *testing.T) {
	t.Parallel()
	for asked, want := range map[string]string{"": "2026-07-28", "2025-11-25": "2025-11-25"} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			out := t.TempDir()
			lock := holdIndex(t, out)
			s := connect(t, example, out, asked)
			equal(t, want, s.InitializeResult().ProtocolVersion)
			equal(t, "dart-mcp", s.InitializeResult().ServerInfo.Name)
			_, err := s.ListTools(s.ctx, nil)
			must(t, err)

			must(t, lock.Close())
			equal(t, "6 sources with 279 records from 2 hosts.", s.call(t, "list_evidence", nil).Summary.Text)
		})
	}
}

func TestStdioCallWaitsWithProgress(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	lock := holdIndex(t, out)
	s := connect(t, example, out, "")
	key, err := audit.LoadKey()
	must(t, err)
	log, err := audit.Open(out, key)
	must(t, err)
	defer func() { must(t, log.Close()) }()

	answered := make(chan error, 1)
	// While the chain is held, the server can read the evidence but not finish its index.
	must(t, log.Update(func(*audit.Tx) error {
		go func() {
			params := &mcp.CallToolParams{Name: "get_case"}
			params.SetProgressToken("waiting")
			reply, err := s.CallTool(s.ctx, params)
			if err == nil && reply.IsError {
				t.Errorf("refused: %v", reply.Content[0])
			}
			answered <- err
		}()
		must(t, lock.Close())
		select {
		case p := <-s.progress:
			if p.ProgressToken != "waiting" || p.Progress <= 0 || p.Progress > p.Total {
				t.Errorf("progress is %+v", p)
			}
		case <-s.ctx.Done():
			t.Error("no progress was sent")
		}
		return nil
	}))
	must(t, <-answered)
}

func TestStdioRefusalsAreAudited(t *testing.T) {
	t.Parallel()
	evidence, elsewhere, out := t.TempDir(), t.TempDir(), t.TempDir()
	must(t, os.CopyFS(evidence, os.DirFS(example+"/APP01")))
	must(t, os.CopyFS(elsewhere, os.DirFS(example+"/FILES01")))
	must(t, os.Symlink(elsewhere, filepath.Join(evidence, "link")))
	s := connect(t, evidence, out, "")

	s.call(t, "execute_shell", object{"command": "true"}).refused(t, "ToolNotFound: ")
	want := []string{`execute_shell {"command":"true"} ToolNotFound`}
	for _, path := range []string{"../Security.evtx", `..\Security.evtx`, filepath.Join(elsewhere, "Security.evtx"), "Security.evtx\x00", "link/Security.evtx"} {
		s.call(t, "analyze_event_logs", object{"path": path}).refused(t, "PathRefused: ")
		arguments, err := json.Marshal(object{"path": path})
		must(t, err)
		want = append(want, "analyze_event_logs "+string(arguments)+" PathRefused")
	}
	s.call(t, "search_records", object{"host": "FILES01"}).refused(t, "InvalidArguments: no one host")
	want = append(want, `search_records {"host":"FILES01"} InvalidArguments`)

	chain, err := audit.Read(out)
	must(t, err)
	var got []string
	for _, e := range chain {
		if e.Outcome != "ok" {
			got = append(got, e.ToolName+" "+string(e.Inputs)+" "+e.Outcome)
		}
	}
	equal(t, want, got)
	succeed(t, "audit", "verify", out)
}

func TestStdioFindingsAreGated(t *testing.T) {
	t.Parallel()
	s := connect(t, example, t.TempDir(), "")
	service := s.call(t, "search_records", object{"kinds": []string{"service.install"}, "text": "UpdateHealth"})
	finding := func(id any, narrative string) result {
		return s.call(t, "record_finding", object{
			"title": "A service", "narrative": narrative, "severity": "low", "citations": []object{{"audit_id": service.AuditID, "id": id}},
		})
	}
	shown := func() bool {
		return slices.ContainsFunc(s.call(t, "get_case", nil).Items, func(item object) bool { return item["finding"] != nil })
	}
	id := service.Items[0]["id"]
	finding("r-0123456789ab-1200", "It was installed.").refused(t, "FindingRefused: "+service.AuditID+" did not return")
	finding(id, "It called 198.51.100.1.").refused(t, `FindingRefused: "198.51.100.1" is in the text`)
	equal(t, "", finding(id, "`UpdateHealth` was installed.").refusal)
	equal(t, true, shown())

	claim := object{"kind": "quiet", "host": "FILES01", "start": "2025-03-11T12:00:00Z", "end": "2025-03-11T13:00:00Z"}
	s.call(t, "record_hypothesis", object{"claim": claim, "statement": "Nothing happened at noon."})
	finding(id, "It runs updhealth.exe.").refused(t, "FindingRefused: contradiction C-001 is open")
	equal(t, false, shown())

	s.call(t, "record_hypothesis", object{"id": "H-001", "withdraw": true, "claim": claim, "statement": "The log was cleared."})
	equal(t, true, shown())
}
