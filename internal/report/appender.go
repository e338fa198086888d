package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"dart-agent/internal/agent"
	"dart-agent/internal/audit"
	"dart-agent/internal/record"
)

// Appender adds to the files that grow as a run goes, and seals them each time.
type Appender struct {
	Log *audit.Log
	Dir string

	// How much of the journal is written.
	calls, texts int
}

// Progress adds a line to progress.jsonl.
func (a *Appender) Progress(state agent.State) error {
	return a.add(map[string][]byte{"progress.jsonl": jsonLines(state)})
}

// Journal adds what is new of the model's calls and words.
func (a *Appender) Journal(j *agent.Journal) error {
	var transcript bytes.Buffer
	for _, text := range j.Texts[a.texts:] {
		kind := "text"
		if text.Thinking {
			kind = "thinking"
		}
		fmt.Fprintf(&transcript, "--- iteration %d, %s ---\n%s\n\n", text.Iteration, kind, record.VisibleLines(strings.TrimSpace(text.Text)))
	}
	added := map[string][]byte{"live_tool_calls.jsonl": jsonLines(j.Calls[a.calls:]...), "live_transcript.txt": transcript.Bytes()}
	a.calls, a.texts = len(j.Calls), len(j.Texts)
	return a.add(added)
}

func jsonLines[T any](values ...T) (lines []byte) {
	for _, value := range values {
		line, _ := json.Marshal(value) // plain data, and inputs that the SDK has found to be JSON
		lines = append(append(lines, record.Visible(string(line))...), '\n')
	}
	return lines
}

func (a *Appender) add(files map[string][]byte) error {
	return a.Log.Update(func(tx *audit.Tx) error {
		for name, added := range files {
			// Through the root, since a case from someone else could hold a link under this name.
			before, err := readIn(a.Dir, name)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			files[name] = append(before, added...)
		}
		return tx.WriteReports(files)
	})
}

func readIn(dir, name string) ([]byte, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.ReadFile(name)
}
