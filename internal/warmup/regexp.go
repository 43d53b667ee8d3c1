package warmup

import (
	"regexp"
	"sync"
)

// Regexp compiles a pattern when it is first used. Use it for a variable of a package: compiling any pattern at
// the start of the wasm core would make V8 compile much of package regexp before the first answer.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
