package ledger

import (
	"slices"
	"strconv"
	"strings"

	"dart-agent/internal/record"
)

// maxKeptValue is the longest value that a citation repeats; longer ones stay in the record.
const maxKeptValue = 300

// fact is a value that a citation vouches for.
type fact struct {
	citation *Citation
	// field is empty for a value that is derived, such as a host's other name.
	field, value, lower string
}

type timeFact struct {
	fact
	at record.Time
}

// facts is everything that a finding's text may draw on.
type facts struct {
	values []fact
	times  []timeFact
}

func (f *facts) add(c *Citation, field, value string) {
	if value != "" {
		f.values = append(f.values, fact{c, field, value, strings.ToLower(value)})
	}
}

func (f *facts) addTime(c *Citation, field string, at record.Time) {
	f.times = append(f.times, timeFact{fact{citation: c, field: field, value: at.String()}, at})
}

func (f *facts) addHost(c *Citation, host *record.Host) {
	if host == nil {
		return
	}
	f.add(c, "", host.Name)
	for _, alias := range host.Aliases {
		f.add(c, "", alias)
		f.add(c, "", record.ShortHost(alias))
	}
}

func (f *facts) addColumns(c *Citation, columns *record.Columns) {
	for column, value := range columns {
		f.add(c, record.ColumnNames[column], value)
	}
	f.add(c, "", record.Decoded(columns[record.CommandLine]))
	f.add(c, "", record.ShortHost(columns[record.SrcHost]))
	f.add(c, "", record.ShortHost(columns[record.DstHost]))
	if columns[record.User] != "" {
		f.add(c, "", columns[record.Domain]+`\`+columns[record.User])
	}
	f.add(c, "", c.Source)
	f.add(c, "", c.SHA256)
}

func (f *facts) addFields(c *Citation, r *record.Record) {
	for i, value := range r.Values {
		f.add(c, r.Layout.Names[i], value)
		if at, err := record.ParseTime(value); err == nil {
			f.addTime(c, "", at)
		}
	}
}

func (f *facts) addDetection(c *Citation, d *record.Detection) {
	f.add(c, "", d.Title)
	f.addTime(c, "", d.First)
	f.addTime(c, "", d.Last)
}

// vouchFor looks for a mention and notes in its citation which value held it.
func (f *facts) vouchFor(m mention) bool {
	var holder fact
	if i := slices.IndexFunc(f.times, func(t timeFact) bool { return m.moment != nil && m.moment(t.at.Std()) }); i >= 0 {
		holder = f.times[i].fact
	} else if i := slices.IndexFunc(f.values, func(v fact) bool { return m.standsIn(v.lower) }); i >= 0 {
		holder = f.values[i]
	} else {
		return false
	}
	if holder.field != "" && len(holder.value) <= maxKeptValue {
		holder.citation.Values[holder.field] = holder.value
	}
	return true
}

// StoredValue returns what a citation's field holds in a record: a column, one
// of the source's own fields, or its time, host, kind or source.
func StoredValue(r *record.Record, field string) (value string, exists bool) {
	if column, isColumn := record.ColumnByName(field); isColumn && r.Columns[column] != "" {
		return r.Columns[column], true
	}
	if value, exists := map[string]string{"time": r.Time.String(), "host": r.Host, "kind": string(r.Kind), "source": r.Source}[field]; exists {
		return value, true
	}
	return r.Field(field), r.Layout.Index(field) >= 0
}

// detectionValue returns what a detection itself says, as against its records.
func detectionValue(d *record.Detection, field string) (value string, exists bool) {
	value, exists = map[string]string{
		"count": strconv.Itoa(d.Count), "first_seen": d.First.String(), "last_seen": d.Last.String(),
		"title": d.Title, "level": d.Level.String(), "rule_id": d.RuleID, "host": d.Host,
	}[field]
	return value, exists
}
