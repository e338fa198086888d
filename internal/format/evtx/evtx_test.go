package evtx_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"dart-agent/internal/format/evtx"
	"dart-agent/internal/format/evtx/evtxtest"
)

func event(pairs ...any) evtxtest.Event {
	return evtxtest.Event{Provider: "P", Channel: "C", Computer: "WS1", ID: 1, Time: time.Unix(1.7e9, 0), Data: evtxtest.Data(pairs...)}
}

func chunkOf(events ...evtxtest.Event) []byte {
	return evtxtest.Bytes(events...)[evtx.HeaderSize:][:evtx.ChunkSize]
}

// decode gives each event's own data as name=value, and where the event lies.
func decode(d *evtx.Decoder, chunk []byte) (data [][]string, offsets []int, damage []evtx.Damage) {
	damage = d.Decode(chunk, func(e *evtx.Event) {
		var fields []string
		for i := e.Shape.System; i < len(e.Values); i++ {
			fields = append(fields, e.Shape.Names[i]+"="+e.Values[i])
		}
		data, offsets = append(data, fields), append(offsets, e.Offset)
	})
	return data, offsets, damage
}

func TestFieldNames(t *testing.T) {
	userData := event("Who", "a")
	userData.UserData = "LogFileCleared"
	for _, test := range []struct {
		name  string
		event evtxtest.Event
		want  []string
	}{
		{"named", event("A", "<&>", "B", nil, "C", evtxtest.Hex32(23)), []string{"A=<&>", "B=", "C=0x17"}},
		{"unnamed", event("", "a", "", "", "", "c"), []string{"Data=a\n\nc"}},
		{"array", event("", []string{"a", "b"}), []string{"Data=a\nb"}},
		{"user data", userData, []string{"Who=a"}},
		{"posing as the envelope", event("Computer", "DC1"), []string{"EventData_Computer=DC1"}},
		{"none", event(), nil},
	} {
		for _, test.event.Inline = range []bool{false, true} {
			got, _, damage := decode(new(evtx.Decoder), chunkOf(test.event))
			if diff := cmp.Diff([][]string{test.want}, got); diff != "" || damage != nil {
				t.Errorf("%s, inline %t: damage %v (-want +got):\n%s", test.name, test.event.Inline, damage, diff)
			}
		}
	}
}

func TestTwoTemplatesUnderOneGUID(t *testing.T) {
	a, b := event("A", "1"), event("B", "2")
	a.TemplateGUID = "00112233-4455-6677-8899-aabbccddeeff"
	b.TemplateGUID = a.TemplateGUID
	var decoder evtx.Decoder
	var got [][]string
	// The second chunk has the other template at the same offset.
	for _, chunk := range [][]byte{chunkOf(a, b), chunkOf(b, a)} {
		data, _, _ := decode(&decoder, chunk)
		got = append(got, data...)
	}
	if diff := cmp.Diff([][]string{{"A=1"}, {"B=2"}, {"B=2"}, {"A=1"}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func numbered(count int) (events []evtxtest.Event) {
	for i := range count {
		events = append(events, event("N", strconv.Itoa(i)))
	}
	return events
}

func TestFlippedBitCostsOnlyItsRecord(t *testing.T) {
	chunk := chunkOf(numbered(5)...)
	var decoder evtx.Decoder
	whole, offsets, _ := decode(&decoder, chunk)
	for bit := 8 * offsets[2]; bit < 8*offsets[3]; bit++ {
		chunk[bit/8] ^= 1 << (bit % 8)
		got, at, damage := decode(&decoder, chunk)
		chunk[bit/8] ^= 1 << (bit % 8)
		if i := slices.Index(at, offsets[2]); i >= 0 {
			got = slices.Delete(got, i, i+1)
		}
		if diff := cmp.Diff(slices.Concat(whole[:2], whole[3:]), got); diff != "" || damage == nil {
			t.Fatalf("bit %d of the record: damage %v, other records (-want +got):\n%s", bit-8*offsets[2], damage, diff)
		}
	}
}

func TestFlippedBitInChunkHeaderCostsNothing(t *testing.T) {
	chunk := chunkOf(numbered(5)...)
	var decoder evtx.Decoder
	want, _, _ := decode(&decoder, chunk)
	for bit := range 8 * 512 {
		chunk[bit/8] ^= 1 << (bit % 8)
		got, _, _ := decode(&decoder, chunk)
		chunk[bit/8] ^= 1 << (bit % 8)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("bit %d (-want +got):\n%s", bit, diff)
		}
	}
}

func TestRecordsPastTheHeadersEnd(t *testing.T) {
	older := numbered(3)
	older[0].RecordID, older[2].RecordID = 100, 7
	for _, test := range []struct {
		name   string
		events []evtxtest.Event
		want   int
	}{
		{"written after the header", numbered(3), 3},
		{"left from the chunk's last use", older, 2},
	} {
		chunk := chunkOf(test.events...)
		copy(chunk, chunkOf(test.events[:2]...)[:512])
		if got, _, damage := decode(new(evtx.Decoder), chunk); len(got) != test.want || damage != nil {
			t.Errorf("%s: %d events and damage %v, want %d and none", test.name, len(got), damage, test.want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	rich := event("S", "é", "L", []string{"a", "b"}, "T", time.Unix(0, 0), "U", evtxtest.SID("S-1-5-18"), "", []byte{1})
	forwarded := rich
	forwarded.Inline = true
	for _, chunk := range [][]byte{chunkOf(rich, rich), chunkOf(forwarded), chunkOf()} {
		// Without the unused space, mutations land where they matter.
		f.Add(chunk[:binary.LittleEndian.Uint32(chunk[48:])])
	}
	f.Fuzz(func(t *testing.T, chunk []byte) {
		chunk = chunk[:min(len(chunk), evtx.ChunkSize)]
		original := bytes.Clone(chunk)
		var decoder evtx.Decoder
		first, offsets, _ := decode(&decoder, chunk)
		again, _, _ := decode(&decoder, chunk)
		if !slices.EqualFunc(first, again, slices.Equal) || !slices.IsSorted(offsets) || !bytes.Equal(original, chunk) {
			t.Errorf("decoded at %v as %q, then as %q", offsets, first, again)
		}
	})
}
