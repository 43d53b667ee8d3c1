package panel

import (
	"context"
	"fmt"

	"github.com/wasmscope/wasmscope/debugger"
)

const savedVersion = 1

// Saved is what the user has set up, in a form to store as JSON.
type Saved struct {
	Version     int                       `json:"version"`
	Watches     []string                  `json:"watches,omitempty"`
	Breakpoints []debugger.BreakpointSpec `json:"breakpoints,omitempty"`
}

// Restore replaces the watches and breakpoints. It refuses what a newer release has saved, and
// then saves nothing over it.
func (p *Panel) Restore(saved Saved) (err error) {
	p.changingBreakpoints.Lock()
	defer p.changingBreakpoints.Unlock()
	if saved.Version > savedVersion {
		err = fmt.Errorf("a newer wasmscope saved the breakpoints and watches (format %d): update to use them; until then, changes are not saved", saved.Version)
		saved = Saved{}
	}
	var session *debugger.Session
	p.update(liveSections, func() {
		session, p.readOnly, p.watches = p.session, err != nil, nil
		for _, expression := range saved.Watches {
			p.insertWatch(len(p.watches), expression)
		}
		p.breakpoints.list, p.breakpoints.err = nil, err
		for _, spec := range saved.Breakpoints {
			p.breakpoints.put(0, spec)
		}
	})
	if session != nil {
		p.pushBreakpoints(context.Background(), session, saved.Breakpoints, true)
	}
	return err
}

func (p *Panel) save() {
	if p.hooks.Save == nil || p.readOnly {
		return
	}
	saved := Saved{Version: savedVersion, Breakpoints: p.breakpoints.specs()}
	for _, w := range p.watches {
		saved.Watches = append(saved.Watches, w.expression)
	}
	p.later(func() { p.hooks.Save(saved) })
}
