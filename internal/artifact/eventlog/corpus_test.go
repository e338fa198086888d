package eventlog_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"dart-agent/internal/record"
)

func corpus(t *testing.T) fs.FS {
	t.Helper()
	root := os.Getenv("DART_CORPUS")
	if root == "" {
		t.Skip("DART_CORPUS is not set")
	}
	return os.DirFS(root)
}

func readFile(t *testing.T, files fs.FS, name string) []byte {
	t.Helper()
	data, err := fs.ReadFile(files, name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

var (
	paddedHex  = regexp.MustCompile(`^0x0*([0-9a-f]+)$`)
	nineDigits = regexp.MustCompile(`(\.\d{7})00Z$`)
)

// asWindows turns libevtx's spelling of a value into that of Windows.
func asWindows(value any) string {
	return nineDigits.ReplaceAllString(paddedHex.ReplaceAllString(fmt.Sprint(value), "0x$1"), "${1}Z")
}

// TestExpectedFacts compares with what libevtx and Plaso read from real logs.
func TestExpectedFacts(t *testing.T) {
	files, checked := corpus(t), 0
	var records []*record.Record
	var faults []string
	current := ""
	for line := range strings.Lines(string(readFile(t, files, "formats/EXPECTED.tsv"))) {
		cells := strings.Split(line, "\t")
		if !strings.HasPrefix(cells[0], "evtx/") {
			continue
		}
		if cells[0] != current {
			current = cells[0]
			records, faults = read(bytes.NewReader(readFile(t, files, "formats/"+current)))
			torn := strings.Contains(current, "2-vss_0")
			if torn != (faults != nil) {
				t.Errorf("%s: faults %q", current, faults)
			}
		}
		want, got := compareFact(t, cells[1], cells[2], records)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s, %s (-want +got):\n%s", current, cells[1], diff)
		}
		checked++
	}
	if checked == 0 {
		t.Error("the corpus lists no facts about event logs")
	}
}

func compareFact(t *testing.T, fact, value string, records []*record.Record) (want, got any) {
	var object map[string]any
	decoder := json.NewDecoder(strings.NewReader(value))
	decoder.UseNumber()
	if value[0] == '{' && decoder.Decode(&object) != nil {
		t.Fatalf("%s is not JSON", value)
	}
	wanted, found := map[string]string{}, map[string]string{}
	compareFields := func(r *record.Record, names map[string]string) {
		for key, name := range names {
			wanted[name], found[name] = asWindows(object[key]), r.Field(name)
		}
		// Where a provider has both names, the list gives the classic one.
		if classic := r.Field("Provider_EventSourceName"); classic != "" {
			found["Provider_Name"] = classic
		}
		data, _ := object["data"].(map[string]any)
		for name, value := range data {
			wanted[name], found[name] = asWindows(value), r.Field(name)
		}
	}
	libevtx := map[string]string{"EventRecordID": "EventRecordID", "TimeCreated": "TimeCreated_SystemTime", "EventID": "EventID", "Provider": "Provider_Name", "Computer": "Computer"}
	switch {
	case strings.HasPrefix(fact, "record count by walking"): // that count includes the torn record
		return value, strconv.Itoa(len(records) + 1)
	case strings.Contains(fact, " count "):
		return value, strconv.Itoa(len(records))
	case strings.HasPrefix(fact, "records per event id"):
		for id, count := range object {
			others := slices.DeleteFunc(slices.Clone(records), func(r *record.Record) bool { return r.Columns[record.EventID] == id })
			wanted[id], found[id] = fmt.Sprint(count), strconv.Itoa(len(records)-len(others))
		}
	case fact == "first record":
		compareFields(records[0], libevtx)
	case fact == "middle record":
		compareFields(records[len(records)/2], libevtx)
	case fact == "a plaso event":
		r := records[0]
		compareFields(r, map[string]string{
			"event_identifier": "EventID", "event_level": "Level", "event_version": "Version", "hostname": "Computer",
			"provider_identifier": "Provider_Guid", "record_number": "EventRecordID", "source_name": "Provider_Name",
		})
		qualifiers, _ := strconv.Atoi(r.Field("EventID_Qualifiers"))
		id, _ := strconv.Atoi(r.Field("EventID"))
		wanted["message"], found["message"] = fmt.Sprint(object["message_identifier"]), strconv.Itoa(qualifiers<<16|id)
		wanted["time"], found["time"] = fmt.Sprint(object["creation_time"]), r.Time.Std().Format("2006-01-02T15:04:05.0000000-07:00")
		wanted["strings"], found["strings"] = fmt.Sprint(object["strings"]), fmt.Sprint(r.Values[r.Layout.Envelope:])
	default:
		t.Errorf("no check for the fact %q", fact)
	}
	return wanted, found
}

func TestRealLogsParseWithoutDamage(t *testing.T) {
	files := corpus(t)
	for _, folder := range []string{"benign", "cases", "labelled", "sigma/regression"} {
		err := fs.WalkDir(files, folder, func(name string, _ fs.DirEntry, err error) error {
			if err == nil && filepath.Ext(name) == ".evtx" {
				if _, faults := read(bytes.NewReader(readFile(t, files, name))); faults != nil {
					t.Errorf("%s: %.300q", name, faults[0])
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
