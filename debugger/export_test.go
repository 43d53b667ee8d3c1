package debugger

import (
	"context"

	"github.com/wasmscope/wasmscope/cdp"
)

// Calls returns how many protocol calls the session has made.
func Calls(s *Session) int64 { return s.conn.Calls() }

// CachedModules lists the modules that the session's cache keeps alive.
func CachedModules(s *Session) []*Module { return s.options.Modules.Modules() }

// Call sends the main thread any command.
func Call(s *Session, method string) { s.root.start(method, nil) }

// Ask is Call, with the reply.
func Ask(ctx context.Context, s *Session, method string, result any) error {
	return s.root.call(ctx, method, nil, result)
}

// Listen shows the session's protocol events to a function too.
func Listen(s *Session, handle func(cdp.Event)) { s.conn.Listen(handle) }

// ForbidShortcuts makes steps pause at every instruction.
func ForbidShortcuts(s *Session) { s.plainSteps.Store(true) }
