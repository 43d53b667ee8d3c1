// Package dwarfeval reads a paused program's variables as its source declares them.
//
// A [Program] joins a module's debug information to what its code shows. A
// [Frame] lists the variables at one instruction, and reads them through a
// [Machine]. A [Value] is lazy: it reads only what is asked of it, and an error
// stays with the value that has it.
package dwarfeval

import (
	"errors"

	"github.com/wasmscope/wasmscope/dwarfeval/location"
	"github.com/wasmscope/wasmscope/dwarfeval/trust"
)

// Slot is the content of a wasm local, global or operand.
type Slot = location.Slot

// Machine is one paused wasm frame. It gets many small reads, so it should cache.
type Machine interface {
	Local(index uint32) (Slot, error)
	Global(index uint32) (Slot, error)
	// Operand counts from the bottom of the frame's operand stack.
	Operand(index uint32) (Slot, error)
	// ReadMemory fills the whole buffer or fails.
	ReadMemory(address uint64, buffer []byte) error
	WriteMemory(address uint64, data []byte) error
}

var (
	// ErrOptimisedOut is the cause of the error of a value that the program does not keep.
	ErrOptimisedOut = location.ErrOptimisedOut
	// ErrNotInitialised is the cause of the error of a variable whose initialiser has not run.
	ErrNotInitialised = trust.ErrNotInitialised
	// ErrNotFound is the cause of the error for a name that nothing has.
	ErrNotFound = errors.New("not found")
	// errNotPaused is the error of reading through a frame that has no machine.
	errNotPaused = errors.New("the program is not paused")
)

// noMachine stands in where a frame is asked only for names, types and places.
type noMachine struct{}

func (noMachine) Local(uint32) (Slot, error)       { return Slot{}, errNotPaused }
func (noMachine) Global(uint32) (Slot, error)      { return Slot{}, errNotPaused }
func (noMachine) Operand(uint32) (Slot, error)     { return Slot{}, errNotPaused }
func (noMachine) ReadMemory(uint64, []byte) error  { return errNotPaused }
func (noMachine) WriteMemory(uint64, []byte) error { return errNotPaused }

// notFound is an ErrNotFound with a text of its own.
type notFound string

func (e notFound) Error() string { return string(e) }
func (notFound) Unwrap() error   { return ErrNotFound }
