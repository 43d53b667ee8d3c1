package expr

import (
	"cmp"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// ParseType reads a type as the frame's language writes it, such as "Node *" or "[u8; 4]".
func ParseType(frame *dwarfeval.Frame, text string) (*debuginfo.Type, error) {
	if t, ok := frame.LookupType(text); ok {
		return t, nil
	}
	e := &evaluator{frame: frame, language: frame.Language()}
	tokens, err := lex(text, e.language)
	if err != nil {
		return nil, err
	}
	p := parser{text: text, tokens: tokens, language: e.language, names: e}
	written := p.typeName()
	if p.peek().kind != endToken {
		p.expected("the end of the type")
	}
	if p.err != nil {
		return nil, p.err
	}
	x := e.resolve(written)
	return x.typ, cmp.Or(e.fatal, x.err)
}
