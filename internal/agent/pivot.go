package agent

import (
	"fmt"
	"slices"
	"strings"
)

// The two conditions that are not a list of values.
const (
	present = "present"
	absent  = "absent"
)

// item is one item of an earlier result, which a step pivots on.
type item struct {
	fields  map[string]any
	auditID string
}

// at follows a dotted path. It returns nil where there is nothing.
func (it item) at(path string) (value any) {
	value = it.fields
	for key := range strings.SplitSeq(path, ".") {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

func asList(value any) []any {
	if list, isList := value.([]any); isList || value == nil {
		return list
	}
	return []any{value}
}

// meets reports whether every path has one of its wanted values.
func (it item) meets(conditions map[string]any) bool {
	for path, wanted := range conditions {
		have := asList(it.at(path))
		met := slices.ContainsFunc(have, func(value any) bool {
			return slices.ContainsFunc(asList(wanted), func(w any) bool { return fmt.Sprint(w) == fmt.Sprint(value) })
		})
		if word, _ := wanted.(string); word == present || word == absent {
			met = (len(have) > 0) == (word == present)
		}
		if !met {
			return false
		}
	}
	return true
}

// fill replaces each "$path" with the item's value, and each "$cite.path" with
// citations of the ids there. An argument with no value is left out. What it
// puts in is never filled again, so evidence cannot pose as a reference.
func (it item) fill(template any) any {
	switch t := template.(type) {
	case map[string]any:
		filled := map[string]any{}
		for key, value := range t {
			if value = it.fill(value); value != nil {
				filled[key] = value
			}
		}
		return filled
	case []any:
		filled := make([]any, len(t))
		for i, value := range t {
			filled[i] = it.fill(value)
		}
		return filled
	case string:
		if path, cites := strings.CutPrefix(t, "$cite."); cites {
			citations := []any{}
			for _, id := range asList(it.at(path)) {
				citations = append(citations, map[string]any{"audit_id": it.auditID, "id": id})
			}
			return citations
		}
		if path, refers := strings.CutPrefix(t, "$"); refers && it.fields != nil {
			return it.at(path)
		}
	}
	return template
}
