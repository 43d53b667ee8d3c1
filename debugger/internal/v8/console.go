package v8

import (
	"strings"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
)

type consoleCall struct {
	Type string
	Args []remoteObject
}

func (t *thread) consoleCalled(e consoleCall) {
	stream := "stdout"
	switch e.Type {
	case "error", "warning", "assert", "trace":
		stream = "stderr"
	case "clear", "endGroup", "profile", "profileEnd":
		return
	}
	words := make([]string, len(e.Args))
	for i, argument := range e.Args {
		words[i] = argument.text()
	}
	if len(words) > 1 && e.Args[0].Type == "string" {
		words = expandSpecifiers(words[0], words[1:])
	}
	t.emit(backend.Printed{Stream: stream, Text: t.program.Restore(strings.Join(words, " ") + "\n")})
}

// expandSpecifiers fills in a console message's format, and returns it with the arguments that are left over.
// V8 has already converted each argument to the type that its specifier asks for.
func expandSpecifiers(format string, arguments []string) []string {
	var text strings.Builder
	for {
		before, after, found := strings.Cut(format, "%")
		text.WriteString(before)
		switch {
		case !found:
			return append([]string{text.String()}, arguments...)
		case strings.HasPrefix(after, "%"):
			text.WriteByte('%')
			format = after[1:]
		case after == "" || len(arguments) == 0 || !strings.ContainsRune("sdifoOc", rune(after[0])):
			text.WriteByte('%')
			format = after
		default:
			if after[0] != 'c' { // That one's argument is a style.
				text.WriteString(arguments[0])
			}
			format, arguments = after[1:], arguments[1:]
		}
	}
}
