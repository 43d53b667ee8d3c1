//go:build js && !noextension

package main

import (
	"context"

	"github.com/wasmscope/wasmscope/extension"
)

// plugin serves extension/ts/plugin.ts, in DevTools and in Node.
var plugin = extension.NewPlugin(getter, extension.Reader{
	Slot:   asking[extension.SlotRequest, extension.SlotReply]("devtools.slot"),
	Memory: asking[extension.MemoryRequest, []byte]("devtools.memory"),
})

func init() {
	handle("plugin.addRawModule", addRawModule)
	handle("plugin.removeRawModule", effect(plugin.RemoveRawModule))
	handle("plugin.sourceLocationToRawLocation", query(plugin.SourceLocationToRawLocation))
	handle("plugin.rawLocationToSourceLocation", query(plugin.RawLocationToSourceLocation))
	handle("plugin.getMappedLines", query(plugin.MappedLines))
	handle("plugin.getFunctionInfo", query(plugin.FunctionInfo))
	handle("plugin.getInlinedFunctionRanges", query(plugin.InlinedFunctionRanges))
	handle("plugin.getInlinedCalleesRanges", query(plugin.InlinedCalleesRanges))
	handle("plugin.listVariablesInScope", query(plugin.VariablesInScope))
	handle("plugin.getScopeInfo", query(extension.DescribeScope))
	handle("plugin.evaluate", plugin.Evaluate)
	handle("plugin.getProperties", plugin.Properties)
	handle("plugin.releaseObject", effect(plugin.ReleaseObject))
	handle("plugin.sourceText", plugin.SourceText)
}

type rawModule struct {
	extension.RawModule
	Code sharedBytes `json:"code"`
}

func addRawModule(ctx context.Context, params rawModule) (result any, err error) {
	if params.Code != 0 {
		if params.RawModule.Code, err = params.Code.data(); err != nil {
			return nil, err
		}
	}
	return plugin.AddRawModule(ctx, params.RawModule)
}

// asking returns a function that calls a method of the page.
func asking[Params, Result any](name string) func(context.Context, Params) (Result, error) {
	return func(ctx context.Context, params Params) (result Result, err error) {
		err = ask(ctx, name, params, &result)
		return result, err
	}
}

// query adapts a function that cannot fail for handle.
func query[Params, Result any](fn func(Params) Result) func(context.Context, Params) (Result, error) {
	return func(_ context.Context, params Params) (Result, error) { return fn(params), nil }
}

// effect adapts a function without results for handle.
func effect[Params any](fn func(Params)) func(context.Context, Params) (none, error) {
	return query(func(params Params) none { fn(params); return nil })
}
