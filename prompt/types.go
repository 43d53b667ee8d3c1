//go:build !js

package prompt

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/layout"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

func (p *prompt) whatis(ctx context.Context, text string) error {
	if text == "" {
		return errUsage
	}
	scope, err := p.scope(ctx)
	if err != nil {
		return err
	}
	v, err := expr.Read(scope, text)
	if err == nil {
		p.print("type = %s", v.TypeName())
	} else if variable := scope.Lookup(text); variable.Exists() {
		p.print("type = %s", variable.TypeName())
	} else if t, notType := expr.ParseType(scope, text); notType == nil {
		p.print("type = %s", dwarfeval.SourceName(t.Unaliased().Name()))
	} else {
		return err
	}
	return nil
}

// layout prints the bytes of a value, or else the members and padding of a type.
func (p *prompt) layout(ctx context.Context, text string) error {
	if text == "" {
		return errUsage
	}
	v, err := p.read(ctx, text)
	if err != nil {
		return p.layoutOfType(text)
	}
	if v.Type.Unaliased().Kind == debuginfo.KindPointer {
		v, text = v.Deref(), "*"+text
	}
	shown := v.Named(text).Snapshot(dwarfeval.SnapshotOptions{Bytes: true})
	if object := inspect.Shown(shown); shown.Error == "" && !inspect.IsStruct(object) && !view.HasPadding(object) {
		return fmt.Errorf("%s is a %s, which has no members to lay out: x shows its bytes", text, shown.Type)
	}
	return p.out.Value(shown)
}

// ptype prints the declaration of a type, or of an expression's type.
func (p *prompt) ptype(ctx context.Context, text string) error {
	v, err := p.read(ctx, text)
	if err != nil {
		if err := p.layoutOfType(text); text == "" || err != nil && p.whatis(ctx, text) != nil {
			return err
		}
		return nil
	}
	p.print("type = %s", v.TypeName())
	if v.Type.Unaliased().Kind == debuginfo.KindPointer {
		v = v.Deref()
	}
	if l, err := v.Layout(); err == nil && v.Type.Underlying().IsRecord() {
		return p.out.Layouts([]*layout.Layout{l})
	}
	return nil
}

func (p *prompt) layoutOfType(name string) error {
	if name == "" {
		return errUsage
	}
	return p.inAnyModule(func(_ *debugger.Module, module *symbols.Module) error {
		if module.Info == nil {
			return module.NoInfo
		}
		found, err := layout.Find(module.Info, name)
		if err != nil {
			return err
		} else if len(found) == 0 {
			return module.UnknownType(name)
		}
		return p.out.Layouts(found)
	})
}

// searching returns the command that prints what the modules have, where it matches a regular expression. The
// first column is what is matched.
func searching(rowsOf func(*symbols.Module) [][]string) func(*prompt, context.Context, string) error {
	return func(p *prompt, _ context.Context, pattern string) error {
		matcher, err := regexp.Compile(pattern)
		if err != nil {
			return err
		}
		modules := p.readableModules()
		if len(modules) == 0 {
			return errNoModule
		}
		var rows [][]string
		for _, module := range modules {
			rows = append(rows, slices.DeleteFunc(rowsOf(module), func(row []string) bool { return !matcher.MatchString(row[0]) })...)
		}
		if len(rows) == 0 {
			p.print("Nothing matches.")
		}
		slices.SortFunc(rows, slices.Compare)
		return p.out.Table(slices.CompactFunc(rows, slices.Equal))
	}
}

func functionRows(module *symbols.Module) (rows [][]string) {
	for _, f := range module.Functions() {
		at := view.Frame{Function: f.Name, File: f.File, Line: f.Line}.Brief()
		rows = append(rows, []string{at.Function, at.Place()})
	}
	return rows
}

func sourceRows(module *symbols.Module) (rows [][]string) {
	for _, path := range module.Sources() {
		rows = append(rows, []string{path})
	}
	return rows
}

func moduleRows(module *symbols.Module) [][]string {
	state := "has debug information"
	if module.NoLines != nil {
		state = module.NoLines.Error()
	} else if module.NoInfo != nil {
		state = module.NoInfo.Error()
	}
	return [][]string{{module.Name(), state}}
}
