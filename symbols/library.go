package symbols

import (
	"slices"
	"strings"
)

// LibraryMarks are the parts of paths that show a file to come from a toolchain's own libraries.
// A relative path counts as starting with a slash.
var LibraryMarks = []string{
	"/usr/include/", "/usr/lib/", "/include/c++/", "/lib/clang/",
	"/libcxx/src/", "/libcxx/include/", "/libcxxabi/", "/libunwind/src/", "/compiler-rt/lib/",
	"/wasisdk:/", "/wasi-sysroot/", "/libc-top-half/", "/libc-bottom-half/", "/dlmalloc/src/", "/dlmalloc/include/",
	"/emsdk/emscripten/", "/system/lib/", "/cache/sysroot/", "/sysroot/include/", "/<stdin>",
	"/rustc/", "/rust/deps/", "/lib/rustlib/",
	"/lib/zig/", "/lib/std/", "/lib/compiler_rt",
	"/~lib/",
}

// IsLibrary reports whether a source file is a toolchain's and not the user's.
func IsLibrary(path string) bool {
	path = "/" + path
	return slices.ContainsFunc(LibraryMarks, func(mark string) bool { return strings.Contains(path, mark) })
}

// OwnSources lists those of Sources that are not from a toolchain.
func (m *Module) OwnSources() []string {
	return slices.DeleteFunc(slices.Clone(m.Sources()), IsLibrary)
}

// isDependency reports whether a source file is a toolchain's, or a package's that Cargo downloaded.
func isDependency(path string) bool { return IsLibrary(path) || strings.Contains(path, "/.cargo/") }
