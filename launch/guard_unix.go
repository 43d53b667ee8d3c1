//go:build unix

package launch

import (
	"fmt"
	"os/exec"
	"sync"
	"syscall"
)

// sweeper reads a process group's ID, waits for its input to close, which the kernel does for us even
// after SIGKILL, and then clears up. A dying browser can still add a file, hence the retries.
const sweeper = `trap '' INT TERM HUP
PATH=$PATH:/usr/bin:/bin
read -r group && { read -r _; kill -s KILL -- "-$group"; }
[ -z "$1" ] && exit
for _ in 1 2 3 4 5 6 7 8 9 10; do rm -rf -- "$1" && exit; sleep 0.2; done`

// guard is a shell that outlives us just long enough to clear up after a child.
type guard struct{ sweep func() }

func startGuarded(cmd *exec.Cmd, scratch string) (*guard, error) {
	shell := exec.Command("/bin/sh", "-c", sweeper, "wasmscope-sweeper", scratch)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	leash, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := shell.Start(); err != nil {
		return nil, err
	}
	g := &guard{sweep: sync.OnceFunc(func() {
		_ = leash.Close()
		_ = shell.Wait()
	})}
	// A session is a process group too, and can read our terminal without being stopped as a background job.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		g.sweep()
		return nil, err
	}
	_, _ = fmt.Fprintln(leash, cmd.Process.Pid)
	return g, nil
}
