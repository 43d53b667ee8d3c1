package launch

import (
	"os"
	"os/exec"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	removeAttempts = 25
	removeInterval = 200 * time.Millisecond
)

// guard is a job object: Windows ends its processes when the last handle to it closes, however we end.
type guard struct{ sweep func() }

func startGuarded(cmd *exec.Cmd, scratch string) (*guard, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &guard{sweep: sync.OnceFunc(func() {
		_ = windows.CloseHandle(job)
		// Files stay locked until their process has finished dying.
		for attempt := 0; attempt < removeAttempts && os.RemoveAll(scratch) != nil; attempt++ {
			time.Sleep(removeInterval)
		}
	})}
	if err := startInJob(cmd, job); err != nil {
		g.sweep()
		return nil, err
	}
	return g, nil
}

func startInJob(cmd *exec.Cmd, job windows.Handle) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	var assigned error
	if err = cmd.Process.WithHandle(func(handle uintptr) {
		assigned = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	}); err == nil {
		err = assigned
	}
	if err != nil {
		_ = cmd.Process.Kill()
	}
	return err
}
