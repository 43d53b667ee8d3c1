package symbols

import "github.com/wasmscope/wasmscope/objfile"

// openDebugSections reads only WebAssembly: the browser's core leaves ELF out.
func openDebugSections(data objfile.Data) (objfile.File, error) { return objfile.OpenWasm(data) }
