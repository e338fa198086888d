package audit

import (
	"bytes"
	"crypto/ed25519"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	ownKey   = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{1}, ed25519.SeedSize))
	otherKey = ed25519.NewKeyFromSeed(bytes.Repeat([]byte{2}, ed25519.SeedSize))
)

// testCase is a case folder, with ways to use it and to damage it.
type testCase struct {
	testing.TB
	dir string
}

// newCase returns a case with the entries a, b and c, and a sealed report.json.
func newCase(t testing.TB) testCase {
	c := testCase{t, filepath.Join(t.TempDir(), "case")}
	l := c.open()
	c.must(call(l, "a"))
	c.must(call(l, "b"))
	c.must(report(l, "report.json", "first"))
	c.must(call(l, "c"))
	return c
}

func call(l *Log, tool string) error {
	return l.Update(func(tx *Tx) error {
		_, err := tx.Append(Entry{ToolName: tool, Inputs: []byte(`{"n":1}`), Outcome: "ok"}, resultOf(tool))
		return err
	})
}

func resultOf(tool string) []byte { return fmt.Appendf(nil, `{"from":%q}`, tool) }

func report(l *Log, name, content string) error {
	return l.Update(func(tx *Tx) error { return tx.WriteReports(map[string][]byte{name: []byte(content)}) })
}

func (c testCase) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c testCase) wantError(err error, text string) {
	c.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		c.Errorf("got error %v, want one with %q", err, text)
	}
}

// wantTools checks that the case verifies and holds these entries.
func (c testCase) wantTools(want ...string) {
	c.Helper()
	c.must(c.verify())
	var got []string
	for _, e := range c.entries() {
		got = append(got, e.ToolName)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		c.Error(diff)
	}
}

func (c testCase) open() *Log {
	c.Helper()
	l, err := Open(c.dir, ownKey)
	c.must(err)
	c.Cleanup(func() { c.must(l.Close()) })
	return l
}

func (c testCase) verify() error {
	_, err := Verify(c.dir, publicKey(ownKey))
	return err
}

func (c testCase) entries() []Entry {
	c.Helper()
	entries, err := Read(c.dir)
	c.must(err)
	return entries
}

func (c testCase) path(name string) string { return filepath.Join(c.dir, name) }

func (c testCase) read(name string) string {
	c.Helper()
	data, err := os.ReadFile(c.path(name))
	c.must(err)
	return string(data)
}

func (c testCase) write(name, content string) {
	c.Helper()
	c.must(os.WriteFile(c.path(name), []byte(content), privateFile))
}

func (c testCase) remove(name string) { c.must(os.RemoveAll(c.path(name))) }

func (c testCase) edit(name, from, to string) {
	c.write(name, strings.Replace(c.read(name), from, to, 1))
}

func (c testCase) keepLines(indexes ...int) {
	lines := strings.SplitAfter(c.read(chainFile), "\n")
	var kept string
	for _, i := range indexes {
		kept += lines[i]
	}
	c.write(chainFile, kept)
}

// rehash writes entries as a chain that links up, which takes no key.
func (c testCase) rehash(entries []Entry) chain {
	var forged chain
	var text []byte
	for _, e := range entries {
		e.AuditID, e.PrevHash = forged.nextID(), forged.head()
		line, err := encodeEntry(e)
		c.must(err)
		c.must(forged.add(line))
		text = append(text, line...)
	}
	c.write(chainFile, string(text))
	return forged
}

// loseSeal runs fn and puts the earlier seal back, like a crash before the rename.
func (c testCase) loseSeal(fn func()) {
	before := c.read(sealFile)
	fn()
	c.write(sealFile, before)
}
