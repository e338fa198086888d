package sigma

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"dart-agent/internal/record"
)

// Hit is one record that matched one rule.
type Hit struct {
	Match
	ID          record.ID
	Time        record.Time
	Host        string
	Fingerprint uint64
	// Subject is the caller's own; it comes back in the bursts.
	Subject uint64
}

// Burst is the hits that together satisfy a correlation rule, in time order.
// Overlapping windows that satisfy it are one burst.
type Burst struct {
	Rule *Rule
	Hits []Hit
}

// Correlator gathers hits in any order and then runs the correlation rules.
type Correlator struct {
	set      *Set
	hits     map[*Rule][]storedHit
	contexts []hitContext
	interned map[hitContext]int
	results  map[*Rule][]occurrence
}

// storedHit is kept small, since a case can have millions.
type storedHit struct {
	time        record.Time
	offset      int64
	fingerprint uint64
	subject     uint64
	context     int
}

// hitContext is what many hits have in common.
type hitContext struct {
	Match
	source uint64
	host   string
}

// occurrence is a hit, or a burst of a correlation that feeds another.
type occurrence struct {
	// at is when it came true, and until when it last was.
	at, until record.Time
	keys      string
	rule      int // its place in the correlation's list
	hits      []storedHit
}

// NewCorrelator returns an empty correlator for the set.
func (s *Set) NewCorrelator() *Correlator {
	return &Correlator{set: s, hits: map[*Rule][]storedHit{}, interned: map[hitContext]int{}, results: map[*Rule][]occurrence{}}
}

// Add takes a hit of a rule that is Correlated.
func (c *Correlator) Add(h Hit) {
	context := hitContext{h.Match, h.ID.Source, h.Host}
	index, known := c.interned[context]
	if !known {
		context.host = strings.Clone(h.Host)
		index, c.contexts = len(c.contexts), append(c.contexts, context)
		c.interned[context] = index
	}
	c.hits[h.Rule] = append(c.hits[h.Rule], storedHit{h.Time, h.ID.Offset, h.Fingerprint, h.Subject, index})
}

// Bursts runs the correlations. Copies of one event count once.
func (c *Correlator) Bursts() iter.Seq[Burst] {
	return func(yield func(Burst) bool) {
		for rule, hits := range c.hits {
			c.hits[rule] = c.distinct(hits)
		}
		for _, rule := range c.set.Rules {
			if rule.correlation == nil || rule.Silent {
				continue
			}
			for _, o := range c.run(rule) {
				burst := Burst{rule, make([]Hit, len(o.hits))}
				for i, h := range o.hits {
					context := c.contexts[h.context]
					burst.Hits[i] = Hit{context.Match, record.ID{Source: context.source, Offset: h.offset}, h.time, context.host, h.fingerprint, h.subject}
				}
				if !yield(burst) {
					return
				}
			}
		}
	}
}

// distinct sorts hits by time and keeps one of each event.
func (c *Correlator) distinct(hits []storedHit) []storedHit {
	slices.SortFunc(hits, func(a, b storedHit) int {
		if a.time != b.time {
			return cmp.Compare(a.time, b.time)
		}
		return cmp.Or(cmp.Compare(a.fingerprint, b.fingerprint),
			cmp.Compare(c.contexts[a.context].source, c.contexts[b.context].source), cmp.Compare(a.offset, b.offset))
	})
	return slices.CompactFunc(hits, func(a, b storedHit) bool { return a.fingerprint == b.fingerprint })
}

func (c *Correlator) occurrences(rule *Rule) iter.Seq[occurrence] {
	if rule.correlation != nil {
		return slices.Values(c.run(rule))
	}
	return func(yield func(occurrence) bool) {
		hits := c.hits[rule]
		for i, h := range hits {
			if !yield(occurrence{at: h.time, until: h.time, keys: c.contexts[h.context].Keys, hits: hits[i : i+1]}) {
				return
			}
		}
	}
}

func (c *Correlator) run(rule *Rule) []occurrence {
	if done, known := c.results[rule]; known {
		return done
	}
	groups := c.group(rule)
	var found []occurrence
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		group := *groups[key]
		if spec := rule.correlation; len(spec.rules) > 1 && !spec.isTemporal() {
			group = onceEach(group)
		}
		slices.SortStableFunc(group, func(a, b occurrence) int { return cmp.Compare(a.at, b.at) })
		for _, w := range rule.correlation.windows(group, rule.keyFields) {
			burst := occurrence{at: w.at, keys: w.members[len(w.members)-1].keys}
			for _, member := range w.members {
				burst.until, burst.hits = max(burst.until, member.until), append(burst.hits, member.hits...)
			}
			burst.hits = c.distinct(burst.hits)
			found = append(found, burst)
		}
	}
	c.results[rule] = found
	return found
}

// onceEach keeps an event that several of the rules matched from being counted for each.
func onceEach(group []occurrence) []occurrence {
	seen := map[uint64]bool{}
	return slices.DeleteFunc(group, func(o occurrence) bool {
		if len(o.hits) != 1 {
			return false
		}
		again := seen[o.hits[0].fingerprint]
		seen[o.hits[0].fingerprint] = true
		return again
	})
}

// group sorts the base rules' occurrences by the group-by values, with their
// keys rewritten to the correlation's own fields.
func (c *Correlator) group(rule *Rule) map[string]*[]occurrence {
	type translation struct {
		keys  string
		group *[]occurrence
	}
	spec, groups := rule.correlation, map[string]*[]occurrence{}
	if spec.needsAll() && slices.ContainsFunc(spec.rules, c.neverOccurs) {
		return nil
	}
	for place, base := range spec.rules {
		translated := map[string]translation{}
		for o := range c.occurrences(base) {
			t, known := translated[o.keys]
			if !known {
				for _, field := range rule.keyFields {
					t.keys += pick(o.keys, base.keyFields, spec.fieldIn(base, field)) + keySeparator
				}
				name := pick(t.keys, rule.keyFields, spec.groupBy...)
				if groups[name] == nil {
					groups[name] = new([]occurrence)
				}
				t.group = groups[name]
				translated[o.keys] = t
			}
			o.keys, o.rule = t.keys, place
			*t.group = append(*t.group, o)
		}
	}
	return groups
}

func (c *Correlator) neverOccurs(rule *Rule) bool {
	for range c.occurrences(rule) {
		return false
	}
	return true
}

// pick returns the wanted values out of keys that hold the given fields.
func pick(keys string, fields []string, wanted ...string) string {
	values := strings.Split(keys, keySeparator)
	picked := make([]string, len(wanted))
	for i, field := range wanted {
		picked[i] = values[slices.Index(fields, field)]
	}
	return strings.Join(picked, keySeparator)
}
