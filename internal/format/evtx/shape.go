package evtx

import "slices"

// Shape is the list of names that events with the same fields share. One
// Decoder returns the same pointer for them, so callers can cache on it.
type Shape struct {
	// Names are unique. The values of a name that occurs several times in an
	// event, such as unnamed <Data>, are joined by newlines.
	Names []string
	// System counts the leading names, those of the <System> element.
	System int

	slotNames []string
	// places maps each slot to its name; nil when the two lists are the same.
	places []int
}

func newShape(slots []filled) *Shape {
	s := &Shape{places: make([]int, len(slots))}
	place := map[string]int{}
	inOrder := true
	for _, system := range []bool{true, false} {
		for i, slot := range slots {
			if slot.system != system {
				continue
			}
			name := slot.name
			// An event's own data must not pose as its Computer or EventID.
			if at, taken := place[name]; taken && at < s.System {
				name = "EventData_" + name
			}
			if _, taken := place[name]; !taken {
				place[name] = len(s.Names)
				s.Names = append(s.Names, name)
			}
			s.places[i] = place[name]
			inOrder = inOrder && place[name] == i
		}
		if system {
			s.System = len(s.Names)
		}
	}
	for _, slot := range slots {
		s.slotNames = append(s.slotNames, slot.name)
	}
	if inOrder {
		s.places = nil
	}
	return s
}

func (s *Shape) fits(slots []filled) bool {
	return slices.EqualFunc(s.slotNames, slots, func(name string, slot filled) bool { return name == slot.name })
}

// arrange cuts text into the slots' values and appends them in the order of Names.
func (s *Shape) arrange(values []string, text string, slots []filled) []string {
	start := 0
	if s.places == nil {
		for i := range slots {
			values = append(values, text[start:slots[i].end])
			start = slots[i].end
		}
		return values
	}
	joined := make([][]byte, len(s.Names))
	for i, slot := range slots {
		value := &joined[s.places[i]]
		if *value == nil {
			*value = []byte{}
		} else {
			*value = append(*value, '\n')
		}
		*value = append(*value, text[start:slot.end]...)
		start = slot.end
	}
	for _, value := range joined {
		values = append(values, string(value))
	}
	return values
}
