package crash

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/internal/qualified"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

const throwFunction = "__cxa_throw"

// ThrowSites returns where to pause a module to see each C++ throw, for [Stack.Throwing].
func ThrowSites(m *symbols.Module) (sites []objfile.CodeOffset) {
	c := Call{Module: m}
	imports := map[uint32]string{}
	for _, imported := range c.declared().Imports {
		if imported.Kind == objfile.ExternFunction {
			imports[imported.Index] = c.calleeName(imported.Index)
		}
	}
	bodies, _ := m.Wasm.Bodies()
	for _, body := range bodies {
		if m.SymbolName(m.Wasm.FunctionIndex(body)) == throwFunction {
			return []objfile.CodeOffset{entry(m.Wasm, body)}
		}
	}
	// The function is JavaScript, so its callers are paused. Those in a try block call it through a pointer.
	box := c.sandbox()
	for _, body := range bodies {
		if !mayThrow(m.Wasm, body, imports) {
			continue
		}
		c.Offset = body.Start
		c.traceUntil(func(t *tracer) bool {
			if t.at.Op != objfile.OpCall {
				return false
			}
			callee := imports[t.at.Index()]
			if pointer, isConstant := t.peek(3).constant(); callee == "invoke_viii" && isConstant {
				if function, found := box.Function(uint64(pointer)); found {
					callee = imports[function]
				}
			}
			if callee == throwFunction {
				sites = append(sites, t.at.Offset)
			}
			return false
		})
	}
	return sites
}

// mayThrow is a quick test of whether a function can hold a throw.
func mayThrow(wasm *objfile.Wasm, body objfile.Body, imports map[uint32]string) bool {
	for d := wasm.Decode(body); d.Next(); {
		if d.Op == objfile.OpCall && (imports[d.Index()] == throwFunction || imports[d.Index()] == "invoke_viii") {
			return true
		}
	}
	return false
}

// Throwing describes the exception at a pause at one of [ThrowSites]. If a type is named, with or without its
// namespaces, it is false unless the exception is of that type or derives from it.
func (s Stack) Throwing(wantedType string) (description string, matches bool) {
	e := &cppException{call: s[0]}
	var hasObject, hasType bool
	if s[0].name() != throwFunction {
		t := s[0].trace()
		e.object, hasObject = t.operand(2)
		e.typeInfo, hasType = t.operand(1)
	} else if args, known := s.arguments(0, 2); known {
		e.object, e.typeInfo, hasObject, hasType = args[0], args[1], true, true
	}
	if !hasObject || !hasType {
		return "an exception whose type cannot be read", true
	}
	withoutSpaces := func(name string) string { return strings.ReplaceAll(name, " ", "") }
	wanted := withoutSpaces(strings.TrimPrefix(wantedType, "::"))
	if wanted != "" && !slices.ContainsFunc(e.parts(), func(p part) bool {
		name := withoutSpaces(typeName(p.mangled))
		return name == wanted || qualified.EndsIn(qualified.WithoutArguments(name), wanted) || name == "charconst*" && wanted == "constchar*"
	}) {
		return "", false
	}
	return e.String(), true
}
