// Package evtxtest writes Windows event logs for tests, examples and
// benchmarks. It shares no code with the decoder, so that a mistake in one
// shows up against the other.
//
// Files are laid out as Windows lays them out: the System envelope is a
// template, the event's data is a second template nested in one of its
// substitutions, and each name and template is defined once in a chunk.
// The terms are those of [MS-EVEN6], section 2.2.12.
package evtxtest

import (
	"fmt"
	"slices"
	"time"
)

// Event is one event to write.
type Event struct {
	Provider, Channel, Computer string
	ID                          uint16
	// Time is TimeCreated. The zero time is written as FILETIME 0, in 1601.
	Time time.Time
	// RecordID is the EventRecordID; 0 takes the one after the last event's.
	RecordID uint64
	// Written is the time in the record's header; the zero time means Time.
	Written time.Time
	// UserSID is the UserID attribute of Security; "" leaves it out.
	UserSID string
	Data    []Field
	// UserData, if set, names the element under <UserData> whose children are
	// the fields. Otherwise they are <Data> elements under <EventData>.
	UserData string
	// Inline stores the event as text with no template, as forwarded events are.
	Inline bool

	// The rest of the envelope, which few tests need.
	ProviderGUID           GUID
	Version, Level, Opcode uint8
	Task                   uint16
	Keywords               uint64
	ProcessID, ThreadID    uint32

	// TemplateGUID, if set, identifies the template of the event's data in place
	// of a hash of its content, so that different templates can share a GUID.
	TemplateGUID GUID
}

// Field is one item of an event's data.
type Field struct {
	// Name is "" for an unnamed <Data>.
	Name string
	// Value is a string, []string (an array), uint8, uint16, uint32, uint64,
	// int32, int64, bool, []byte, time.Time (a FILETIME), nil (null), Hex32,
	// Hex64, SID or GUID.
	Value any
}

// Hex32 is a 32-bit integer that Windows shows in hexadecimal.
type Hex32 uint32

// Hex64 is a 64-bit integer that Windows shows in hexadecimal.
type Hex64 uint64

// SID is a security identifier such as "S-1-5-18", stored in binary form.
type SID string

// GUID is a GUID, with or without braces, stored in binary form.
type GUID string

// Data makes fields from alternating names and values. It panics if the
// arguments do not alternate.
func Data(pairs ...any) []Field {
	fields := make([]Field, 0, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		name, ok := pair[0].(string)
		if !ok || len(pair) != 2 {
			panic(fmt.Sprintf("evtxtest: %v is not a name and a value", pair))
		}
		fields = append(fields, Field{name, pair[1]})
	}
	return fields
}

// With returns a copy of e with the given fields, written as for [Data], set.
// Those that e lacks are added at the end.
func (e Event) With(pairs ...any) Event {
	e.Data = slices.Clone(e.Data)
	for _, field := range Data(pairs...) {
		if i := slices.IndexFunc(e.Data, func(f Field) bool { return f.Name == field.Name }); i >= 0 {
			e.Data[i] = field
		} else {
			e.Data = append(e.Data, field)
		}
	}
	return e
}
