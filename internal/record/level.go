package record

import (
	"fmt"
	"slices"
)

// Level is the severity of a rule, detection, lead or finding.
type Level int

// The levels, in rising order.
const (
	Info Level = iota
	Low
	Medium
	High
	Critical
)

// LevelNames are the levels as written in output and arguments.
var LevelNames = []string{"info", "low", "medium", "high", "critical"}

// ParseLevel also accepts Sigma's "informational".
func ParseLevel(name string) (Level, error) {
	if name == "informational" {
		return Info, nil
	}
	if i := slices.Index(LevelNames, name); i >= 0 {
		return Level(i), nil
	}
	return 0, fmt.Errorf("%q is not a level; use one of %v", name, LevelNames)
}

func (l Level) String() string { return LevelNames[l] }

// MarshalText implements encoding.TextMarshaler.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (l *Level) UnmarshalText(text []byte) (err error) {
	*l, err = ParseLevel(string(text))
	return err
}
