package sandbox

import (
	"errors"

	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/objfile"
)

var (
	// ErrRethrow says that the exception in flight goes on to the next handler. A hook may return it.
	ErrRethrow = errors.New("the exception is thrown on")
	errThrow   = Unsupported("a throw")
)

// Exception is one that is in flight.
type Exception struct {
	// Has reports whether the exception has a tag of the module, or fails if that cannot be told.
	Has func(tag uint32) (bool, error)
	// Payload is the one value that a handler for its tag gets.
	Payload uint64
}

// Unwind throws an exception at an instruction of a paused frame, and runs the frame's handlers. It returns
// [ErrRethrow] if the exception leaves the function, and nil if the function returns. A hook's error ends it early.
func (s *Sandbox) Unwind(frame dwarfeval.Machine, at objfile.CodeOffset, thrown Exception) error {
	a, err := s.takeOver(frame, at)
	if err != nil {
		return err
	}
	for {
		if err := a.catch(thrown); err != nil {
			return err
		}
		if _, err := a.run(); !errors.Is(err, ErrRethrow) {
			return err
		}
	}
}

// Resume runs a paused frame on as if the call at an offset had returned zeros, until the function returns.
func (s *Sandbox) Resume(frame dwarfeval.Machine, call objfile.CodeOffset) error {
	a, err := s.takeOver(frame, call)
	if err != nil {
		return err
	}
	signature, _ := s.wasm.Signature(uint32(a.code[a.next-1].immediate))
	a.stack = make([]value, len(signature.Results))
	_, err = a.run()
	return err
}

// takeOver returns a paused frame as it is just after an instruction. Its operands are left out, since
// compilers keep none across a call that may throw. Code that needs one fails.
func (s *Sandbox) takeOver(frame dwarfeval.Machine, at objfile.CodeOffset) (*activation, error) {
	body, found := s.wasm.BodyAt(at)
	if !found {
		return nil, errMalformed
	}
	f, err := s.function(body)
	if err != nil {
		return nil, err
	}
	index, found := f.indexOf(at)
	if !found {
		return nil, errMalformed
	}
	a := s.activate(f)
	a.paused, a.written, a.next = frame, make([]bool, f.locals), index+1
	return a, nil
}

// catch moves to the handler of an exception that the last instruction threw.
func (a *activation) catch(thrown Exception) error {
	at := a.next - 1
	for b := a.code[at].block; b != nil; {
		if at >= b.bodyEnd {
			b = b.parent // A try does not guard its own handlers.
			continue
		}
		if closing := a.code[b.end]; closing.op == objfile.OpDelegate {
			b = b.parent.outer(uint32(closing.immediate))
			continue
		}
		for _, c := range b.clauses {
			if matches, err := c.matches(thrown); err != nil {
				return err
			} else if matches {
				a.enterHandler(b, c, thrown)
				return nil
			}
		}
		b = b.parent
	}
	return ErrRethrow
}

func (c clause) matches(thrown Exception) (bool, error) {
	if c.all {
		return true, nil
	}
	return thrown.Has(c.tag)
}

func (a *activation) enterHandler(b *block, c clause, thrown Exception) {
	a.leave(b)
	if !c.all {
		a.push(value{lo: thrown.Payload})
	}
	if c.reference {
		a.push(value{}) // Only one exception is in flight, so its reference needs no bits.
	}
	if a.next = c.at + 1; b.op == objfile.OpTryTable {
		a.branch(b.parent.outer(c.label))
	}
}
