package expr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/symbols"
)

// evaluator holds what the subexpressions of one expression share.
type evaluator struct {
	frame     *dwarfeval.Frame
	language  debuginfo.Language
	compiling bool
	depth     int
	// fatal is a mistake that counts even in a branch that is not taken, such as an unknown name.
	fatal error
	// uncertain is the source of the first operand that may be stale.
	uncertain string
	recovered bool

	// caller is nil unless the program's functions may be called.
	caller *dwarfeval.Caller
	called map[*callSyntax]operand
	// skipping says that only the type of the present operand counts, so it must make no call.
	skipping bool
}

func (e *evaluator) abort(err error) operand {
	e.fatal = cmp.Or(e.fatal, err)
	return unknown(err)
}

// maxDepth bounds chains such as a+b+c and a.b.c. In a browser each link takes some
// kilobytes of JavaScript's stack, and a worker may have only half a megabyte.
const maxDepth = 64

func (e *evaluator) eval(tree syntax) operand {
	if e.depth == maxDepth {
		return e.abort(fmt.Errorf("the expression chains more than %d operators", maxDepth))
	}
	e.depth++
	defer func() { e.depth-- }()
	if value, region := e.frame.Pinned(tree.source()); value != nil {
		return e.object(value, site{address: strconv.FormatUint(region.Address, 10), skip: region.Bits.BitOffset}).from(tree.source())
	}
	return e.dispatch(tree).from(tree.source())
}

func (e *evaluator) dispatch(tree syntax) operand {
	switch s := tree.(type) {
	case *nameSyntax:
		return e.name(s.name)
	case *intSyntax:
		return e.integerLiteral(s)
	case *floatSyntax:
		return e.floatLiteral(s)
	case *charSyntax:
		return e.characterLiteral(s)
	case *stringSyntax:
		literal := e.object(e.frame.String(s.value), site{})
		literal.text = &s.value
		return literal
	case *tagSyntax:
		return unknownf("an enum literal needs an enum to be compared with")
	case *unarySyntax:
		return e.unary(s.op, e.eval(s.x))
	case *binarySyntax:
		return e.binary(s)
	case *conditionalSyntax:
		test := e.condition(e.eval(s.test))
		return e.choose(test, e.branch(test, true, s.then), e.branch(test, false, s.otherwise))
	case *memberSyntax:
		return e.selection(s)
	case *indexSyntax:
		return e.index(e.eval(s.x), s.index)
	case *rangeSyntax:
		return e.slice(s)
	case *callSyntax:
		return e.call(s)
	case *castSyntax:
		return e.cast(s)
	case *measureSyntax:
		return e.measure(s)
	case *offsetSyntax:
		return e.offsetOf(s)
	}
	return e.abort(errAssignment)
}

func (e *evaluator) name(name string) operand {
	if name == "true" || name == "false" {
		return e.constant(e.builtin("bool"), truth(name == "true"))
	}
	if isNull(name, e.language) && !e.isVariable(name) {
		return e.constant(e.pointerTo(debuginfo.Void), integer(0))
	}
	v := e.frame.Lookup(name)
	if errors.Is(v.Err, dwarfeval.ErrNotFound) {
		if limit, ok := e.rustLimit(name); ok {
			return limit
		}
		return e.abort(fmt.Errorf("%w%s", v.Err, e.suggestion(name)))
	}
	x := e.object(v, e.siteOf(name))
	if x.kind() == debuginfo.KindEnum && !e.isVariable(name) {
		_, x.enumerator = findEnumerator(x.typ, name)
	}
	return x
}

func isNull(name string, language debuginfo.Language) bool {
	if isC(language) {
		return name == "NULL" || name == "nullptr"
	}
	return name == "null"
}

func (e *evaluator) isVariable(name string) bool {
	return slices.ContainsFunc(e.frame.Variables(), func(v dwarfeval.Variable) bool { return v.Name == name })
}

// suggestion offers the variable that a mistyped name is nearest to.
func (e *evaluator) suggestion(name string) string {
	suggestion := ""
	if isC(e.language) && len(name) > 2 && name == strings.ToUpper(name) {
		suggestion = "; if it is a macro, write its value, since the debug info has none"
	}
	if e.language == debuginfo.LanguageRust && strings.HasPrefix(name, "crate::") {
		return "; write the crate's name in place of crate"
	}
	var known []string
	for _, v := range slices.Concat(e.frame.Variables(), e.frame.Globals()) {
		known = append(known, v.Name)
	}
	if near := symbols.Near(name, slices.Values(known), func(whole string) string { return whole }); len(near) > 0 {
		return "; did you mean " + near[0] + "?"
	}
	return suggestion
}

// measure evaluates sizeof or alignof.
func (e *evaluator) measure(s *measureSyntax) operand {
	var x operand
	if s.of != nil {
		x = e.resolve(s.of)
	} else {
		uncertain, recovered := e.uncertain, e.recovered
		x = e.settle(e.unless(true, s.x))
		e.uncertain, e.recovered = uncertain, recovered // Only its type is used.
	}
	if x.typ == nil {
		return x
	}
	size, known := x.typ.Size()
	switch {
	case !known:
		return unknown(cmp.Or(x.err, fmt.Errorf("the size of %s is not known", shownName(x.typ))))
	case s.align:
		size = x.typ.Align()
	case x.text != nil && isC(e.language):
		size = int64(len(*x.text)) + 1
	}
	return e.size(size, nil)
}

func (e *evaluator) offsetOf(s *offsetSyntax) operand {
	x := e.resolve(s.of)
	if x.typ == nil {
		return x
	}
	t, bits := x.typ, int64(0)
	for _, name := range s.path {
		members, err := e.frame.FindMember(t, name)
		if err != nil {
			return e.abort(err)
		}
		for _, m := range members {
			if m.IsStatic || m.BitSize > 0 || m.Location != nil {
				return unknownf("%s has no fixed offset in bytes", name)
			}
			t, bits = m.Type, bits+m.BitOffset
		}
	}
	return e.size(bits/8, nil)
}

// size is a length or a count, of the language's type for them.
func (e *evaluator) size(n int64, err error) operand {
	name := "usize"
	if isC(e.language) {
		name = "unsigned long"
	}
	return e.computed(e.builtin(name), integer(n), err, jsUndecided)
}
