package sigma

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"go.yaml.in/yaml/v4"
)

// maxAliasGrowth is how many times its own size a file may be with its aliases written out.
const maxAliasGrowth = 20

// checkYAML refuses what would be misread or could grow without bound. It takes
// the size of n, with aliases written out, from budget.
func checkYAML(n *yaml.Node, budget *int) error {
	n = resolve(n)
	if *budget -= 1 + len(n.Value); *budget < 0 {
		return errors.New("its YAML aliases expand too far; write the values out")
	}
	keys := map[string]bool{}
	for i, item := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			if item.Value == "<<" {
				return fmt.Errorf("line %d: merge keys (<<) are not read; write the entries out", item.Line)
			}
			// This is also how two rules look when the --- between them is missing.
			if keys[item.Value] {
				return fmt.Errorf("line %d: %q is defined twice", item.Line, item.Value)
			}
			keys[item.Value] = true
		}
		if err := checkYAML(item, budget); err != nil {
			return err
		}
	}
	return nil
}

// entries yields the keys and values of a mapping.
func entries(n *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		if n == nil || n.Kind != yaml.MappingNode {
			return
		}
		for i := 0; i+1 < len(n.Content); i += 2 {
			if !yield(n.Content[i].Value, resolve(n.Content[i+1])) {
				return
			}
		}
	}
}

// items returns a list's items, or the node itself as a list of one.
func items(n *yaml.Node) []*yaml.Node {
	switch {
	case n == nil:
		return nil
	case n.Kind != yaml.SequenceNode:
		return []*yaml.Node{n}
	}
	for i, item := range n.Content {
		n.Content[i] = resolve(item)
	}
	return n.Content
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func child(n *yaml.Node, key string) *yaml.Node {
	for name, value := range entries(n) {
		if name == key {
			return value
		}
	}
	return nil
}

func texts(n *yaml.Node) (list []string) {
	for _, item := range items(n) {
		if !isNull(item) {
			list = append(list, item.Value)
		}
	}
	return list
}

func textOf(n *yaml.Node, key string) string { return strings.Join(texts(child(n, key)), ", ") }

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }
