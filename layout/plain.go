package layout

import (
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// A derived class never reuses the tail padding of "plain old data". ELF targets take that
// term from C++03; WebAssembly takes it from C++11, which allows bases and private members.

func alwaysPlain(*Layout) bool { return true }
func neverPlain(*Layout) bool  { return false }

// looksPlain reports whether the debug info shows nothing that keeps l from being plain old data.
func looksPlain(l *Layout) bool {
	if l.source == nil || !l.source.Entry.Exists() {
		return true
	}
	relaxed, pending := isWasm(l.source.Entry.Unit().Info()), []*Layout{l}
	for steps := 0; len(pending) > 0 && steps < maxClassSteps; steps++ {
		l, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if l.Elem != nil {
			pending = append(pending, l.Elem)
		}
		if l.class.dynamic || l.source != nil && !declaresPlainData(l.source, relaxed) || l.classesWithData() > 1 {
			return false
		}
		for i := range l.Members {
			pending = append(pending, l.Members[i].Layout)
		}
	}
	return true
}

// classesWithData counts how many of l and its direct bases have data members.
func (l *Layout) classesWithData() int {
	bases, own := 0, 0
	for i := range l.Members {
		if m := &l.Members[i]; !m.IsBase() {
			own = 1
		} else if !m.Layout.IsEmpty() {
			bases++
		}
	}
	return bases + own
}

func declaresPlainData(t *debuginfo.Type, relaxed bool) bool {
	if !t.IsRecord() {
		return t.Kind != debuginfo.KindReference && t.Kind != debuginfo.KindRValueReference
	}
	var public, others bool
	for _, m := range t.Members() {
		switch {
		case m.IsBase && !relaxed:
			return false
		case m.IsBase || m.IsStatic:
		case isPublic(t, m):
			public = true
		default:
			others = true
		}
	}
	return (!others || relaxed && !public) && !hasSpecialMembers(t)
}

func isPublic(t *debuginfo.Type, m debuginfo.Member) bool {
	const attrAccessibility, accessPublic = 0x32, 1
	access, stated := m.Entry.Uint(attrAccessibility)
	return access == accessPublic || !stated && t.Entry.Tag() != debuginfo.TagClassType
}

func hasSpecialMembers(t *debuginfo.Type) bool {
	constructor, _, _ := strings.Cut(t.Entry.Name(), "<")
	for child := range t.Entry.Children() {
		name, _, _ := strings.Cut(child.Name(), "<")
		if child.Tag() == debuginfo.TagSubprogram && (name == constructor || name == "~"+constructor || name == "operator=") {
			return true
		}
	}
	return false
}

// isWasm tells the target by where a function keeps its frame, since DWARF does not name it.
func isWasm(info *debuginfo.Info) bool {
	const opWasmLocation = 0xed
	for _, u := range info.Units() {
		for _, f := range u.Functions() {
			if base, ok := f.Entry.Attr(debuginfo.AttrFrameBase).Block(); ok && len(base) > 0 {
				return base[0] == opWasmLocation
			}
		}
	}
	return true
}
