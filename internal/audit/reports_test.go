package audit

import (
	"os"
	"strings"
	"testing"
)

func TestChangedReportsAreRecorded(t *testing.T) {
	for _, tt := range []struct {
		name, file string
		tamper     func(c testCase)
		want       string
	}{
		{"edited", "report.json", func(c testCase) { c.write("report.json", "x") }, "report.json does not match"},
		{"removed", "report.json", func(c testCase) { c.remove("report.json") }, "report.json is sealed but missing"},
		{"removed for good", "report.md", func(c testCase) { c.remove("report.json") }, "report.json is sealed but missing"},
		{"planted", "report.html", func(c testCase) { c.write("report.html", "x") }, "report.html is present but not sealed"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			c := newCase(t)
			tt.tamper(c)
			c.wantError(c.verify(), tt.want)
			l := c.open()
			c.must(call(l, "d"))
			c.wantError(c.verify(), tt.want)
			c.must(report(l, tt.file, "second"))
			c.wantTools("a", "b", "c", ToolReportsChanged, "d")
		})
	}
}

func TestReportEditedWhileOpenIsRecorded(t *testing.T) {
	c := newCase(t)
	l := c.open()
	c.write("report.json", "edited")
	c.must(report(l, "report.json", "second"))
	c.wantTools("a", "b", "c", ToolReportsChanged)
	if got := string(c.entries()[3].Inputs); !strings.Contains(got, digest([]byte("edited"))) {
		t.Errorf("inputs %s lack the hash that was found", got)
	}
}

func TestEarlierReportsStaySealed(t *testing.T) {
	c := newCase(t)
	c.must(report(c.open(), "progress.jsonl", "{}"))
	c.wantTools("a", "b", "c")
}

func TestReportNamesAreChecked(t *testing.T) {
	c := newCase(t)
	l := c.open()
	for _, name := range []string{"", "../x", "a/b", chainFile, "AUDIT.SEAL", resultsFolder, ".audit.seal.new", "\xff"} {
		c.wantError(report(l, name, "x"), "cannot be the name")
	}
	c.must(os.Mkdir(c.path("index"), privateFolder))
	c.wantError(report(l, "index", "x"), "is a folder")
	c.wantTools("a", "b", "c")
}
