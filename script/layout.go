//go:build !js

package script

import (
	"errors"
	"fmt"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/layout"
	"github.com/wasmscope/wasmscope/symbols"
)

func (r *runner) layout(c call) (any, error) {
	var file, name string
	if err := c.unpack(&file, &name); err != nil {
		return nil, err
	}
	module, err := r.OpenModule(file)
	if err != nil {
		return nil, err
	}
	return findLayout(module, name)
}

func frameLayout(f *debugger.Frame, c call) (any, error) {
	var name string
	if err := c.unpack(&name); err != nil {
		return nil, err
	}
	if f.Module == nil {
		return nil, errors.New("a JavaScript frame has no types")
	}
	module, err := f.Module.Symbols()
	if err != nil {
		return nil, err
	}
	return findLayout(module, name)
}

func findLayout(module *symbols.Module, name string) (*layout.Layout, error) {
	if module.Info == nil {
		return nil, module.NoInfo
	}
	found, err := layout.Find(module.Info, name)
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, fmt.Errorf("%s: %w", module.Name(), module.UnknownType(name))
	case len(found) > 1:
		return nil, fmt.Errorf("%s names %d different types, such as %s and %s", name, len(found), found[0].Name, found[1].Name)
	}
	return found[0], nil
}

func spanData(span layout.Span) map[string]any {
	return map[string]any{"bitOffset": span.BitOffset, "bitSize": span.BitSize}
}

func layoutMemberList(l *layout.Layout) any {
	var members []map[string]any
	for _, m := range l.Members {
		data := spanData(m.Span)
		data["name"], data["type"] = m.Name, m.Type
		members = append(members, data)
	}
	return members
}

func layoutPadding(l *layout.Layout) any {
	var spans []map[string]any
	for _, span := range l.Padding {
		spans = append(spans, spanData(span))
	}
	return spans
}
