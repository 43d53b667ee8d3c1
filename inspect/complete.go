package inspect

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/internal/qualified"
	"github.com/wasmscope/wasmscope/symbols"
)

// A Completion is a word that could stand where the user has begun one.
type Completion struct {
	Text string
	// Type is set for a variable or a member.
	Type string
}

// completions collects the words that have a prefix.
type completions struct {
	prefix string
	found  []Completion
}

func (c *completions) wants(word string) bool { return word != "" && strings.HasPrefix(word, c.prefix) }

func (c *completions) add(word, typeName string) {
	if c.wants(word) {
		c.found = append(c.found, Completion{word, typeName})
	}
}

// sorted keeps the first that was added of equal words, as a local hides a global.
func (c *completions) sorted() []Completion {
	slices.SortStableFunc(c.found, func(a, b Completion) int { return cmp.Compare(a.Text, b.Text) })
	return slices.CompactFunc(c.found, func(a, b Completion) bool { return a.Text == b.Text })
}

func isNameRune(r rune) bool {
	return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

// CompleteExpression completes the name that an expression ends in, and returns the byte at which that name starts.
// After . or -> it offers members, and otherwise the frame's variables and its unit's globals. It never changes
// the program.
func CompleteExpression(scope *dwarfeval.Frame, text string) (start int, found []Completion) {
	before := strings.TrimRightFunc(text, isNameRune)
	c := &completions{prefix: text[len(before):]}
	owner, isMember := strings.CutSuffix(before, "->")
	if !isMember && !strings.HasSuffix(before, "..") {
		owner, isMember = strings.CutSuffix(before, ".")
	}
	if isMember {
		if v, err := expr.Read(scope, lastOperand(owner)); err == nil {
			c.addMembers(v)
		}
		return len(before), c.sorted()
	}
	for _, v := range scope.Variables() {
		c.addVariable(v)
	}
	if this := scope.Variables(); len(this) > 0 && this[0].Name == "this" {
		c.addMembers(scope.Read(this[0]))
	}
	for _, v := range scope.Globals() {
		c.addVariable(v)
	}
	return len(before), c.sorted()
}

// lastOperand returns the end of an expression that an accessor would apply to, such as a.b[i + 1]->c.
func lastOperand(text string) string {
	for depth, rest := 0, text; ; rest = rest[:len(rest)-1] {
		if depth == 0 {
			rest = strings.TrimRightFunc(rest, isNameRune)
		}
		switch {
		case rest == "":
			return text
		case strings.HasSuffix(rest, "->"), strings.HasSuffix(rest, "::"), strings.HasSuffix(rest, ".*"), strings.HasSuffix(rest, ".?"):
			rest = rest[:len(rest)-1]
		case strings.HasSuffix(rest, ")"), strings.HasSuffix(rest, "]"):
			depth++
		case depth > 0 && (strings.HasSuffix(rest, "(") || strings.HasSuffix(rest, "[")):
			depth--
		case depth == 0 && (!strings.HasSuffix(rest, ".") || strings.HasSuffix(rest, "..")):
			return text[len(rest):]
		}
	}
}

// addVariable offers a global also without its scopes, since an expression may leave them out.
func (c *completions) addVariable(v dwarfeval.Variable) {
	if name := qualified.Last(v.Name); c.wants(name) {
		c.add(name, v.TypeName())
	}
}

// addMembers offers the members that a value shows, and those that its type declares, which even a null pointer has.
func (c *completions) addMembers(v *dwarfeval.Value) {
	if v = v.Unwrap(); v.Type.Unaliased().Kind == debuginfo.KindPointer {
		v = v.Deref().Unwrap()
	}
	if shape := v.Shape(); shape == dwarfeval.Record || shape == dwarfeval.Tuple {
		for _, child := range v.Children(0, dwarfeval.MaxChildren) {
			if c.wants(child.Name) && v.Member(child.Name).Exists() {
				c.add(child.Name, child.TypeName())
			}
		}
	}
	if !v.IsFormatted() {
		c.addDeclared(v.Type, map[*debuginfo.Type]bool{})
	}
}

func (c *completions) addDeclared(t *debuginfo.Type, seen map[*debuginfo.Type]bool) {
	if t = t.Underlying(); !t.IsRecord() || seen[t] {
		return
	}
	seen[t] = true
	for _, m := range t.Members() {
		if m.Name == "" {
			c.addDeclared(m.Type, seen)
		} else if !m.IsArtificial && c.wants(m.Name) {
			c.add(m.Name, dwarfeval.SourceName(m.Type.Name()))
		}
	}
}

// CompleteLocation completes a breakpoint's location to a function's name, or to a file's with its colon. Leading
// scopes and folders may be left out. The first call for a module reads all of its units.
func CompleteLocation(modules []*symbols.Module, text string) []Completion {
	c := &completions{prefix: text}
	for _, module := range modules {
		for _, file := range module.Sources() {
			c.add(path.Base(file)+":", "")
			if strings.Contains(text, "/") {
				c.addTails("/"+file+":", "/")
			}
		}
		for _, function := range module.Functions() {
			if strings.Contains(function.Name, text) || strings.Contains(text, "::") {
				c.addTails("::"+qualified.WithoutArguments(function.Name), "::")
			}
		}
	}
	return c.sorted()
}

// addTails offers what follows each separator in a name.
func (c *completions) addTails(name, separator string) {
	for found := true; found; {
		_, name, found = strings.Cut(name, separator)
		c.add(name, "")
	}
}

// CompleteType completes the name of a type, without its scopes and template arguments.
func CompleteType(modules []*symbols.Module, text string) []Completion {
	c := &completions{prefix: text}
	for _, module := range modules {
		for name := range module.TypeNames {
			c.add(name, "")
		}
	}
	return c.sorted()
}
