package record_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"dart-agent/internal/record"
)

func TestTimeRoundTrips(t *testing.T) {
	const year1601, endOf9999 = -11_644_473_600, 253_402_300_799
	rapid.Check(t, func(t *rapid.T) {
		std := time.Unix(rapid.Int64Range(year1601, endOf9999).Draw(t, "seconds"), 100*rapid.Int64Range(0, 9_999_999).Draw(t, "ticks")).UTC()
		ours := record.TimeOf(std)
		parsed, err := record.ParseTime(ours.String())
		if err != nil || parsed != ours || !ours.Std().Equal(std) || ours.String() != std.Format(time.RFC3339Nano) {
			t.Fatalf("%s is written as %s and read as %s, %v", std, ours, parsed, err)
		}
	})
}

func TestPeriod(t *testing.T) {
	for _, test := range []struct {
		start, end, at string
		want           bool
	}{
		{"", "", "1601-01-01", true},
		{"2024-03-01", "2024-03-01", "2024-03-01T23:59:59.9999999Z", true},
		{"", "2024-03-01", "2024-03-02", false},
		{"2024-03-01T09:00:00+09:00", "", "2024-03-01T00:00:00Z", true},
		{"2024-03-01", "", "2024-02-29T23:59:59Z", false},
	} {
		period, err := record.ParsePeriod(test.start, test.end)
		at, _ := record.ParseTime(test.at)
		if got := period.Contains(at); got != test.want || err != nil {
			t.Errorf("%+v: got %t, %v", test, got, err)
		}
	}
	for _, ends := range [][2]string{{"01/03/2024", ""}, {"", "2024-03-01T12:00:00"}, {"2024-03-02", "2024-03-01"}} {
		if period, err := record.ParsePeriod(ends[0], ends[1]); err == nil {
			t.Errorf("%q is read as %v", ends, period)
		}
	}
}
