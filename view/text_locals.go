//go:build !js

package view

import "github.com/wasmscope/wasmscope/dwarfeval"

// Locals prints the variables of one frame of a stop, under the frame's line of the stack.
func (t *Terminal) Locals(number int, frame Frame, values []dwarfeval.Snapshot) error {
	return t.print(func(p *page) {
		p.frame(number, frame, true)
		for _, v := range values {
			p.spaces(4).value(v, false)
		}
		p.end()
	})
}
