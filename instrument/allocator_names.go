package instrument

import (
	"regexp"
	"strings"
	"sync"
)

// meaning is what a parameter of an allocator's entry stands for.
type meaning uint8

const (
	ignored meaning = iota
	pointer
	size
	count
	alignment
)

// hookArguments lists what each hook takes after the context. The agent gets -1 for what an entry lacks.
var hookArguments = map[hook][]meaning{
	hookAllocate:       {size, alignment},
	hookAllocateZeroed: {size, alignment, count},
	hookAllocateInto:   {size, alignment, pointer},
	hookReallocate:     {size, alignment, pointer},
	hookFree:           {pointer},
	hookUsableSize:     {pointer},
}

// entry is a function by which a program uses its allocator. The linker keeps only one of its aliases.
type entry struct {
	hook   hook
	params []meaning
	names  []string
}

// family is an allocator, or several with the same entries.
type family struct {
	marks   []string // one of these names must be there
	entries []entry
	// hasOtherEntries says that it also hands out blocks in ways that are not diverted.
	hasOtherEntries bool
	isRusts         bool
}

func aliases(prefixes, names string) (all []string) {
	for name := range strings.FieldsSeq(names) {
		all = append(all, name)
		for prefix := range strings.FieldsSeq(prefixes) {
			all = append(all, prefix+name)
		}
	}
	return all
}

func cEntries(prefixes string) []entry {
	return []entry{
		{hookAllocate, []meaning{size}, aliases(prefixes, "malloc")},
		{hookAllocate, []meaning{alignment, size}, aliases(prefixes, "memalign aligned_alloc")},
		{hookAllocateZeroed, []meaning{count, size}, aliases(prefixes, "calloc")},
		{hookAllocateInto, []meaning{pointer, alignment, size}, aliases(prefixes, "posix_memalign")},
		{hookReallocate, []meaning{pointer, size}, aliases(prefixes, "realloc")},
		{hookFree, []meaning{pointer}, aliases(prefixes, "free")},
		{hookUsableSize, []meaning{pointer}, aliases(prefixes, "malloc_usable_size usable_size")},
	}
}

// families is in order of preference: mimalloc gets its memory from emmalloc, and Rust from C where there is both.
var families = sync.OnceValue(func() []family {
	return []family{
		{
			marks: []string{"_mi_malloc_generic", "mi_malloc"}, hasOtherEntries: true,
			entries: append(cEntries("mi_ __libc_ emscripten_builtin_"),
				entry{hookAllocate, []meaning{size}, []string{"mi_new", "operator new(unsigned long)", "operator new[](unsigned long)"}},
				entry{hookFree, []meaning{pointer}, []string{"operator delete(void*)", "operator delete[](void*)", "cfree", "__libc_cfree"}},
				entry{hookFree, []meaning{pointer, ignored}, []string{
					"mi_free_size", "mi_free_aligned", "operator delete(void*, unsigned long)", "operator delete[](void*, unsigned long)",
				}},
			),
		},
		{entries: cEntries("dl emmalloc_ __libc_ emscripten_builtin_")},
		{isRusts: true, entries: []entry{
			{hookAllocate, []meaning{size, alignment}, []string{"__rust_alloc", "__rdl_alloc"}},
			{hookAllocateZeroed, []meaning{size, alignment}, []string{"__rust_alloc_zeroed", "__rdl_alloc_zeroed"}},
			{hookReallocate, []meaning{pointer, ignored, alignment, size}, []string{"__rust_realloc", "__rdl_realloc"}},
			{hookFree, []meaning{pointer, size, alignment}, []string{"__rust_dealloc", "__rdl_dealloc"}},
		}},
	}
})

var entryNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for _, f := range families() {
		for _, name := range f.marks {
			names[name] = true
		}
		for _, e := range f.entries {
			for _, name := range e.names {
				names[name] = true
			}
		}
	}
	return names
})

func isEntryName(name string) bool { return entryNames()[name] }

// entryName takes the crate off the names of Rust's entries, mangled or not.
func entryName(name string) string {
	if !strings.HasPrefix(name, "_RNv") && !strings.HasPrefix(name, "__rustc") {
		return name
	}
	return name[max(0, strings.LastIndex(name, "__rust_"), strings.LastIndex(name, "__rdl_")):]
}

var (
	innerName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`malloc|memalign|chunk|free|dealloc|realloc|^$`) })
	ownName   = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(dl|em)?mall|dlmalloc(::|\d)|^(claim_more|init_mparams)`)
	})
)

// isInnerName reports whether a function that the allocator calls is part of it, and isOwnName whether any function is.
func isInnerName(name string) bool { return innerName().MatchString(name) }
func isOwnName(name string) bool   { return ownName().MatchString(name) }
