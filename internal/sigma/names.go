package sigma

import (
	"fmt"
	"slices"
)

// ruleNames holds the rules that each id or name can mean.
type ruleNames map[string][]*Rule

func (n ruleNames) add(r *Rule) {
	n[r.ID] = append(n[r.ID], r)
	if r.name != "" && r.name != r.ID {
		n[r.name] = append(n[r.name], r)
	}
}

// find resolves a name used in a file. Names need not be unique across files, so its own come first.
func (n ruleNames) find(name, file string) (*Rule, error) {
	found := n[name]
	if own := slices.DeleteFunc(slices.Clone(found), func(r *Rule) bool { return r.File != file }); len(own) > 0 {
		found = own
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("it needs the rule %q, which is not loaded", name)
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%q names a rule in %s and another in %s; refer to it by id", name, found[0].File, found[1].File)
}
