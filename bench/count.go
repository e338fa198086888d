package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// tally is the work that a run did, to check that two programs did the same.
type tally struct {
	total int
	unit  string
	// byRule is keyed by title, because converting a rule may change its id.
	byRule map[string]int
}

func (t tally) String() string { return fmt.Sprintf("%d %s", t.total, t.unit) }

func newHits() tally { return tally{unit: "hits", byRule: map[string]int{}} }

func (t *tally) hit(title string, n int) {
	t.total += n
	t.byRule[title] += n
}

func read(path string, with func(io.Reader) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(with(f), f.Close())
}

type lineCounter int

func (c *lineCounter) Write(p []byte) (int, error) {
	*c += lineCounter(bytes.Count(p, []byte("\n")))
	return len(p), nil
}

func countLines(dir string) (tally, error) {
	var lines lineCounter
	err := read(filepath.Join(dir, stdoutFile), func(r io.Reader) error {
		_, err := io.Copy(&lines, r)
		return err
	})
	return tally{total: int(lines), unit: "records"}, err
}

// countJSONLines counts a file with one hit on each line.
func countJSONLines(name, titleKey string) func(string) (tally, error) {
	return func(dir string) (tally, error) {
		hits := newHits()
		err := read(filepath.Join(dir, name), func(r io.Reader) error {
			for decoder := json.NewDecoder(r); decoder.More(); {
				var line object
				if err := decoder.Decode(&line); err != nil {
					return err
				}
				hits.hit(line.text(titleKey), 1)
			}
			return nil
		})
		if errors.Is(err, fs.ErrNotExist) { // No hits may mean no file.
			err = nil
		}
		return hits, err
	}
}

// countZircolite counts an array with an item for each rule and file.
func countZircolite(dir string) (tally, error) {
	hits := newHits()
	err := read(filepath.Join(dir, hitsFile), func(r io.Reader) error {
		decoder := json.NewDecoder(r)
		if _, err := decoder.Token(); err != nil {
			return err
		}
		for decoder.More() {
			var rule struct {
				Title string
				Count int
			}
			if err := decoder.Decode(&rule); err != nil {
				return err
			}
			hits.hit(rule.Title, rule.Count)
		}
		return nil
	})
	return hits, err
}

func countCase(dir string) (tally, error) {
	var report struct {
		Coverage struct{ Sources []struct{ Records int } }
	}
	err := read(filepath.Join(dir, caseFolder, "report.json"), func(r io.Reader) error {
		return json.NewDecoder(r).Decode(&report)
	})
	records := tally{unit: "records"}
	for _, source := range report.Coverage.Sources {
		records.total += source.Records
	}
	return records, err
}

// differences lists the rules whose hits differ, as tab-separated values.
func differences(ours, theirs tally, peer string) string {
	titles := maps.Clone(ours.byRule)
	maps.Copy(titles, theirs.byRule)
	lines := []string{"rule\tdart-agent\t" + peer}
	for _, title := range slices.Sorted(maps.Keys(titles)) {
		if a, b := ours.byRule[title], theirs.byRule[title]; a != b {
			lines = append(lines, fmt.Sprintf("%s\t%d\t%d", title, a, b))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
