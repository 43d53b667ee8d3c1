// Package examples embeds the bundled example: a C program that passes a
// padded struct by value, the module built from it, and a page that runs it.
package examples

import "embed"

// The example's files within [Files], and a good place to stop in it.
const (
	Page       = "potions.html"
	Module     = "potions.wasm"
	Source     = "src/potions.c"
	Breakpoint = "potions.c:34"
)

// Files holds the page and everything that it loads.
//
//go:embed potions.html potions.wasm src/potions.c
var Files embed.FS
