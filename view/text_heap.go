//go:build !js

package view

import "github.com/wasmscope/wasmscope/debugger"

// Block prints the stacks that allocated and freed the block which a memory fault concerns.
func (t *Terminal) Block(block *debugger.Block) error {
	return t.print(func(p *page) {
		p.recorded("The block of "+Count(int(block.Size), "byte")+" at "+Hex(block.Address)+" was allocated", block.Allocated)
		if len(block.Freed) > 0 {
			p.recorded("It was freed", block.Freed)
		}
	})
}

// Allocations prints the blocks that one stack allocated, under a title such as "Leaked".
func (t *Terminal) Allocations(title string, blocks debugger.Allocations) error {
	return t.print(func(p *page) { p.recorded(title+" "+BlocksTotal(blocks)+", allocated", blocks.Frames) })
}

// recorded prints a stack of the past, headed by what happened there and the program's own line.
func (p *page) recorded(what string, stack []debugger.Position) {
	if len(stack) == 0 {
		p.put(strong, what).put(plain, " by a stack that was not recorded").end()
		p.end()
		return
	}
	frames := make([]Frame, len(stack))
	for i, at := range stack {
		frames[i] = Frame(at)
	}
	own := FirstOwn(stack)
	p.heading(Stop{Title: what}, frames[own])
	p.stack(frames, own)
	p.end()
}
