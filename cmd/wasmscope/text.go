//go:build !js

package main

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readText reads what a person saved or piped: UTF-8, or the UTF-16 that PowerShell writes.
func readText(r io.Reader) (string, error) {
	text, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	return string(text), err
}
