package correlate

import "dart-agent/internal/record"

// union is disjoint sets of indexes. Each set is named by its lowest member, so
// the result does not depend on the order of joining.
type union []int

func newUnion(size int) union {
	u := make(union, size)
	for i := range u {
		u[i] = i
	}
	return u
}

func (u union) find(i int) int {
	for u[i] != i {
		u[i] = u[u[i]]
		i = u[i]
	}
	return i
}

func (u union) join(a, b int) {
	a, b = u.find(a), u.find(b)
	u[max(a, b)] = min(a, b)
}

// groups lists the sets, and the members of each, in the order of their indexes.
func (u union) groups(member func(int) *record.Detection) (groups [][]*record.Detection) {
	places := map[int]int{}
	for i := range u {
		root := u.find(i)
		if root == i {
			places[root], groups = len(groups), append(groups, nil)
		}
		groups[places[root]] = append(groups[places[root]], member(i))
	}
	return groups
}
