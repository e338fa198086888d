package correlate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dart-agent/internal/record"
)

// The size of a narrative, leaving room for its opening and closing words.
const (
	narrativeWords  = 100
	narrativeBytes  = 1500
	maxCitedPerStep = 8
)

// told is one sentence of a narrative.
type told struct {
	at   record.Time
	text string
}

// Narrate tells a step in plain sentences that use only its records' own
// values. It takes the step's detections, strongest first, and also returns
// those that it drew on.
func Narrate(detections []*record.Detection) (narrative string, cited []*record.Detection) {
	var lines []told
	seen, words, size, untold := map[string]bool{}, 0, 0, 0
	for _, d := range inTellingOrder(detections) {
		used := false
		for i := range d.Samples {
			s := &d.Samples[i]
			text := sentence(s)
			if said, met := seen[strings.ToLower(text)]; met {
				// Another log that says the same is cited too, since it corroborates.
				used = used || said && len(cited) < maxCitedPerStep && !slices.ContainsFunc(cited, func(other *record.Detection) bool { return sameLog(other, d) })
				continue
			}
			key := strings.ToLower(text)
			seen[key] = false
			text += repeats(s)
			length := len(strings.Fields(text)) + 2
			if lines != nil && (words+length > narrativeWords || size+len(text) > narrativeBytes || len(cited) == maxCitedPerStep) {
				untold++
				continue
			}
			seen[key] = true
			lines, words, size, used = append(lines, told{s.Time, text}), words+length, size+len(text), true
		}
		if used {
			cited = append(cited, d)
		}
	}
	slices.SortStableFunc(lines, func(a, b told) int { return cmp.Compare(a.at, b.at) })
	narrative = fmt.Sprintf("On %s at %s UTC, %s.", cmp.Or(quoted(detections[0].Host), "a host"), lines[0].at.Short(), lines[0].text)
	for i, line := range lines[1:] {
		narrative += fmt.Sprintf(" At %s, %s.", clock(line.at, lines[i].at), line.text)
	}
	if untold > 0 {
		narrative += " The lead has " + record.Counted(untold, "more act") + " of this step."
	}
	return narrative, cited
}

// inTellingOrder gives each rule a turn before any has a second, so that one
// repeated act does not crowd out the others.
func inTellingOrder(detections []*record.Detection) []*record.Detection {
	turns, counts := map[*record.Detection]int{}, map[string]int{}
	for _, d := range detections {
		if turns[d] = counts[d.RuleID]; d.Level < record.Medium {
			turns[d] += len(detections)
		}
		counts[d.RuleID]++
	}
	ordered := slices.Clone(detections)
	slices.SortStableFunc(ordered, func(a, b *record.Detection) int { return cmp.Compare(turns[a], turns[b]) })
	return ordered
}

func sameLog(a, b *record.Detection) bool {
	return a.Samples[0].Columns[record.Channel] == b.Samples[0].Columns[record.Channel]
}

func repeats(s *record.Sample) string {
	switch {
	case s.Count < 2:
		return ""
	case s.Last/record.Second == s.Time/record.Second:
		return " (" + record.Counted(s.Count, "record") + ")"
	}
	return " (" + record.Counted(s.Count, "record") + ", the last at " + clock(s.Last, s.Time) + ")"
}

// clock leaves out the date when it is that of the time before.
func clock(t, before record.Time) string {
	date, timeOfDay, _ := strings.Cut(t.Short(), " ")
	if strings.HasPrefix(before.Short(), date) {
		return timeOfDay
	}
	return t.Short()
}
