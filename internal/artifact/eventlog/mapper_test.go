package eventlog_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"dart-agent/internal/format/evtx/evtxtest"
	"dart-agent/internal/record"
)

func TestForwardedEvents(t *testing.T) {
	events := []evtxtest.Event{
		evtxtest.Logon("WS1", noon, user, 3, evtxtest.Origin{}).With("IpAddress", nil),
		evtxtest.ServiceInstalled("WS2", noon, "svc", `C:\a.exe`),
	}
	events[0].Inline, events[1].Inline = true, true
	var got [][]string
	for _, r := range readEvents(t, events...) {
		got = append(got, []string{r.Host, r.Columns[record.Channel], string(r.Kind), r.Time.String()})
	}
	want := [][]string{
		{"WS1", "Security", string(record.Logon), "2024-03-01T12:00:00Z"},
		{"WS2", "System", string(record.ServiceInstall), "2024-03-01T12:00:00Z"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTimes(t *testing.T) {
	type times struct {
		Time, Written string
		Plausible     bool
	}
	for _, test := range []struct {
		created, written time.Time
		want             times
	}{
		{noon.Add(100), noon.Add(100), times{"2024-03-01T12:00:00.0000001Z", "", true}},
		{noon, noon.Add(time.Hour), times{"2024-03-01T12:00:00Z", "2024-03-01T13:00:00.0000000Z", true}},
		{time.Time{}, time.Time{}, times{"1601-01-01T00:00:00Z", "", false}},
	} {
		r := readEvents(t, evtxtest.Event{Time: test.created, Written: test.written})[0]
		if diff := cmp.Diff(test.want, times{r.Time.String(), r.Field("TimeWritten"), r.Time.Plausible()}); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestOnlyTrueCopiesShareAFingerprint(t *testing.T) {
	original := evtxtest.Logon("WS1", noon, user, 3, evtxtest.Origin{Address: "10.0.0.1"})
	original.RecordID = 7
	next, elsewhere := original, original
	next.RecordID, elsewhere.Computer = 8, "WS2"
	want := readEvents(t, original)[0].Fingerprint
	var got []bool
	for _, r := range readEvents(t, next, elsewhere, original.With("IpAddress", "10.0.0.2"), original) {
		got = append(got, r.Fingerprint == want)
	}
	if diff := cmp.Diff([]bool{false, false, false, true}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMeanings(t *testing.T) {
	type columns = map[record.Column]string
	german := evtxtest.Account{Domain: "NT-AUTORITÄT", Name: "Netzwerkdienst", SID: "S-1-5-20", LogonID: 0x3e4}
	for _, test := range []struct {
		name  string
		event evtxtest.Event
		kind  record.Kind
		want  columns
	}{
		{
			"RDP logon", evtxtest.Logon("WS1", noon, user, 10, evtxtest.Origin{Workstation: "WS1", Address: "::ffff:10.0.0.1"}), record.Logon,
			columns{record.User: "user1", record.LogonID: "0x1234", record.LogonType: "rdp", record.SrcAddress: "10.0.0.1", record.SrcHost: ""},
		},
		{
			"guess under NLA", evtxtest.FailedLogon("WS1", noon, user, 3, evtxtest.Origin{Workstation: "OUTSIDE"}), record.LogonFailure,
			columns{record.LogonType: "network", record.SrcAddress: "", record.SrcHost: "OUTSIDE"},
		},
		{"German service account", evtxtest.Logon("WS1", noon, german, 5, evtxtest.Origin{}), record.Logon, columns{record.Domain: "NT AUTHORITY"}},
		{
			"4688", evtxtest.ProcessCreated("WS1", noon, evtxtest.Process{PID: 255, Image: `C:\a.exe`, User: user, Parent: &evtxtest.Process{PID: 16, Image: `C:\p.exe`}}), record.ProcessStart,
			columns{record.Process: `C:\a.exe`, record.PID: "255", record.Parent: `C:\p.exe`, record.ParentPID: "16", record.User: "user1"},
		},
		{"log cleared", evtxtest.LogCleared("WS1", noon, user), record.LogCleared, columns{record.Name: "Security", record.User: "user1"}},
		{"a smart-card driver's 104", evtxtest.Event{Provider: "SCardSvr", Channel: "System", ID: 104}, record.Event, columns{record.EventID: "104"}},
	} {
		r, got := readEvents(t, test.event)[0], columns{}
		for column := range test.want {
			got[column] = r.Columns[column]
		}
		if diff := cmp.Diff(test.want, got); diff != "" || r.Kind != test.kind {
			t.Errorf("%s: kind %s, want %s; columns (-want +got):\n%s", test.name, r.Kind, test.kind, diff)
		}
	}
}
