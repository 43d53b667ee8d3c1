//go:build !js

package symbols

import "github.com/wasmscope/wasmscope/objfile"

func openDebugSections(data objfile.Data) (objfile.File, error) { return objfile.Open(data) }
