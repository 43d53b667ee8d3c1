package layout

import (
	"iter"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
)

// maxFound bounds the definitions that [Find] looks at, since each unit repeats them.
const maxFound = 1 << 14

// BareName strips the keyword and the spaces from a type's name.
func BareName(name string) string {
	for _, keyword := range []Kind{Struct, Class, Union, Enum} {
		name = strings.TrimPrefix(strings.TrimSpace(name), string(keyword)+" ")
	}
	return strings.TrimSpace(name)
}

// Find returns the layouts of the types that a name stands for, as people type it: "Point",
// "struct Point" or "geo::Point". A type of exactly that name hides the others. It
// returns none, and no error, if no type has the name.
func Find(info *debuginfo.Info, name string) ([]*Layout, error) {
	name = BareName(name)
	if found, err := layoutsNamed(name, info.Find(debuginfo.NameType, name, nil)); found != nil || err != nil {
		return found, err
	}
	return layoutsNamed(name, findUnqualified(info, name))
}

// findUnqualified serves Zig and Rust, which write paths into names: it takes "Point" for
// "geo.Point", and "Option<String>" for "Option<alloc::string::String>".
func findUnqualified(info *debuginfo.Info, name string) iter.Seq[debuginfo.Entry] {
	name = strings.ReplaceAll(name, " ", "")
	return func(yield func(debuginfo.Entry) bool) {
		for _, u := range info.AllUnits() {
			if u.Language() != debuginfo.LanguageRust && u.Language() != debuginfo.LanguageZig {
				continue
			}
			for e := range u.Named(debuginfo.NameType) {
				if withoutPaths(e.Name()) == name && !yield(e) {
					return
				}
			}
		}
	}
}

func withoutPaths(name string) string {
	var short []byte
	word := 0
	for _, c := range []byte(name) {
		switch {
		case c == ':' || c == '.':
			short = short[:word]
		case strings.IndexByte("<>()[],;&*? ", c) < 0:
			short = append(short, c)
		case c != ' ':
			short = append(short, c)
			fallthrough
		default:
			word = len(short)
		}
	}
	return string(short)
}

func layoutsNamed(name string, entries iter.Seq[debuginfo.Entry]) ([]*Layout, error) {
	var cache Cache
	var exact, others []*Layout
	var failure error
	for e := range entries {
		t := e.AsType()
		switch l, err := cache.ofAllocated(t); {
		case err != nil:
			failure = err
		case t.Name() == name:
			exact = append(exact, l)
		default:
			others = append(others, l)
		}
		if len(exact)+len(others) == maxFound {
			break
		}
	}
	if exact == nil && others == nil {
		return nil, failure
	}
	if exact == nil {
		exact = others
	}
	return distinct(exact), nil
}
