package sigma

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"dart-agent/internal/record"
)

// window is the occurrences that satisfy a correlation, and when they first did.
type window struct {
	at      record.Time
	members []occurrence
}

// windows finds where one group, sorted by time, satisfies the correlation.
func (c *correlation) windows(group []occurrence, keyFields []string) []window {
	values := map[string]string{}
	valueOf := func(o occurrence) string {
		if c.isTemporal() {
			return strconv.Itoa(o.rule)
		}
		if _, known := values[o.keys]; !known {
			values[o.keys] = strings.TrimRight(pick(o.keys, keyFields, c.fields...), keySeparator)
		}
		return values[o.keys]
	}
	switch {
	case c.kind == temporalOrdered:
		return c.ordered(group)
	case c.growsTrue():
		return c.sliding(group, valueOf)
	}
	return c.consecutive(group, valueOf)
}

func (c *correlation) satisfied(measure float64) bool {
	for name, limit := range c.limits {
		if !comparisons[name](measure, limit) {
			return false
		}
	}
	return !math.IsNaN(measure)
}

// growsTrue reports whether more events can only help. Other conditions, such
// as "fewer than five", would hold at the thin edge of any sliding window.
func (c *correlation) growsTrue() bool {
	for name := range c.limits {
		if name != "gt" && name != "gte" {
			return false
		}
	}
	return c.kind != valueAverage && c.kind != valuePercentile
}

// needsAll reports whether every one of the rules has to occur.
func (c *correlation) needsAll() bool {
	return c.isTemporal() && c.growsTrue() && !c.satisfied(float64(len(c.rules)-1))
}

// tally measures the occurrences in a window as they enter and leave.
type tally struct {
	events, numbers int
	sum             float64
	values          map[string]int
}

func (t *tally) change(value string, by int) {
	t.events += by
	if value == "" {
		return
	}
	if t.values[value] += by; t.values[value] == 0 {
		delete(t.values, value)
	}
	if n, ok := finite(value); ok {
		t.numbers, t.sum = t.numbers+by, t.sum+n*float64(by)
	}
}

func finite(value string) (float64, bool) {
	n, ok := parseNumber(value)
	return n, ok && !math.IsNaN(n) && !math.IsInf(n, 0)
}

func (c *correlation) measure(t *tally) float64 {
	switch c.kind {
	case eventCount:
		return float64(t.events)
	case valueSum:
		return t.sum
	case valueAverage:
		return t.sum / float64(t.numbers)
	case valuePercentile:
		return t.percentile(c.percentile)
	}
	return float64(len(t.values))
}

// percentile interpolates between the two nearest ranks.
func (t *tally) percentile(p float64) float64 {
	var numbers []float64
	for value, count := range t.values {
		if n, ok := finite(value); ok {
			numbers = append(numbers, slices.Repeat([]float64{n}, count)...)
		}
	}
	if numbers == nil {
		return math.NaN()
	}
	slices.Sort(numbers)
	rank, fraction := math.Modf(p / 100 * float64(len(numbers)-1))
	low, high := numbers[int(rank)], numbers[min(int(rank)+1, len(numbers)-1)]
	return low + fraction*(high-low)
}

// merger joins overlapping ranges of a group into windows.
type merger struct {
	group       []occurrence
	first, last int
	windows     []window
}

func (m *merger) add(first, last int) {
	if m.windows == nil || first > m.last {
		m.first, m.windows = first, append(m.windows, window{at: m.group[last].at})
	}
	m.last = last
	m.windows[len(m.windows)-1].members = m.group[m.first : last+1]
}

func (c *correlation) sliding(group []occurrence, valueOf func(occurrence) string) []window {
	m, t, first := merger{group: group}, tally{values: map[string]int{}}, 0
	for last, o := range group {
		t.change(valueOf(o), 1)
		for ; o.at-group[first].until() > c.timespan; first++ {
			t.change(valueOf(group[first]), -1)
		}
		if c.satisfied(c.measure(&t)) {
			m.add(first, last)
		}
	}
	return m.windows
}

// consecutive judges whole windows, each starting at the first occurrence after the last.
func (c *correlation) consecutive(group []occurrence, valueOf func(occurrence) string) (windows []window) {
	for len(group) > 0 {
		t, size := tally{values: map[string]int{}}, 0
		for ; size < len(group) && group[size].at-group[0].at <= c.timespan; size++ {
			t.change(valueOf(group[size]), 1)
		}
		members := group[:size]
		group = group[size:]
		if c.kind == valuePercentile && c.percentile < 0 {
			// The specification's form: the values whose share, in percent, meets the condition.
			members = slices.DeleteFunc(slices.Clone(members), func(o occurrence) bool {
				return valueOf(o) == "" || !c.satisfied(100*float64(t.values[valueOf(o)])/float64(t.events))
			})
		} else if !c.satisfied(c.measure(&t)) {
			continue
		}
		if len(members) > 0 {
			windows = append(windows, window{members[len(members)-1].at, members})
		}
	}
	return windows
}

// ordered finds chains of occurrences that follow the order of the rules.
func (c *correlation) ordered(group []occurrence) []window {
	m := merger{group: group}
	// starts[r][n] is the latest start of a chain of n+1 rules that ends with rule r.
	starts := make([][]int, len(c.rules))
	for r := range starts {
		starts[r] = slices.Repeat([]int{-1}, r+1)
	}
	for last, o := range group {
		own := starts[o.rule]
		own[0] = last
		for _, earlier := range starts[:o.rule] {
			for n, start := range earlier {
				own[n+1] = max(own[n+1], start)
			}
		}
		for n, start := range slices.Backward(own) {
			if start >= 0 && o.at-group[start].until() <= c.timespan {
				if c.satisfied(float64(n + 1)) {
					m.add(start, last)
				}
				break
			}
		}
	}
	return m.windows
}
