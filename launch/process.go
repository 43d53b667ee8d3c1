//go:build !js

package launch

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// outputDrainTime is how long a dead process's descendants may keep its output open.
const outputDrainTime = 2 * time.Second

// process is a child that takes its descendants and its scratch folder with it, however we end.
type process struct {
	cmd    *exec.Cmd
	guard  *guard
	exited chan struct{} // closed once nothing is left
}

// startProcess starts cmd. It removes scratch, if that is not empty, after the process or on failure.
func startProcess(cmd *exec.Cmd, scratch string) (*process, error) {
	cmd.WaitDelay = outputDrainTime
	guard, err := startGuarded(cmd, scratch)
	if err != nil {
		_ = os.RemoveAll(scratch)
		return nil, err
	}
	p := &process{cmd: cmd, guard: guard, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // The status stays in cmd.ProcessState.
		guard.sweep()
		close(p.exited)
	}()
	return p, nil
}

// kill ends the process and returns when nothing of it is left.
func (p *process) kill() {
	p.guard.sweep()
	<-p.exited
}

// awaitReady returns what arrives on ready, unless the process ends first.
func (p *process) awaitReady(ctx context.Context, ready <-chan string) (string, error) {
	select {
	case answer := <-ready:
		return answer, nil
	case <-p.exited:
		return "", fmt.Errorf("it ended at once (%v)", p.cmd.ProcessState)
	case <-time.After(startTimeout):
		return "", fmt.Errorf("it did not answer in %v", startTimeout)
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// offer sends url unless an earlier one is still waiting.
func offer(ready chan<- string, url string) {
	select {
	case ready <- url:
	default:
	}
}
