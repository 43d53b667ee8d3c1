package inspect

import (
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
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

// expression remembers its answer, because each descendant asks for it twice.
func (n *node) expression() string {
	if n.spelled == nil {
		n.spelled = new(n.spell())
	}
	return *n.spelled
}

// spell finds the way to a node. Formatters, base classes and four languages make its spelling hard to
// foresee, so it tries each likely one, and takes the first that does give the same value.
func (n *node) spell() string {
	v := n.item.Value
	if n.parent == nil {
		return n.item.Name
	}
	owner := n.parent.owner()
	candidates := owner.spellings(n.item.Name)
	if address, ok := v.Address(); ok {
		if owner.parent != nil { // The owner may be a base class or anonymous, which source leaves out.
			candidates = append(owner.parent.owner().spellings(n.item.Name), candidates...)
		}
		candidates = append(candidates, fmt.Sprintf("*(%s *)%#x", v.TypeName(), address))
	}
	for _, candidate := range candidates {
		if found, err := expr.Read(v.Frame(), candidate); err == nil && isSameValue(found, v) {
			return candidate
		}
	}
	return ""
}

// spellings lists the ways in which source may name a child of a node.
func (n *node) spellings(child string) []string {
	if n.isGroup {
		return []string{child, "::" + child}
	}
	outer := n.expression()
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
	v := n.item.Value
	language := v.Frame().Language()
	if hasArrow := language != debuginfo.LanguageRust && language != debuginfo.LanguageZig; hasArrow && n.object() != v {
		return []string{outer + "->" + child, outer + "." + child, "*" + outer}
	}
	return []string{outer + "." + child, "*" + outer}
}

func isSameValue(a, b *dwarfeval.Value) bool {
	describe := func(v *dwarfeval.Value) string {
		address, inMemory := v.Address()
		text, err := v.In(dwarfeval.Natural).Text()
		return fmt.Sprint(v.TypeName(), address, inMemory, text, err)
	}
	return describe(a) == describe(b)
}
