//go:build !js

package symbols

import "github.com/wasmscope/wasmscope/objfile"

func openDebugSections(data objfile.Data) (DebugSections, error) {
	file, err := objfile.Open(data)
	if err != nil {
		return nil, err
	}
	return file.(DebugSections), nil
}
