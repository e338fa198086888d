package evtx

import (
	"encoding/hex"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// The type numbers are those of [MS-EVEN6] 2.2.12, the layouts those of [MS-DTYP].
func TestValueTypes(t *testing.T) {
	for _, test := range []struct {
		name         string
		kind         byte
		stored, want string
	}{
		{"null", 0x00, "0102", ""},
		{"string", 0x01, "6100 e900 3dd8 00de 0000", "aé😀"},
		{"string with half a surrogate pair", 0x01, "3dd8 6100", "\ufffda"},
		{"ANSI string", 0x02, "61 80 e9 00", "a€é"},
		{"int8", 0x03, "ff", "-1"},
		{"uint8", 0x04, "ff", "255"},
		{"int16", 0x05, "0080", "-32768"},
		{"uint16", 0x06, "0080", "32768"},
		{"int32", 0x07, "feffffff", "-2"},
		{"uint32", 0x08, "feffffff", "4294967294"},
		{"int64", 0x09, "0000000000000080", "-9223372036854775808"},
		{"uint64", 0x0a, "ffffffffffffffff", "18446744073709551615"},
		{"real32", 0x0b, "0000c03f", "1.5"},
		{"real64", 0x0c, "000000000000d0bf", "-0.25"},
		{"false", 0x0d, "00000000", "false"},
		{"true, but not 1", 0x0d, "00000100", "true"},
		{"binary", 0x0e, "00ab", "00AB"},
		{"GUID", 0x0f, "33221100 5544 7766 8899aabbccddeeff", "{00112233-4455-6677-8899-AABBCCDDEEFF}"},
		{"32-bit size", 0x10, "10100000", "0x1010"},
		{"64-bit size", 0x10, "0000000001000000", "0x100000000"},
		{"FILETIME", 0x11, "01803ed5deb19d01", "1970-01-01T00:00:00.0000001Z"},
		{"FILETIME 0", 0x11, "0000000000000000", "1601-01-01T00:00:00.0000000Z"},
		{"SYSTEMTIME", 0x12, "e807 0200 0400 1d00 1700 3b00 3a00 e703", "2024-02-29T23:59:58.9990000Z"},
		{"SID", 0x13, "01 02 000000000005 20000000 20020000", "S-1-5-32-544"},
		{"hex32", 0x14, "17000000", "0x17"},
		{"hex64", 0x15, "0000000000002080", "0x8020000000000000"},
		{"strings", 0x81, "6100 0000 0000 6200 0000", "a\n\nb"},
		{"ANSI strings", 0x82, "6100 6200", "a\nb"},
		{"uint16s", 0x86, "0100 0200", "1\n2"},
		{"SIDs", 0x93, "0101000000000005 12000000 0102000000000005 20000000 20020000", "S-1-5-18\nS-1-5-32-544"},
		{"hex32s", 0x94, "01000000 ff000000", "0x1\n0xff"},
		{"empty number", 0x08, "", ""},
		{"short number", 0x08, "0102", "0102"},
		{"short SID", 0x13, "0105000000000005", "0105000000000005"},
		{"unknown type", 0x7f, "0102", "0102"},
	} {
		stored, err := hex.DecodeString(strings.ReplaceAll(test.stored, " ", ""))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff("before "+test.want, string(appendValue([]byte("before "), test.kind, stored))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.name, diff)
		}
	}
}

func TestStringsAgreeWithStandardLibrary(t *testing.T) {
	// Runs of ASCII take the fast path, and the odd unit leaves it.
	odd := rapid.SampledFrom([]uint16{0, 0x7f, 0x80, 0xe9, 0x100, 0x4100, 0xd83d, 0xde00, 0xfffd, 0xffff})
	rapid.Check(t, func(t *rapid.T) {
		var units []uint16
		for range 4 {
			units = append(units, rapid.SliceOfN(rapid.Uint16Range(1, 0x7f), 0, 40).Draw(t, "ascii")...)
			units = append(units, rapid.SliceOfN(odd, 0, 3).Draw(t, "odd")...)
		}
		var stored []byte
		for _, unit := range units {
			stored = le.AppendUint16(stored, unit)
		}
		if diff := cmp.Diff(strings.TrimRight(string(utf16.Decode(units)), "\x00"), string(appendValue(nil, 0x01, stored))); diff != "" {
			t.Fatalf("(-want +got):\n%s", diff)
		}
	})
}
