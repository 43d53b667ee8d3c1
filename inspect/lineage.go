package inspect

import (
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
)

// A Lineage is an item with those that were expanded to reach it.
type Lineage struct {
	Item
	// Parent is nil for a variable or an expression's result, whose name is its expression.
	Parent *Lineage

	spelled *string
}

// Expression returns one that gives the item's value in its frame, or "" if none is known.
func (l *Lineage) Expression() string {
	if l.spelled == nil {
		l.spelled = new(l.spell())
	}
	return *l.spelled
}

// IsCheapToSpell is false far into a container, where finding each element again may mean walking all before it.
func (l *Lineage) IsCheapToSpell() bool {
	if l.Parent == nil {
		return true
	}
	owner := l.Parent.owner()
	return (l.index < PageSize || owner.Value == nil || !owner.Value.IsFormatted()) && owner.IsCheapToSpell()
}

// owner returns l, or for a range the value or group that it is a range of.
func (l *Lineage) owner() *Lineage {
	for l.Value == nil && l.Parent != nil {
		l = l.Parent
	}
	return l
}

// spell finds the way to an item. Formatters, base classes and four languages make its spelling hard to
// foresee, so it tries each likely one, and takes the first that does give the same value.
func (l *Lineage) spell() string {
	v := l.Value
	if l.isReturned {
		return ""
	} else if l.Parent == nil {
		return l.Name
	}
	owner := l.Parent.owner()
	candidates := owner.spellings(l.Name)
	if address, ok := v.Address(); ok {
		// The owner of a member may be a base class or anonymous, which source leaves out.
		if owner.Parent != nil && !strings.HasPrefix(l.Name, "[") {
			candidates = append(owner.Parent.owner().spellings(l.Name), candidates...)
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

// spellings lists the ways in which source may name a child of an item.
func (l *Lineage) spellings(child string) []string {
	if l.Value == nil {
		return []string{child, "::" + child}
	}
	outer := l.Expression()
	if outer == "" {
		return nil
	}
	switch outer = operand(outer); {
	case strings.HasPrefix(child, "["):
		return []string{outer + child, "(*" + outer + ")" + child}
	case child == "" || strings.HasPrefix(child, "*"):
		return []string{"*" + outer}
	}
	v := l.Value
	language := v.Frame().Language()
	if hasArrow := language != debuginfo.LanguageRust && language != debuginfo.LanguageZig; hasArrow && (v.Unwrap() != v || v.Shape() == dwarfeval.Pointer) {
		return []string{outer + "->" + child, outer + "." + child, "*" + outer}
	}
	return []string{outer + "." + child, "*" + outer}
}

// operand puts an expression in parentheses, unless a member's name or an index can follow it as it is.
func operand(expression string) string {
	if strings.ContainsAny(strings.ReplaceAll(expression, "->", "."), " *&+-/%<>=?|^,") {
		return "(" + expression + ")"
	}
	return expression
}

func isSameValue(a, b *dwarfeval.Value) bool {
	describe := func(v *dwarfeval.Value) string {
		address, inMemory := v.Address()
		text, err := v.In(dwarfeval.Natural).Text()
		return fmt.Sprint(v.TypeName(), address, inMemory, text, err)
	}
	return describe(a) == describe(b)
}
