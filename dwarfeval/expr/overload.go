package expr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// maxListedOverloads is how many an error names.
const maxListedOverloads = 4

// overload is a function with a way to pass it each argument.
type overload struct {
	*dwarfeval.Function
	bindings []binding
}

// bestOverload picks the function that takes every argument at least as well as each other one does.
func (e *evaluator) bestOverload(candidates []*dwarfeval.Function, args []operand, name string, constObject bool) (overload, error) {
	var viable []overload
	var refusal error
	for _, fn := range candidates {
		bindings, err := e.bindAll(fn, args, strings.Contains(name, "<"))
		if refusal = err; err == nil {
			viable = append(viable, overload{fn, bindings})
		}
	}
	if len(viable) == 0 && len(candidates) == 1 {
		return overload{}, refusal
	}
	if len(viable) == 0 {
		return overload{}, fmt.Errorf("the arguments fit none of %s", listOverloads(candidates))
	}
	best := slices.DeleteFunc(slices.Clone(viable), func(o overload) bool {
		return slices.ContainsFunc(viable, func(other overload) bool { return other.isAsGoodAs(o) && !o.isAsGoodAs(other) })
	})
	// A method and its const twin do the same, and often only one of them was compiled.
	if len(best) == 2 && best[0].IsConst != best[1].IsConst && best[0].String() == best[1].String() {
		if best[0].IsConst != constObject {
			slices.Reverse(best)
		}
		if e.frame.CanRun(best[0].Function) {
			return best[0], nil
		}
		return best[1], nil
	}
	// C++ prefers a plain function to a template.
	if plain := slices.DeleteFunc(slices.Clone(best), func(o overload) bool { return len(o.TypeArguments()) > 0 }); len(plain) == 1 && isC(e.language) {
		best = plain
	}
	if len(best) > 1 {
		candidates = nil
		for _, o := range best {
			candidates = append(candidates, o.Function)
		}
		return overload{}, fmt.Errorf("it is ambiguous: it could be any of %s", listOverloads(candidates))
	}
	return best[0], nil
}

func (o overload) isAsGoodAs(other overload) bool {
	return slices.EqualFunc(o.bindings, other.bindings, func(a, b binding) bool { return a.rank <= b.rank })
}

func listOverloads(functions []*dwarfeval.Function) string {
	var names []string
	for _, fn := range functions[:min(len(functions), maxListedOverloads)] {
		names = append(names, fn.String())
	}
	if more := len(functions) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	return strings.Join(names, ", ")
}

// bindAll fits the arguments to a function. Unless the call names a template's instance, an argument is never
// converted to fit one, since the compiler would have made another instance for it.
func (e *evaluator) bindAll(fn *dwarfeval.Function, args []operand, namesInstance bool) ([]binding, error) {
	if len(args) < len(fn.Params) || len(args) > len(fn.Params) && !fn.Variadic {
		err := fmt.Errorf("%s does not take %d arguments", fn, len(args))
		if len(args) < len(fn.Params) && e.language == debuginfo.LanguageCPP {
			err = fmt.Errorf("%w (the debug info has no default arguments)", err)
		}
		return nil, err
	}
	bindings := make([]binding, len(args))
	for i, arg := range args {
		if i >= len(fn.Params) {
			bindings[i] = binding{lastResort, func() operand { return e.variadic(arg) }}
			continue
		}
		bindings[i] = e.bind(arg, fn.Params[i])
		isDeduced := isC(e.language) && !namesInstance && slices.ContainsFunc(fn.TypeArguments(), func(t *debuginfo.Type) bool {
			return sameType(t, withoutReference(fn.Params[i]))
		})
		if bindings[i].convert == nil || isDeduced && bindings[i].rank >= promoted {
			return nil, cmp.Or(arg.err, arg.refuse("does not fit parameter %d of %s", i+1, fn).err)
		}
	}
	return bindings, nil
}

func withoutReference(t *debuginfo.Type) *debuginfo.Type {
	if t.IsReference() {
		return t.Unaliased().Elem()
	}
	return t
}
