package dwarfeval

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
)

// withAsyncArguments lists each argument of a Rust async function once. DWARF has it twice:
// as the future took it, and as the variable into which the body moves it when first polled.
func (f *Frame) withAsyncArguments(variables []Variable) []Variable {
	call := f.trust.Scope().Call()
	if f.Language() != debuginfo.LanguageRust || !strings.HasPrefix(call.Entry.Name(), "{async_fn#") {
		return variables
	}
	for i := 0; i < len(variables) && variables[i].scope == call; i++ {
		taken := variables[i]
		if taken.Name == "_task_context" {
			continue
		}
		moved := slices.IndexFunc(variables, func(v Variable) bool {
			return v.scope != call && v.Name == taken.Name && localLine(v.entry) == localLine(taken.entry)
		})
		if moved >= 0 {
			variables[i] = variables[moved]
			variables[i].onEntry = &taken
			variables = slices.Delete(variables, moved, moved+1)
		}
		variables[i].Kind = Argument
	}
	return variables
}

// readOnEntry reads the argument that a future or a coroutine was made with, for when the body's copy is gone.
func (f *Frame) readOnEntry(v Variable) (*Value, bool) {
	// What the argument owned has moved on with it.
	if v.onEntry == nil || OwnsMemory(v.Type()) {
		return nil, false
	}
	value := f.Read(*v.onEntry)
	data, err := value.Bytes()
	if err != nil || value.Uncertain {
		return nil, false
	}
	// A copy, because nothing would read an edit of the original.
	return (&Value{frame: f, Recovered: true}).derive(v.Name, v.Type(), immediate(data)), true
}

// withCoroutineCopies leads a C++ coroutine's arguments to the copies in its frame, which are
// what its body uses. Until the first suspension, DWARF names the originals.
func (f *Frame) withCoroutineCopies(variables []Variable) []Variable {
	call := f.trust.Scope().Call()
	if f.Language() != debuginfo.LanguageCPP || f.trust.Line() <= call.Entry.Declared().Line {
		return variables
	}
	declared := trust.DeclaredIn(call.Entry)
	at := slices.IndexFunc(declared, func(e debuginfo.Entry) bool { return e.Name() == trust.CoroutineFrame })
	// The second test decodes the function, which merely listing variables should not have to wait for.
	if at < 0 || f.trust.IsOptimised() {
		return variables
	}
	frame := Variable{Kind: Local, entry: declared[at], scope: call}
	members := frame.Type().Unaliased().Members()
	for i, v := range variables {
		copied := slices.IndexFunc(members, func(m debuginfo.Member) bool { return m.Name == v.Name && m.Type == v.Type() })
		if v.Kind == Argument && v.Name != "this" && copied >= 0 {
			variables[i].capture, variables[i].onEntry = &capture{frame, members[copied]}, &v
		}
	}
	return variables
}
