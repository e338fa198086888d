package tool

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dart-agent/internal/ledger"
	"dart-agent/internal/record"
	"dart-agent/internal/store"
)

const (
	maxTopValues = 5
	maxTopText   = 80
)

// summary covers all the matches, not only the page.
type summary struct {
	Text string `json:"text"`
	// Top has the commonest values of a few fields, with their counts.
	Top map[string]map[string]int64 `json:"top,omitempty"`
	// Case is set by the tools that report on or change the case.
	Case *ledger.Progress `json:"case,omitempty"`
}

func say(format string, args ...any) summary { return summary{Text: fmt.Sprintf(format, args...)} }

// tally counts the values of some fields.
type tally map[string]map[string]int64

func (t tally) add(field, value string, count int64) {
	if value == "" {
		return
	}
	if t[field] == nil {
		t[field] = map[string]int64{}
	}
	t[field][cut(value, maxTopText)] += count
}

func (s summary) withTop(t tally) summary {
	s.Top = map[string]map[string]int64{}
	for field, counts := range t {
		s.Top[field] = map[string]int64{}
		values := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), strings.Compare(a, b)) })
		for _, value := range first(values, maxTopValues) {
			s.Top[field][value] = counts[value]
		}
	}
	return s
}

// survey counts a query's records and the values of some columns that have few of them.
func (c *call) survey(q store.Query, noun string, columns ...string) (s summary, total int64, err error) {
	groups, err := c.Store.Count(c.ctx, q, store.Grouping{By: columns})
	counts := tally{}
	var span []record.Time
	for _, g := range groups.List {
		for i, column := range columns {
			counts.add(column, g.Values[i], g.Count)
		}
		span = append(span, g.First, g.Last)
	}
	if err == nil && slices.ContainsFunc(span, func(t record.Time) bool { return !t.Plausible() }) {
		span, err = c.plausibleSpan(q)
	}
	if s = say("%s", record.Counted(groups.Records, noun)); len(span) > 0 {
		s.Text += fmt.Sprintf(" from %s to %s", slices.Min(span).Short(), slices.Max(span).Short())
	}
	s.Text += "."
	return s.withTop(counts), groups.Records, err
}

// plausibleSpan asks again, since a record dated 1601 hides its group's first real time.
func (c *call) plausibleSpan(q store.Query) (span []record.Time, err error) {
	q.Period.Start = max(q.Period.Start, record.EarliestPlausible)
	q.Period.End = min(cmp.Or(q.Period.End, record.LatestPlausible), record.LatestPlausible-1)
	groups, err := c.Store.Count(c.ctx, q, store.Grouping{})
	for _, g := range groups.List {
		span = append(span, g.First, g.Last)
	}
	return span, err
}
