package expr

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/internal/qualified"
)

// This file finds which of the program's functions a call means, and runs it.

var errNotEvaluated = errors.New("it is not evaluated here")

// call evaluates a call. Each is made at most once, however often its operand is looked at.
func (e *evaluator) call(s *callSyntax) operand {
	if result, made := e.called[s]; made {
		return result
	}
	result := e.resolveCall(s)
	if e.called != nil {
		e.called[s] = result
	}
	return result
}

func (e *evaluator) resolveCall(s *callSyntax) operand {
	switch {
	case s.callee != nil:
		return e.callValue(s, e.eval(s.callee))
	case s.receiver != nil:
		return e.callMethod(s)
	}
	if result, known := e.libraryFunction(s); known {
		return result
	}
	if e.caller == nil {
		return e.notCallable(s)
	}
	if v := e.frame.Lookup(s.name); v.Exists() && v.Type.Unaliased().Kind != debuginfo.KindFunction {
		return e.callValue(s, e.object(v, site{}).from(s.name))
	}
	if e.language == debuginfo.LanguageCPP && e.isVariable("this") {
		if methods := e.value(e.pointee(e.name("this"))).Methods(s.name); len(methods) > 0 {
			return e.invoke(s, methods, nil)
		}
	}
	if functions := e.frame.Functions(s.name); len(functions) > 0 {
		return e.invoke(s, functions, nil)
	}
	return e.abort(fmt.Errorf("no function named %s has debug info: it may be unused, a macro, or from a library built without -g", s.name))
}

func (e *evaluator) notCallable(s *callSyntax) operand {
	return e.abort(fmt.Errorf("%s cannot be evaluated here: the program's functions are called only by --print, a script, the prompt or wasmscope's console", s.source()))
}

// callMethod works out what it can of the standard library's methods, and leaves the rest to the program.
func (e *evaluator) callMethod(s *callSyntax) operand {
	if owner, isName := s.receiver.(*nameSyntax); isName && e.language == debuginfo.LanguageZig && e.caller != nil && !e.frame.Lookup(owner.name).Exists() {
		if functions := e.frame.FunctionsOf(owner.name, s.name); len(functions) > 0 {
			return e.invoke(s, functions, nil)
		}
	}
	x := e.eval(s.receiver)
	object := e.receiver(x, s.arrow)
	if !isOwnRecord(object.typ) || e.caller == nil || len(e.value(object).Methods(s.name)) == 0 {
		result, known := e.libraryMethod(x, s)
		needsCall := result.err != nil && isOwnRecord(object.typ) && object.err == nil && !e.compiling
		if known && !needsCall {
			return result
		}
	}
	switch {
	case e.caller == nil:
		return e.notCallable(s)
	case object.typ == nil:
		return object
	}
	// Rust looks for the method at each step through references and smart pointers.
	for _, candidate := range []operand{object, e.pointee(object)} {
		if candidate.typ == nil {
			continue
		}
		if methods := e.value(candidate).Methods(s.name); len(methods) > 0 {
			return e.invoke(s, methods, &candidate)
		}
	}
	if member := e.member(x, s.name); member.typ != nil {
		return e.callValue(s, member.from(x.source+"."+s.name))
	}
	return unknown(cmp.Or(object.err, object.refuse("has no method %s with debug info", s.name).err))
}

// receiver gives the object whose method is called. In C++, p.get() is the smart pointer's and p->get() its target's.
func (e *evaluator) receiver(x operand, arrow bool) operand {
	if arrow && isIterator(x) {
		return e.deref(x).from(x.source)
	}
	if arrow || e.language == debuginfo.LanguageZig {
		return e.pointee(x).from(x.source)
	}
	for i := 0; i < maxIndirections && x.kind() == debuginfo.KindPointer; i++ {
		x = e.deref(x).from(x.source)
	}
	if e.language == debuginfo.LanguageRust {
		if target := e.pointee(x); isOwnRecord(target.typ) && isLibraryPointer(x.typ) {
			return target.from(x.source)
		}
	}
	return x
}

// isLibraryPointer reports whether t is one of Rust's pointers that pass method calls on to their target.
func isLibraryPointer(t *debuginfo.Type) bool {
	return t != nil && (strings.HasPrefix(t.Name(), "&") || strings.HasPrefix(t.Name(), "alloc::"))
}

// isOwnRecord reports whether t is a struct or class from outside the standard libraries.
func isOwnRecord(t *debuginfo.Type) bool {
	if t == nil || !t.Unaliased().IsRecord() {
		return false
	}
	switch name := t.Unaliased().Name(); qualified.Parts(name)[0] {
	case "std", "core", "alloc":
		return false
	default:
		return !strings.ContainsAny(name[:min(1, len(name))], "&*[?")
	}
}

// callValue calls a function pointer, or a C++ object that has an operator().
func (e *evaluator) callValue(s *callSyntax, x operand) operand {
	if x.kind() == debuginfo.KindFunction && x.address != nil {
		x = x.address() // (*f)(x) is f(x).
	}
	switch {
	case x.typ == nil:
		return x
	case e.caller == nil:
		return e.notCallable(s)
	case x.kind() == debuginfo.KindPointer && x.elem().Unaliased().Kind == debuginfo.KindFunction:
		pointer := e.load(x)
		if pointer.err == nil && pointer.n.isZero() {
			pointer.err = errNull
		}
		if pointer.err != nil {
			return unknown(pointer.err).from(x.source)
		}
		return e.invoke(s, []*dwarfeval.Function{e.frame.FunctionAt(x.elem(), pointer.n.integer.Uint64())}, nil)
	}
	if methods := e.value(x).Methods("operator()"); len(methods) > 0 {
		return e.invoke(s, methods, &x)
	}
	return x.refuse("cannot be called")
}

// invoke chooses among overloads, and runs the one that fits. The receiver is nil for a plain function.
func (e *evaluator) invoke(s *callSyntax, candidates []*dwarfeval.Function, receiver *operand) operand {
	var args []operand
	if receiver != nil && !isC(e.language) {
		args = append(args, *receiver)
	}
	for _, tree := range s.args {
		args = append(args, e.argument(tree, candidates, len(args)))
	}
	for _, arg := range args {
		if arg.typ == nil {
			return arg
		}
	}
	chosen, err := e.bestOverload(candidates, args, s.name, receiver != nil && dwarfeval.IsConst(receiver.typ))
	if err != nil {
		return unknown(err)
	}
	result := operand{typ: chosen.Result(), js: jsUndecided}
	if result.typ.IsReference() {
		result.typ = result.elem()
	}
	if result.err = e.fatal; result.err == nil && e.skipping {
		result.err = errNotEvaluated
	}
	if result.err == nil && receiver != nil {
		result.err = receiver.err
	}
	if result.err == nil {
		var value *dwarfeval.Value
		if value, result.err = e.run(chosen); result.err == nil {
			return e.object(value, site{})
		}
	}
	return e.part(result, e.frame.Temporary(result.typ, nil), site{})
}

// argument evaluates one. Rust and Zig take the type of a literal from the parameter.
func (e *evaluator) argument(tree syntax, candidates []*dwarfeval.Function, position int) operand {
	if e.language == debuginfo.LanguageRust {
		tree = withoutBorrow(tree)
	}
	if params := candidates[0].Params; len(candidates) == 1 && position < len(params) {
		if peer := (operand{typ: params[position]}); peer.kind() == debuginfo.KindBase || peer.kind() == debuginfo.KindEnum {
			return e.evalBeside(tree, peer)
		}
	}
	return e.eval(tree)
}

func (e *evaluator) run(chosen overload) (*dwarfeval.Value, error) {
	var args dwarfeval.Arguments
	if chosen.Object != nil {
		this := e.reference(e.object(chosen.Object, site{}).from("the object"), !chosen.IsConst)
		if this.err != nil {
			return nil, this.err
		}
		args.Object = this.n.integer.Uint64()
	}
	for _, binding := range chosen.bindings {
		arg := binding.convert()
		if e.note(arg); arg.err != nil {
			return nil, arg.err
		}
		args.Values = append(args.Values, e.value(arg))
	}
	if e.uncertain != "" {
		return nil, fmt.Errorf("%s may be stale here, so %s was not called", e.uncertain, chosen.Name)
	}
	return e.caller.Call(chosen.Function, args)
}

// unless evaluates an operand that C would not evaluate if skip is set, for its type alone.
func (e *evaluator) unless(skip bool, tree syntax) operand {
	before := e.skipping
	defer func() { e.skipping = before }()
	e.skipping = before || skip
	return e.eval(tree)
}

// branch evaluates an operand that counts only if a test came out one way.
func (e *evaluator) branch(test operand, taken bool, tree syntax) operand {
	return e.unless(test.err != nil || test.n.isZero() == taken, tree)
}
