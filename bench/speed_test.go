package main

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

func TestMeasure(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs a shell")
	}
	// The script prints a line for each run that its folder has seen.
	const script = "echo >> runs; cat runs > stdout"
	tests := map[string]struct {
		job    job
		script string
		want   int // -1 for a failure
	}{
		"each run starts cold":       {job{}, script, 1},
		"again keeps the folder":     {job{again: true}, script, 4},
		"discarded output is known":  {job{discard: true}, "echo; echo", 2},
		"incomplete is not failure":  {job{incomplete: 3}, "echo; exit 3", 1},
		"a failure gives no figures": {job{incomplete: 3}, "exit 1", -1},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			test.job.commands, test.job.count = oneCommand([]string{"sh", "-c", test.script}), countLines
			r, err := test.job.measure(t.TempDir(), filepath.Join(t.TempDir(), "work"), 3)
			got := r.work.total
			if err != nil {
				got = -1
			}
			if got != test.want {
				t.Errorf("got %d (%v), want %d", got, err, test.want)
			}
		})
	}
}

func TestMedian(t *testing.T) {
	if odd, even := median([]time.Duration{9, 1, 2}), median([]time.Duration{9, 1, 2, 4}); odd != 2 || even != 3 {
		t.Errorf("got %d and %d, want 2 and 3", odd, even)
	}
}

func TestDifferences(t *testing.T) {
	ours := tally{byRule: map[string]int{"same": 1, "more": 3, "ours": 1}}
	theirs := tally{byRule: map[string]int{"same": 1, "more": 2, "theirs": 4}}
	const want = "rule\tdart-agent\tpeer\nmore\t3\t2\nours\t1\t0\ntheirs\t0\t4\n"
	if got := differences(ours, theirs, "peer"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
