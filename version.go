// Package wasmscope holds what the whole product shares. The debugger's Go API is in the
// package debugger.
package wasmscope

import (
	_ "embed"
	"encoding/json"
)

//go:embed manifest.json
var manifest []byte

// Version is the product's version. It is written once, in the extension's manifest.
func Version() string {
	var fields struct{ Version string }
	if err := json.Unmarshal(manifest, &fields); err != nil {
		panic(err)
	}
	return fields.Version
}
