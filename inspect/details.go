package inspect

import (
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
)

// Details is what one line has no room for.
type Details struct {
	// Text is the value with its strings in full.
	Text string
	// Expression gives the same value in the selected frame. It is empty if none is known.
	Expression string
}

func (n *node) readDetails() *Details {
	text, err := n.shown.Value.WholeText()
	if err != nil {
		text = "<" + err.Error() + ">"
	}
	return &Details{Text: text, Expression: n.expression()}
}

// expression spells the way to a node. Formatters, base classes and four languages make the spelling
// hard to foresee, so it tries each likely one, and takes the first that does give the same value.
func (n *node) expression() string {
	v := n.item.Value
	if n.parent == nil {
		return n.item.Name
	}
	var candidates []string
	if owner := n.parent.owner(); owner.isGroup {
		candidates = []string{n.item.Name, "::" + n.item.Name}
	} else {
		candidates = spellings(owner.expression(), n.item.Name)
		if owner.parent != nil && !owner.parent.owner().isGroup { // The owner may be a base class or anonymous.
			candidates = append(spellings(owner.parent.owner().expression(), n.item.Name), candidates...)
		}
	}
	if address, ok := v.Address(); ok {
		candidates = append(candidates, fmt.Sprintf("*(%s *)%#x", v.TypeName(), address))
	}
	for _, candidate := range candidates {
		if found, err := expr.Read(v.Frame(), candidate); err == nil && isSameValue(found, v) {
			return candidate
		}
	}
	return ""
}

// spellings lists the ways in which source may name a child of an expression.
func spellings(outer, child string) []string {
	if outer == "" {
		return nil
	}
	if strings.ContainsAny(strings.ReplaceAll(outer, "->", "."), " *&+-/%<>=?|^,") {
		outer = "(" + outer + ")"
	}
	switch {
	case strings.HasPrefix(child, "["):
		return []string{outer + child, "(*" + outer + ")" + child}
	case child == "" || strings.HasPrefix(child, "*"):
		return []string{"*" + outer}
	}
	return []string{outer + "." + child, outer + "->" + child, "*" + outer}
}

func isSameValue(a, b *dwarfeval.Value) bool {
	describe := func(v *dwarfeval.Value) string {
		address, inMemory := v.Address()
		text, err := v.In(dwarfeval.Natural).Text()
		return fmt.Sprint(v.TypeName(), address, inMemory, text, err)
	}
	return describe(a) == describe(b)
}
