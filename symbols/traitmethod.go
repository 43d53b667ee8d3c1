package symbols

import (
	"iter"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// findFunctions lists the functions that a name may stand for. Rust's DWARF puts the methods of
// trait implementations under {impl#0} and so on, so only their symbols tell whose they are.
func (m *Module) findFunctions(name string) iter.Seq[debuginfo.Entry] {
	return func(yield func(debuginfo.Entry) bool) {
		for e := range m.Info.Find(debuginfo.NameFunction, name, nil) {
			if !yield(e) {
				return
			}
		}
		split := strings.LastIndex(name, "::")
		if split <= 0 {
			return
		}
		for e := range m.Info.Find(debuginfo.NameFunction, name[split+len("::"):], nil) {
			if strings.HasPrefix(e.Declaration().Parent().Name(), "{impl#") &&
				isOwner(name[:split], plainName(e.Attr(debuginfo.AttrLinkageName).Text())) && !yield(e) {
				return
			}
		}
	}
}

// isOwner reports whether owner, which is Type, Trait or <Type as Trait>, has the method with a symbol.
func isOwner(owner, symbol string) bool {
	self, trait := implementation(symbol)
	if wantedSelf, wantedTrait := implementation(owner + "::"); wantedTrait != "" {
		return endsInPath(self, wantedSelf) && endsInPath(trait, wantedTrait)
	}
	return endsInPath(self, owner) || endsInPath(trait, owner)
}

// implementation takes apart <Type as Trait>::method and module::<impl Trait for Type>::method.
func implementation(symbol string) (self, trait string) {
	start, end := strings.Index(symbol, "<"), strings.LastIndex(symbol, ">::")
	if start < 0 || end < start {
		return "", ""
	}
	header, isImpl := strings.CutPrefix(symbol[start+1:end], "impl ")
	if trait, self, ok := strings.Cut(header, " for "); ok && isImpl {
		return self, trait
	}
	self, trait, _ = strings.Cut(header, " as ")
	return self, trait
}

// endsInPath reports whether a path ends in another, whatever their generic arguments.
func endsInPath(path, end string) bool {
	path, _, _ = strings.Cut(path, "<")
	end, _, _ = strings.Cut(end, "<")
	return end != "" && (path == end || strings.HasSuffix(path, "::"+end))
}
