package audit

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestCrashIsRecorded(t *testing.T) {
	for _, tt := range []struct {
		name  string
		crash func(c testCase)
		tools []string // between the sealed entries and the recovery
		want  Recovery
	}{
		{"before the seal", func(c testCase) {
			c.loseSeal(func() { c.must(call(c.open(), "d")) })
		}, []string{"d"}, Recovery{Unsealed: []string{"A-000004"}}},
		{"and again while recovering", func(c testCase) {
			c.loseSeal(func() { c.must(call(c.open(), "d")) })
			c.loseSeal(func() { c.open() })
		}, []string{"d", ToolRecovered}, Recovery{Unsealed: []string{"A-000004", "A-000005"}}},
		{"within a line", func(c testCase) {
			c.write(chainFile, c.read(chainFile)+strings.Repeat("{", 999))
		}, nil, Recovery{TornLineHex: strings.Repeat("7b", 999)}},
		{"before a report's rename", func(c testCase) {
			c.must(report(c.open(), "report.json", "second"))
			c.write(stagedPath("report.json"), "second")
			c.write("report.json", "first")
		}, nil, Recovery{Reports: []string{"report.json"}}},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c := newCase(t)
			tt.crash(c)
			c.wantError(c.verify(), "a crash can cause this, and opening the case again records it")
			c.open()
			c.open()
			c.wantTools(append(append([]string{"a", "b", "c"}, tt.tools...), ToolRecovered)...)
			var got Recovery
			c.must(json.Unmarshal(c.entries()[3+len(tt.tools)].Inputs, &got))
			if diff := cmp.Diff(tt.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestCrashOfAnotherProcessIsRecorded(t *testing.T) {
	c := newCase(t)
	survivor := c.open()
	c.loseSeal(func() { c.must(call(c.open(), "d")) })
	c.must(call(survivor, "e"))
	c.wantTools("a", "b", "c", "d", ToolRecovered, "e")
}

func TestStagedFilesDoNoHarm(t *testing.T) {
	c := newCase(t)
	c.write(stagedPath("report.json"), "sec")
	c.write(stagedPath(sealFile), "{")
	c.must(call(c.open(), "d"))
	c.wantTools("a", "b", "c", "d")
}

func TestCrashWhileCreating(t *testing.T) {
	c := testCase{t, t.TempDir()}
	c.must(writeSeal(c.dir, emptySeal(), ownKey))
	c.must(call(c.open(), "a"))
	c.wantTools("a")
}
