// Package instrument adds watchpoints and memory checks to a module, and reads what they record.
//
// V8 has no data breakpoints, so the checks are code. [Rewrite] makes a twin of a module that calls hooks, and the
// JavaScript in [Agent] runs that twin in place of the module and supplies the hooks. Everything is appended and
// nothing is imported, so each index in the debug information and in the program's JavaScript still holds.
package instrument

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/wasmscope/wasmscope/objfile"
)

// Checks says which checks a module gets.
type Checks struct {
	// Watch checks each write against the watched ranges.
	Watch bool `json:"watch,omitempty"`
	// Memory checks accesses, frees and the depth of the stack, and records who allocated each block.
	Memory bool `json:"memory,omitempty"`
}

// Any reports whether there is a reason to rewrite.
func (c Checks) Any() bool { return c.Watch || c.Memory }

// Options says how to rewrite a module.
type Options struct {
	Checks
	// Names is the file whose name section describes the module, if the module itself was stripped.
	Names *objfile.Wasm
	// StaticEnd, if set, returns an address up to which the module is known to keep static data. It is called only
	// where that is the best bound for the stack or the heap.
	StaticEnd func() uint64
	// IsInlined, if set, reports whether the debug information has an inlined copy of a function.
	IsInlined func(function string) bool
}

// Twin is a module with checks. It has no custom sections.
type Twin struct {
	Module objfile.Output
	// Manifest tells the agent about the module.
	Manifest Manifest
	// Unchecked says which of the checks that were asked for cannot be made, and why.
	Unchecked []string
	*Offsets
}

// Rewrite returns the twin of a module.
func Rewrite(ctx context.Context, w *objfile.Wasm, options Options) (*Twin, error) {
	r, err := newRewriter(w, options)
	if err != nil {
		return nil, err
	}
	for _, body := range r.bodies {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := r.rewriteBody(body); err != nil {
			return nil, fmt.Errorf("function %d: %w", w.FunctionIndex(body), err)
		}
	}
	manifest := r.finish()
	module, codeStart, err := r.writeModule()
	if err != nil {
		return nil, err
	}
	r.offsets.firstBody = codeStart
	return &Twin{Module: module, Manifest: manifest, Unchecked: r.unchecked, Offsets: &r.offsets}, nil
}

// rewriter holds what is known of one module, and what has been added to it so far.
type rewriter struct {
	Options
	additions
	wasm    *objfile.Wasm
	iface   *objfile.Interface
	bodies  []objfile.Body
	code    []byte // the original code section
	address objfile.ValueType

	hooks   hooks
	watch   *watcher       // nil without that check
	checker *memoryChecker // likewise

	accesses  map[objfile.Opcode]*access
	body      bodyWriter
	written   []byte // the rewritten bodies, each after its size
	offsets   Offsets
	unchecked []string
}

func newRewriter(w *objfile.Wasm, options Options) (*rewriter, error) {
	if options.Names == nil {
		options.Names = w
	}
	r := &rewriter{Options: options, wasm: w, address: objfile.I32, accesses: map[objfile.Opcode]*access{}}
	var ifaceErr, bodiesErr, codeErr error
	r.iface, ifaceErr = w.Interface()
	r.bodies, bodiesErr = w.Bodies()
	r.code, codeErr = w.Code().All()
	switch err := errors.Join(ifaceErr, bodiesErr, codeErr); {
	case err != nil:
		return nil, err
	case len(r.iface.Memories) == 0:
		return nil, errors.New("it has no linear memory")
	case r.iface.ImportedFunctions+len(r.bodies) != len(r.iface.FunctionTypes):
		return nil, errors.New("its function and code sections disagree")
	}
	if r.iface.Memories[0].Is64 {
		r.address = objfile.I64
	}
	r.additions = newAdditions(w, r.iface)
	r.offsets.original = w
	r.written = make([]byte, 0, 2*len(r.code))
	r.hooks = newHooks(r)
	if options.Watch {
		r.watch = newWatcher(r)
	}
	if options.Memory {
		r.checker = newMemoryChecker(r)
	}
	return r, nil
}

// functionName returns what the linker called a function, or else the name under which it is exported.
func (r *rewriter) functionName(index uint32) string {
	if name := r.Names.Names().Function(index); name != "" {
		return name
	}
	return r.exportedFunctions[index]
}

func (r *rewriter) isImport(function uint32) bool { return int(function) < r.iface.ImportedFunctions }

func (r *rewriter) hasExport(name string) bool {
	return slices.ContainsFunc(r.iface.Exports, func(export objfile.Export) bool { return export.Name == name })
}

// finish exports what the agent needs, and describes it.
func (r *rewriter) finish() Manifest {
	manifest := Manifest{
		Checks: r.Checks, Is64: r.address == objfile.I64, Shared: r.iface.Memories[0].Shared,
		Hooks: hookNames[:], HookModule: hookModule(), Prefix: exportPrefix,
	}
	r.export("memory", objfile.ExternMemory, 0)
	// The agent calls the start function itself, once the hooks are in place.
	if start, ok := r.wasm.StartFunction(); ok {
		r.export("start", objfile.ExternFunction, start)
		manifest.StartIsLinkers = isLinkers(r.functionName(start))
	}
	if r.checker != nil {
		r.checker.finish(&manifest)
	}
	return manifest
}

// Bytes returns what the agent must receive. If the original has a name section, that ends with the header of
// one, to which the agent adds the names; size counts those too.
func (t *Twin) Bytes() (bytes []byte, size int64, err error) {
	whole := slices.Clone(t.Module)
	names := t.original.Custom("name")
	if names.Size() > 0 {
		whole.Add(objfile.SectionCustom, "name", names)
	}
	bytes = make([]byte, whole.Size()-names.Size())
	_, err = io.ReadFull(whole.Reader(), bytes)
	return bytes, whole.Size(), err
}
