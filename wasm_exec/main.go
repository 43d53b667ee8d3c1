//go:build js

// Command wasm_exec is wasmscope's core as a WebAssembly program. The loader in ts/ runs it in a
// worker for the extension, the standalone page and Node.
//
// It is the only Go code that touches JavaScript. Each face has one file here that registers its
// plain Go methods with handle. The build tags nopage and noextension each leave one face out.
package main

import (
	"runtime/debug"

	"github.com/wasmscope/wasmscope/internal/warmup"
)

// memoryLimit makes the collector work harder well before wasm's 4 GiB of addresses run out.
const memoryLimit = 3 << 30

func main() {
	debug.SetMemoryLimit(memoryLimit)
	warmup.PutOffCollecting()
	listen()
	select {}
}
