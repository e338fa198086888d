package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"dart-agent/internal/format/evtx/evtxtest"
)

var noon = time.Date(2020, 9, 21, 12, 0, 0, 0, time.UTC)

func TestEachShippersLinesBecomeEvents(t *testing.T) {
	const sysmon = "Microsoft-Windows-Sysmon/Operational"
	tests := map[string]struct {
		line string
		want evtxtest.Event
	}{
		"exporter": {
			`{"Channel":"security","Hostname":"h","EventID":4624,"TimeCreated":"2020-09-21 12:00:00.000","Message":"m",
			"LogonType":"3","IpPort":"445","TargetLogonId":"0x3e7","HandleId":"0x0001","TargetUserSid":"S-1-5-18"}`,
			evtxtest.Event{Provider: providers["Security"], Channel: "Security", Computer: "h", ID: 4624, Time: noon, Data: evtxtest.Data(
				"HandleId", "0x0001", "IpPort", "445", "LogonType", uint32(3),
				"TargetLogonId", evtxtest.Hex64(0x3e7), "TargetUserSid", evtxtest.SID("S-1-5-18"))},
		},
		"NXLog": {
			`{"Channel":"` + sysmon + `","SourceName":"Microsoft-Windows-Sysmon","Hostname":"h","EventID":13,"port":1,
			"@timestamp":"2020-09-21T12:00:00Z","SourceModuleType":"im_msvistalog","Keywords":-9223372036854775808,
			"UserID":"S-1-5-18","AccountName":"SYSTEM","EventType":"INFO","Message":"Set:\r\nEventType: SetValue\r\nProcessId: 4\r\n"}`,
			evtxtest.Event{Provider: sysmonProvider, Channel: sysmon, Computer: "h", ID: 13, Time: noon, Keywords: 1 << 63, UserSID: "S-1-5-18",
				Data: evtxtest.Data("EventType", "SetValue", "ProcessId", uint32(4))},
		},
		"Winlogbeat": {
			`{"log_name":"c","source_name":"p","computer_name":"h","event_id":5857,"@timestamp":"2020-09-21T12:00:00Z",
			"user_data":{"xml_name":"Started","Code":"0x0"}}`,
			evtxtest.Event{Provider: "p", Channel: "c", Computer: "h", ID: 5857, Time: noon, UserData: "Started", Data: evtxtest.Data("Code", "0x0")},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			decoder := json.NewDecoder(strings.NewReader(test.line))
			decoder.UseNumber()
			var line object
			if err := decoder.Decode(&line); err != nil {
				t.Fatal(err)
			}
			got, err := line.event()
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestDisguiseChangesHostTimeAndNumber(t *testing.T) {
	logons := func(host string, at time.Time, firstNumber uint64) []byte {
		events := make([]evtxtest.Event, 300) // Several chunks.
		for i := range events {
			events[i] = evtxtest.Logon(host, at, evtxtest.LocalSystem, evtxtest.Service, evtxtest.Origin{})
			events[i].RecordID = firstNumber + uint64(i)
		}
		return evtxtest.Bytes(events...)
	}
	got := logons("Zeta-1.corp", noon, 1)
	if !mostlySecurity(got) {
		t.Error("a log of logons is not taken for a Security log")
	}
	if err := disguise(got, 2); err != nil {
		t.Fatal(err)
	}
	// The two differ in their templates' GUIDs, so compare part by part.
	want := logons("Bgvc-1.corp", noon.AddDate(0, 0, 14), 2*numberShift+1)
	gotRecord, wantRecord := lastRecord(got), lastRecord(want)
	if !bytes.Equal(gotRecord[:24], wantRecord[:24]) || !bytes.Equal(gotRecord[34:], wantRecord[34:]) {
		t.Errorf("last record:\n got %x\nwant %x", gotRecord, wantRecord)
	}
	if name := wide("Bgvc-1.corp"); bytes.Count(got, name) != bytes.Count(want, name) {
		t.Error("the computer was not renamed in every chunk")
	}
}

func lastRecord(log []byte) (last []byte) {
	for _, record := range records(log[len(log)-chunkSize:]) {
		last = record
	}
	return last
}
