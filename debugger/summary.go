package debugger

import (
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
)

// SetSummaries replaces the user's one-line texts for types, in all modules. Each is as "Vec2=({x}, {y})".
// The good ones count even if there is an error.
func (c *Cache) SetSummaries(rules []string) error {
	summaries, err := expr.ParseSummaries(rules)
	c.summaries.Store(summaries)
	return err
}

// SetSummaries is [Cache.SetSummaries] for the session's modules.
func (s *Session) SetSummaries(rules []string) error { return s.options.Modules.SetSummaries(rules) }

func (c *Cache) summaryFor(t *debuginfo.Type) func(*dwarfeval.Frame) string {
	return c.summaries.Load().For(t)
}
