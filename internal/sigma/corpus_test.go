package sigma_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v4"

	"dart-agent/internal/record"
	"dart-agent/internal/sigma"
)

func TestSigmaHQ(t *testing.T) {
	folder := corpus(t, "sigma", "rules")
	set, err := sigma.Load(sigma.Folder{Name: folder, FS: os.DirFS(folder)})
	if err != nil {
		t.Fatal(err)
	}
	t.Run("compiles", func(t *testing.T) {
		if all := len(set.Rules) + len(set.Problems); len(set.Rules)*1000 < all*995 {
			t.Errorf("%d of %d rules compile, want 99.5%%: %v", len(set.Rules), all, set.Problems)
		}
	})
	t.Run("regression cases", func(t *testing.T) { checkRegressionCases(t, set) })
	t.Run("agrees with the reference", func(t *testing.T) { checkAgainstReference(t, set) })
}

// understated are the cases that say 1, though evtxexport shows more events that fit the rule.
var understated = map[string]string{
	"8fbf3271-1ef6-4e94-8210-03c2317947f6": "3",
	"c7dcacd0-cc59-4004-b0a4-1d6cdebe6f3e": "2",
}

func checkRegressionCases(t *testing.T, set *sigma.Set) {
	rows := strings.Split(strings.TrimSpace(string(readFile(t, corpus(t, "sigma", "regression.tsv")))), "\n")[1:]
	if len(rows) != 132 {
		t.Errorf("%d cases, want 132", len(rows))
	}
	matcher := set.NewMatcher()
	for _, row := range rows {
		cells := strings.Split(row, "\t")
		got := 0
		for _, r := range readLog(t, bytes.NewReader(readFile(t, corpus(t, "sigma", cells[0])))) {
			if slices.ContainsFunc(matcher.Match(r), func(m sigma.Match) bool { return m.Rule.ID == cells[1] }) {
				got++
			}
		}
		want := cells[2]
		if all, listed := understated[cells[1]]; listed {
			want = all
		}
		if want != strconv.Itoa(got) && (want != ">=1" || got == 0) {
			t.Errorf("%s: %d matches, want %s", cells[0], got, want)
		}
	}
}

const (
	sysmon     = "Microsoft-Windows-Sysmon/Operational"
	powerShell = "Microsoft-Windows-PowerShell/Operational"
)

// taxonomy is the busiest log sources of the specification's appendix: a channel, then any event ids.
var taxonomy = map[string][]string{
	"process_creation": {sysmon, "1"}, "network_connection": {sysmon, "3"}, "driver_load": {sysmon, "6"},
	"image_load": {sysmon, "7"}, "create_remote_thread": {sysmon, "8"}, "process_access": {sysmon, "10"},
	"file_event": {sysmon, "11"}, "registry_event": {sysmon, "12", "13", "14"}, "registry_set": {sysmon, "13"},
	"pipe_created": {sysmon, "17", "18"}, "dns_query": {sysmon, "22"}, "file_delete": {sysmon, "23"},
	"ps_module": {powerShell, "4103"}, "ps_script": {powerShell, "4104"}, "ps_classic_start": {"Windows PowerShell", "400"},
	"security": {"Security"}, "system": {"System"}, "application": {"Application"},
	"windefend":   {"Microsoft-Windows-Windows Defender/Operational"},
	"bits-client": {"Microsoft-Windows-Bits-Client/Operational"},
}

// asProcessCreation is Security 4688 under Sysmon's names.
func asProcessCreation(r *record.Record) *view {
	v := viewOf(r)
	v.partial = true
	for sysmonName, own := range map[string]string{"image": "newprocessname", "parentimage": "parentprocessname"} {
		if value, present := v.fields[own]; present {
			v.fields[sysmonName] = value
		}
	}
	if v.fields["commandline"] == "" {
		delete(v.fields, "commandline")
	}
	c := r.Columns
	v.fields["processid"], v.fields["parentprocessid"], v.fields["logonid"] = c[record.PID], c[record.ParentPID], c[record.LogonID]
	v.fields["user"] = c[record.Domain] + `\` + c[record.User]
	if c[record.LogonID] == "0x3e7" {
		v.fields["user"] = `NT AUTHORITY\SYSTEM`
	}
	v.fields["integritylevel"] = map[string]string{
		"S-1-16-4096": "Low", "S-1-16-8192": "Medium", "S-1-16-12288": "High", "S-1-16-16384": "System",
	}[v.fields["mandatorylabel"]]
	return v
}

func checkAgainstReference(t *testing.T, set *sigma.Set) {
	bySource, known := map[string][]*referenceRule{}, map[string]bool{}
	for _, rule := range set.Rules {
		reference := new(referenceRule)
		if err := yaml.Unmarshal(readFile(t, rule.File), reference); err != nil {
			t.Fatal(err)
		}
		if source := reference.Logsource.Category + reference.Logsource.Service; reference.Logsource.Product == "windows" && taxonomy[source] != nil {
			bySource[source], known[rule.ID] = append(bySource[source], reference), true
		}
	}
	matcher, fired, sample := set.NewMatcher(), map[string]bool{}, sampleEvents(t, set)
	for _, r := range sample {
		var want, got []string
		for source, references := range bySource {
			v, where := viewOf(r), taxonomy[source]
			if source == "process_creation" && r.Field("Channel") == "Security" && r.Field("EventID") == "4688" {
				v = asProcessCreation(r)
			} else if r.Field("Channel") != where[0] || len(where) > 1 && !slices.Contains(where[1:], r.Field("EventID")) {
				continue
			}
			for _, reference := range references {
				if reference.matches(v) {
					want, fired[reference.ID] = append(want, reference.ID), true
				}
			}
		}
		for _, match := range matcher.Match(r) {
			if known[match.Rule.ID] {
				got = append(got, match.Rule.ID)
			}
		}
		slices.Sort(want)
		slices.Sort(got)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%.2000s\n(-reference +engine)\n%s", r.AppendJSON(nil), diff)
		}
	}
	t.Logf("%d rules, %d events, %d rules fired", len(known), len(sample), len(fired))
	if len(fired) < 132 {
		t.Errorf("only %d rules fired, which proves little", len(fired))
	}
}

// sampleEvents takes from each log a few events of every type, and the first hit of every rule.
func sampleEvents(t *testing.T, set *sigma.Set) (sample []*record.Record) {
	const longest = 4000 // the reference needs seconds for one long script
	matcher, hit := set.NewMatcher(), map[*sigma.Rule]bool{}
	for _, folder := range []string{"sigma/regression", "cases", "formats/evtx"} {
		err := filepath.WalkDir(corpus(t, folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || filepath.Ext(path) != ".evtx" {
				return err
			}
			seen := map[string]int{}
			for _, r := range readLog(t, bytes.NewReader(readFile(t, path))) {
				if len(r.AppendJSON(nil)) > longest {
					continue
				}
				seen[r.Field("EventID")]++
				wanted := slices.Contains([]int{1, 10, 100, 1000}, seen[r.Field("EventID")])
				for _, match := range matcher.Match(r) {
					wanted, hit[match.Rule] = wanted || !hit[match.Rule], true
				}
				if wanted {
					sample = append(sample, r)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return sample
}
