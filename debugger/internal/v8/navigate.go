package v8

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
)

// settleTimeout bounds a restart's wait for an earlier navigation, whose server may never answer.
const settleTimeout = 5 * time.Second

// Start loads the target's URL, or releases a process that waits for a debugger.
func (p *Program) Start(ctx context.Context) error {
	if url := p.options.URL; url != "" {
		return p.navigate(ctx, url)
	}
	if p.options.Node {
		return p.startNode(ctx)
	}
	return p.root.release().Wait(ctx, nil)
}

func (p *Program) navigate(ctx context.Context, url string) error {
	var reply struct{ ErrorText string }
	if err := p.root.call(ctx, "Page.navigate", cdp.Params{"url": url}, &reply); err != nil {
		return err
	}
	if reply.ErrorText != "" {
		return fmt.Errorf("cannot load %s (%s): check the address, and that its server is running", url, reply.ErrorText)
	}
	return nil
}

// Restart implements [backend.Program].
func (p *Program) Restart(ctx context.Context, abandon func()) error {
	if p.options.Node {
		return errors.New("a Node process cannot be restarted from within: launch it again")
	}
	select {
	case p.restarting <- struct{}{}:
		defer func() { <-p.restarting }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	// Chrome sends a command that a page left unanswered to the next page. So any navigation must finish first, or the
	// command to terminate would end the new page's script.
	settling, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	p.root.CatchUp(settling)
	abandon()
	p.root.terminate(settling)
	// Going to an address with a fragment would only scroll.
	if url := p.options.URL; url != "" && !strings.Contains(url, "#") {
		return p.navigate(ctx, url)
	}
	return p.root.call(ctx, "Page.reload", cdp.Params{"ignoreCache": true}, nil)
}

// terminate ends the script that the thread is running, since a page that is paused or spinning cannot unload.
func (t *thread) terminate(ctx context.Context) {
	t.mu.Lock()
	paused := t.pause != nil
	t.endPause()
	t.mu.Unlock()
	if paused {
		_ = t.call(ctx, "Debugger.resume", cdp.Params{"terminateOnResume": true}, nil) // Another client may have resumed.
	} else {
		t.start("Runtime.terminateExecution", nil)
	}
}
