package evtxtest

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

var le = binary.LittleEndian

type valueType byte

const (
	nullType        valueType = 0x00
	stringType      valueType = 0x01
	uint8Type       valueType = 0x04
	uint16Type      valueType = 0x06
	int32Type       valueType = 0x07
	uint32Type      valueType = 0x08
	int64Type       valueType = 0x09
	uint64Type      valueType = 0x0a
	boolType        valueType = 0x0d
	binaryType      valueType = 0x0e
	guidType        valueType = 0x0f
	fileTimeType    valueType = 0x11
	sidType         valueType = 0x13
	hex32Type       valueType = 0x14
	hex64Type       valueType = 0x15
	binXMLType      valueType = 0x21
	stringArrayType valueType = 0x81
)

// encodeValue gives the type and the bytes of a substitution's value.
func encodeValue(value any) (valueType, []byte, error) {
	switch v := value.(type) {
	case nil:
		return nullType, nil, nil
	case string:
		return stringType, encodeUTF16(v), nil
	case []string:
		var data []byte
		for _, item := range v {
			data = append(data, encodeUTF16(item+"\x00")...)
		}
		return stringArrayType, data, nil
	case uint8:
		return uint8Type, []byte{v}, nil
	case uint16:
		return uint16Type, le.AppendUint16(nil, v), nil
	case int32:
		return int32Type, le.AppendUint32(nil, uint32(v)), nil
	case uint32:
		return uint32Type, le.AppendUint32(nil, v), nil
	case int64:
		return int64Type, le.AppendUint64(nil, uint64(v)), nil
	case uint64:
		return uint64Type, le.AppendUint64(nil, v), nil
	case bool:
		if v {
			return boolType, []byte{1, 0, 0, 0}, nil
		}
		return boolType, []byte{0, 0, 0, 0}, nil
	case []byte:
		return binaryType, v, nil
	case time.Time:
		return fileTimeType, le.AppendUint64(nil, fileTime(v)), nil
	case Hex32:
		return hex32Type, le.AppendUint32(nil, uint32(v)), nil
	case Hex64:
		return hex64Type, le.AppendUint64(nil, uint64(v)), nil
	case SID:
		data, err := v.encode()
		return sidType, data, err
	case GUID:
		data, err := v.encode()
		return guidType, data, err
	}
	return nullType, nil, fmt.Errorf("cannot store %v of type %T", value, value)
}

// valueText renders a single value as Windows does when it forwards an event.
func valueText(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case []byte:
		return fmt.Sprintf("%X", v)
	case time.Time:
		if v.IsZero() {
			v = time.Unix(-secondsFrom1601To1970, 0)
		}
		return v.UTC().Truncate(100).Format("2006-01-02T15:04:05.000000000Z")
	case Hex32, Hex64:
		return fmt.Sprintf("%#x", v)
	case GUID:
		return "{" + strings.ToUpper(strings.Trim(string(v), "{}")) + "}"
	}
	return fmt.Sprint(value)
}

func encodeUTF16(s string) []byte {
	data := make([]byte, 0, 2*len(s))
	for _, unit := range utf16.Encode([]rune(s)) {
		data = le.AppendUint16(data, unit)
	}
	return data
}

const secondsFrom1601To1970 = 11644473600

func fileTime(t time.Time) uint64 {
	if t.IsZero() {
		return 0
	}
	return uint64(t.Unix()+secondsFrom1601To1970)*1e7 + uint64(t.Nanosecond()/100)
}

func (s SID) encode() ([]byte, error) {
	rest, ok := strings.CutPrefix(string(s), "S-1-")
	if !ok {
		return nil, fmt.Errorf("malformed SID %q", s)
	}
	parts := strings.Split(rest, "-")
	data := []byte{1, byte(len(parts) - 1), 0, 0}
	for i, part := range parts {
		n, err := strconv.ParseUint(part, 10, 32)
		if err != nil {
			return nil, fmt.Errorf("malformed SID %q", s)
		}
		if i == 0 { // Only the authority is big-endian.
			data = binary.BigEndian.AppendUint32(data, uint32(n))
		} else {
			data = le.AppendUint32(data, uint32(n))
		}
	}
	return data, nil
}

func (g GUID) encode() ([]byte, error) {
	data, err := hex.DecodeString(strings.ReplaceAll(strings.Trim(string(g), "{}"), "-", ""))
	if err != nil || len(data) != 16 {
		return nil, fmt.Errorf("malformed GUID %q", g)
	}
	// The first three groups are little-endian integers.
	slices.Reverse(data[0:4])
	slices.Reverse(data[4:6])
	slices.Reverse(data[6:8])
	return data, nil
}
