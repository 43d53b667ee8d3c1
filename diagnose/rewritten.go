package diagnose

import "github.com/wasmscope/wasmscope/symbols"

const skipWasmOpt = "skip wasm-opt for debugging: link with --no-wasm-opt (clang) or at -O0 (emcc), or set wasm-opt = false (wasm-pack)"

// rewrittenLines says what Binaryen has done to the line tables.
func rewrittenLines(m *symbols.Module) []Finding {
	var findings []Finding
	for _, u := range m.Info.Units() {
		if table := u.Lines(); table.IsGarbled() {
			return []Finding{{Warning, TopicLines,
				"wasm-opt misread a line table with discriminators, which Zig writes: each function's lines end at its first discriminator",
				"debug the module as it was before wasm-opt"}}
		} else if table.IsRewritten() {
			findings = []Finding{{Note, TopicLines,
				"wasm-opt rewrote the lines and inlined calls, and loses some: a frame is marked uncertain where the code does not confirm it", skipWasmOpt}}
		}
	}
	return findings
}
