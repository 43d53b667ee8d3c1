package sandbox

import (
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/objfile"
)

// form is what an opcode's name says of it, taken apart once so that running it costs little.
type form struct {
	kind, name string // as in "i32" and "add"
	pops       int
	// size is how many bytes it reads or writes, and isPlain says that it only loads or stores them.
	size                    int
	writes, isPlain, signed bool
}

var forms sync.Map // by opcode

func formOf(op objfile.Opcode) *form {
	if known, ok := forms.Load(op); ok {
		return known.(*form)
	}
	f := &form{}
	// Nothing else runs in the sandbox, so atomic loads and stores are plain ones here.
	f.kind, f.name, _ = strings.Cut(strings.Replace(op.String(), "atomic.", "", 1), ".")
	f.pops, _, _ = op.StackEffect()
	f.size, f.writes = op.Access()
	operation := strings.TrimRight(f.name, "0123456789_su")
	f.isPlain, f.signed = operation == "load" || operation == "store", strings.HasSuffix(f.name, "_s")
	forms.Store(op, f)
	return f
}
