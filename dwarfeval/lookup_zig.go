package dwarfeval

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// resolveInZig takes a name that is no local for a declaration that the function can see. A bare
// name is never a tag, and may be that of a local that was optimised away.
func (f *Frame) resolveInZig(everywhere finder, name string) meaning {
	visible := func(kind debuginfo.NameKind, name string) iter.Seq[debuginfo.Entry] {
		return slices.Values(slices.DeleteFunc(slices.Collect(everywhere(kind, name)), func(e debuginfo.Entry) bool { return !f.seesInZig(e) }))
	}
	finders := []finder{visible}
	if !f.trust.IsOptimised() {
		finders = append(finders, everywhere) // No local can be missing, so the user means something further away.
	}
	for _, find := range finders {
		if found, ok := f.globalVariable(find, name); ok {
			return found
		}
		for e := range find(debuginfo.NameFunction, "::"+name) {
			return meaning{value: f.Temporary(e.Declaration().AsType(), nil)}
		}
	}
	missing := f.missing(name)
	if f.trust.IsOptimised() && errors.Is(missing.Err, ErrNotFound) {
		missing.Err = fmt.Errorf("%w, or it is optimised out: Zig leaves such a variable out of the debug info", missing.Err)
	}
	return meaning{value: missing}
}

// seesInZig reports whether a declaration is exported, or is in the function's file and in
// no container but those around the function. Only linkage names show containers: file.Type.name.
func (f *Frame) seesInZig(e debuginfo.Entry) bool {
	function := f.trust.Scope().Call().Entry
	linkage := cmp.Or(e.Attr(debuginfo.AttrLinkageName).Text(), e.Name())
	container, isContained := strings.CutSuffix(linkage, "."+e.Name())
	if !isContained {
		return e.Flag(debuginfo.AttrExternal)
	}
	file := f.program.module.Path(function.Declared().File)
	isOfFile := file == f.program.module.Path(e.Declared().File) && strings.HasSuffix(file, container[strings.LastIndex(container, ".")+1:]+".zig")
	return isOfFile || strings.HasPrefix(function.Attr(debuginfo.AttrLinkageName).Text(), container+".")
}
