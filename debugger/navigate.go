package debugger

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
)

// settleTimeout bounds a restart's wait for the page before, whose server may never answer.
const settleTimeout = 5 * time.Second

// Start lets the program run: it loads the target's URL, or releases a process that waits for a debugger.
func (s *Session) Start(ctx context.Context) error {
	if url := s.options.Target.URL; url != "" {
		return s.navigate(ctx, url)
	}
	return s.root.release().Wait(ctx, nil)
}

func (s *Session) navigate(ctx context.Context, url string) error {
	var reply struct{ ErrorText string }
	if err := s.root.call(ctx, "Page.navigate", cdp.Params{"url": url}, &reply); err != nil {
		return err
	}
	if reply.ErrorText != "" {
		return fmt.Errorf("cannot load %s (%s): check the address, and that its server is running", url, reply.ErrorText)
	}
	return nil
}

// Restart abandons what the page is doing and loads it again, with hit counts at zero.
func (s *Session) Restart(ctx context.Context) error {
	if s.options.Target.Node {
		return errors.New("a Node process cannot be restarted from within: launch it again")
	}
	// Chrome repeats in the next page whatever a page left unanswered, and that must not be the order to end.
	s.restarting.Lock()
	defer s.restarting.Unlock()
	settling, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	s.root.ping(settling)

	s.mu.Lock()
	for _, b := range s.breakpoints {
		b.hits = 0
	}
	stopped := s.root.pause != nil
	s.exited = true
	if s.root.step = nil; s.root.pausing.wanted() {
		s.root.pausing = pauseUnwanted
	}
	s.root.endPause()
	s.mu.Unlock()

	// A page that is stopped or spinning cannot unload.
	if stopped {
		_ = s.root.call(settling, resumeMethod, cdp.Params{"terminateOnResume": true}, nil) // Another client may have resumed.
	} else {
		s.root.start("Runtime.terminateExecution", nil)
	}
	// Going to an address with a fragment would only scroll.
	if url := s.options.Target.URL; url != "" && !strings.Contains(url, "#") {
		return s.navigate(ctx, url)
	}
	return s.root.call(ctx, "Page.reload", cdp.Params{"ignoreCache": true}, nil)
}
