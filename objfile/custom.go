package objfile

import (
	"slices"
	"unicode/utf8"
)

// BuildID returns the contents of the build_id section, or nil.
func (w *Wasm) BuildID() []byte { return w.customVector("build_id") }

// ExternalDebugInfo returns the URL of the module's side file as it is written, or "". Tools
// append a link without removing an earlier one, and by convention the last that is sound counts.
func (w *Wasm) ExternalDebugInfo() string {
	for _, s := range slices.Backward(w.Sections) {
		if s.Name != "external_debug_info" {
			continue
		}
		c := cursorOver(s.Data)
		if url := c.Name(); url != "" && utf8.ValidString(url) {
			return url
		}
	}
	return ""
}

// SourceMapURL returns the URL of the module's source map, or "".
func (w *Wasm) SourceMapURL() string { return string(w.customVector("sourceMappingURL")) }

func (w *Wasm) customVector(name string) []byte {
	c := cursorOver(w.Custom(name))
	return c.Bytes(c.ULEB())
}

// Producer is an entry of the producers section.
type Producer struct {
	Field         string // "language", "processed-by" or "sdk"
	Name, Version string
}

// Producers lists the tools that say they made the module.
func (w *Wasm) Producers() (producers []Producer) {
	c := cursorOver(w.Custom("producers"))
	for range c.Count() {
		field := c.Name()
		for range c.Count() {
			p := Producer{field, c.Name(), c.Name()}
			if c.Err() != nil {
				return producers
			}
			producers = append(producers, p)
		}
	}
	return producers
}
