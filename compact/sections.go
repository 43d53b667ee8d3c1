package compact

import (
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
)

const (
	buildIDSection   = "build_id"
	debugLinkSection = "external_debug_info"
)

func isDWARF(s objfile.Section) bool { return strings.HasPrefix(s.Name, ".debug_") }

func isCodeMetadata(s objfile.Section) bool { return strings.HasPrefix(s.Name, "metadata.code.") }

// holdsNoOffsets reports whether a custom section is known to stay right when code moves.
func holdsNoOffsets(name string) bool {
	switch name {
	case "name", "producers", "target_features", "dylink", "dylink.0", buildIDSection, debugLinkSection,
		"emscripten_metadata", "__wasm_bindgen_unstable", ".llvmbc", ".llvmcmd", "go:buildid", retiredLinkSection:
		return true
	}
	return strings.HasPrefix(name, "component-type") || strings.HasPrefix(name, "llvm.func_attr.")
}
