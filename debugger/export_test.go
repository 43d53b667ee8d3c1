package debugger

import (
	"context"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debugger/internal/v8"
)

func connOf(s *Session) (*cdp.Conn, cdp.SessionID) {
	program, _ := s.program.(*v8.Program)
	return program.Conn()
}

// Calls returns how many protocol calls the session has made.
func Calls(s *Session) int64 {
	conn, _ := connOf(s)
	return conn.Calls()
}

// CachedModules lists the modules that the session's cache keeps alive.
func CachedModules(s *Session) []*Module { return s.options.Modules.Modules() }

// Call sends the main thread any command.
func Call(s *Session, method string) {
	conn, id := connOf(s)
	conn.Start(id, method, nil)
}

// Ask is Call, with the reply.
func Ask(ctx context.Context, s *Session, method string, result any) error {
	conn, id := connOf(s)
	return conn.Call(ctx, id, method, nil, result)
}

// Listen shows the session's protocol events to a function too.
func Listen(s *Session, handle func(cdp.Event)) {
	conn, _ := connOf(s)
	conn.Listen(handle)
}

// ForbidShortcuts makes steps pause at every instruction.
func ForbidShortcuts(s *Session) { s.plainSteps.Store(true) }

// AttachTo starts a session on any backend.
func AttachTo(ctx context.Context, open func(life context.Context) backend.Program) (*Session, error) {
	return attach(ctx, Options{}, open)
}
