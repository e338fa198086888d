package main

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"dart-agent/internal/format/evtx/evtxtest"
)

// object is a line of an OTRF log, or a part of one. Three shippers wrote those
// logs: Winlogbeat nests an event's data, while NXLog and OTRF's own exporter
// mix it with the envelope.
type object map[string]any

// notData are the keys of a flat line that are the envelope's or a shipper's.
var notData = strings.Fields(`@timestamp @version ActivityID Category Channel ERROR_EVT_UNRESOLVED EventID
	EventReceivedTime EventTime ExecutionProcessID Hostname Keywords Level Message Opcode OpcodeValue ProviderGuid
	RecordNumber Severity SeverityValue SourceModuleName SourceModuleType SourceName Task ThreadID TimeCreated
	UserID Version host port tags type`)

// lostByNXLog finds, in a Sysmon message, the fields whose names clash with NXLog's.
var lostByNXLog = regexp.MustCompile(`(?m)^(EventType|ProcessId): (\w+)`)

const sysmonProvider = "Microsoft-Windows-Sysmon"

// One log lacks the provider, which its channels imply.
var providers = map[string]string{
	"Security":                             "Microsoft-Windows-Security-Auditing",
	"Microsoft-Windows-Sysmon/Operational": sysmonProvider,
}

// text returns the value of the first key that o has.
func (o object) text(keys ...string) string {
	for _, key := range keys {
		if value := o[key]; value != nil {
			return fmt.Sprint(value)
		}
	}
	return ""
}

// number is like text, and gives 0 for what is not a number.
func (o object) number(keys ...string) uint64 {
	text := o.text(keys...)
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return uint64(n) // NXLog writes Keywords as a signed number.
	}
	n, _ := strconv.ParseUint(text, 0, 64)
	return n
}

func (o object) child(key string) object {
	child, _ := o[key].(map[string]any)
	return child
}

func (o object) event() (evtxtest.Event, error) {
	e := evtxtest.Event{
		Channel:      o.text("Channel", "log_name"),
		Computer:     o.text("Hostname", "computer_name"),
		ProviderGUID: evtxtest.GUID(o.text("ProviderGuid", "provider_guid")),
		UserSID:      cmp.Or(o.text("UserID"), o.child("user").text("identifier")),
		ID:           uint16(o.number("EventID", "event_id")),
		Version:      uint8(o.number("Version", "version")),
		Level:        uint8(o.number("Level")),
		Opcode:       uint8(o.number("OpcodeValue")),
		Task:         uint16(o.number("Task")),
		Keywords:     o.number("Keywords"),
		ProcessID:    uint32(o.number("ExecutionProcessID", "process_id")),
		ThreadID:     uint32(o.number("ThreadID", "thread_id")),
	}
	if e.Channel == "security" {
		e.Channel = "Security"
	}
	e.Provider = cmp.Or(o.text("SourceName", "source_name"), providers[e.Channel])

	var data object
	data, e.UserData = o.data()
	for _, name := range slices.Sorted(maps.Keys(data)) {
		e.Data = append(e.Data, evtxtest.Field{Name: name, Value: typed(e.Channel, name, data.text(name))})
	}

	var err error
	stamp := o.text("TimeCreated", "@timestamp")
	if e.Time, err = time.Parse(time.RFC3339, stamp); err != nil {
		e.Time, err = time.Parse(time.DateTime, stamp)
	}
	return e, err
}

// data returns the event's own fields and, if they are UserData, their element.
func (o object) data() (data object, userData string) {
	if o["log_name"] != nil {
		if data = o.child("user_data"); data != nil {
			userData = data.text("xml_name")
			delete(data, "xml_name")
			return data, userData
		}
		return o.child("event_data"), ""
	}
	data = maps.Clone(o)
	for _, key := range notData {
		delete(data, key)
	}
	if o["SourceModuleType"] == nil {
		return data, ""
	}
	// NXLog looks up UserID, and may write a severity (INFO) over Sysmon's EventType.
	if o["UserID"] != nil {
		delete(data, "AccountName")
		delete(data, "AccountType")
		delete(data, "Domain")
	}
	if eventType := data.text("EventType"); eventType == strings.ToUpper(eventType) {
		delete(data, "EventType")
	}
	delete(data, "EventTypeOrignal") // Sic.
	if o.text("SourceName") == sysmonProvider {
		for _, match := range lostByNXLog.FindAllStringSubmatch(o.text("Message"), -1) {
			delete(data, "ProcessID")
			data[match[1]] = match[2]
		}
	}
	return data, ""
}

var (
	guidPattern = regexp.MustCompile(`^\{[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}\}$`)
	sidPattern  = regexp.MustCompile(`^S-1(-\d+)+$`)

	hex32Fields  = []string{"GrantedAccess", "AccessMask", "Status", "SubStatus", "TicketOptions", "TicketEncryptionType"}
	uint32Fields = []string{"LogonType", "KeyLength", "RestrictedSidCount", "MessageNumber", "MessageTotal"}
	boolFields   = []string{"Initiated", "SourceIsIpv6", "DestinationIsIpv6", "IsExecutable"}
)

// typed gives a well-known field the type that Windows gives it. A value that
// would not read back the same stays a string.
func typed(channel, name, text string) any {
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(e string) bool { return strings.HasSuffix(name, e) })
	}
	n, err := strconv.ParseUint(text, 0, 64)
	isHex := err == nil && text == fmt.Sprintf("%#x", n)
	isDecimal := err == nil && text == strconv.FormatUint(n, 10)
	switch {
	case isHex && n < 1<<32 && slices.Contains(hex32Fields, name):
		return evtxtest.Hex32(n)
	case isHex && endsIn("Id"):
		return evtxtest.Hex64(n)
	case isDecimal && endsIn("RTID"):
		return n
	case isDecimal && n < 1<<32 && (endsIn("Id", "ID") || slices.Contains(uint32Fields, name)):
		return uint32(n)
	case isDecimal && n < 1<<16 && endsIn("Port") && channel != "Security":
		return uint16(n)
	case slices.Contains(boolFields, name) && (text == "true" || text == "false"):
		return text == "true"
	case endsIn("Guid", "GUID", "Key", "TransactionId") && guidPattern.MatchString(text):
		return evtxtest.GUID(text)
	case endsIn("Sid", "ID", "MandatoryLabel") && sidPattern.MatchString(text):
		return evtxtest.SID(text)
	}
	return text
}
