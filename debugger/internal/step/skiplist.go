package step

import (
	"slices"
	"strings"
)

// HostScript is the name of the script that hosts a bare module.
const HostScript = "wasmscope-host.js"

// SkipList holds the patterns of the code that steps pass through.
type SkipList []string

// Skips reports whether a position is on the list, or is code that no step stops in.
func (list SkipList) Skips(p Position) bool {
	if p.Line == 0 || p.InHost() || p.JavaScript && isTrampoline(p.Function) {
		return true
	}
	file := strings.ReplaceAll(p.File, `\`, "/")
	return slices.ContainsFunc(list, func(pattern string) bool {
		path := strings.ReplaceAll(pattern, `\`, "/")
		// A relative path counts as starting with a slash too, so that "*/vendor/*" fits "vendor/a.c".
		return matches(pattern, p.Function) || matches(path, file) || matches(path, "/"+file)
	})
}

// InHost reports whether the position is in [HostScript].
func (p Position) InHost() bool { return p.JavaScript && strings.HasSuffix(p.File, "/"+HostScript) }

// isTrampoline recognises the functions, such as invoke_vii, through which Emscripten makes calls that may
// throw.
func isTrampoline(function string) bool {
	signature, found := strings.CutPrefix(function, "invoke_")
	return found && strings.Trim(signature, "vijfdp") == ""
}

// matches reports whether text fits a pattern in which * stands for any text.
func matches(pattern, text string) bool {
	prefix, rest, wild := strings.Cut(pattern, "*")
	if !wild {
		return pattern == text && text != ""
	}
	text, ok := strings.CutPrefix(text, prefix)
	for ok {
		var part string
		if part, rest, wild = strings.Cut(rest, "*"); !wild {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
	}
	return false
}
