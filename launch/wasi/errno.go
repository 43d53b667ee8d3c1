//go:build !js

package wasi

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"
	"syscall"
)

// errno is one of WASI's error numbers.
type errno uint8

func (e errno) Error() string { return "WASI error " + strconv.Itoa(int(e)) }

const (
	errAgain       errno = 6
	errBadF        errno = 8
	errExist       errno = 20
	errInval       errno = 28
	errIO          errno = 29
	errIsDir       errno = 31
	errLoop        errno = 32
	errNameTooLong errno = 37
	errNoEnt       errno = 44
	errNoSys       errno = 52
	errNotDir      errno = 54
	errNotSock     errno = 57
	errNotSup      errno = 58
	errPerm        errno = 63
	errSPipe       errno = 70
	errXDev        errno = 75
	errNotCapable  errno = 76
	// errNotYet is not WASI's. It tells the page to ask again, after the debugger has had a chance to pause it.
	errNotYet errno = 127
)

// systemErrors is tried in order, since the portable errors of package fs match several of the others.
var systemErrors = []struct {
	err    error
	number errno
}{
	{syscall.EAGAIN, errAgain}, {syscall.EBADF, errBadF}, {syscall.EBUSY, 10}, {syscall.EDQUOT, 19}, {syscall.EFBIG, 22},
	{syscall.EILSEQ, 25}, {syscall.EINVAL, errInval}, {syscall.EISDIR, errIsDir}, {syscall.ELOOP, errLoop}, {syscall.EMFILE, 33},
	{syscall.EMLINK, 34}, {syscall.ENAMETOOLONG, errNameTooLong}, {syscall.ENFILE, 41}, {syscall.ENOMEM, 48}, {syscall.ENOSPC, 51},
	{syscall.ENOTEMPTY, 55}, {syscall.ENOTSUP, errNotSup}, {syscall.ENXIO, 60}, {syscall.EOVERFLOW, 61}, {syscall.EPERM, errPerm},
	{syscall.EPIPE, 64}, {syscall.EROFS, 69}, {syscall.ESPIPE, errSPipe}, {syscall.ETXTBSY, 74}, {syscall.EXDEV, errXDev},
	{fs.ErrNotExist, errNoEnt}, {fs.ErrExist, errExist}, {fs.ErrPermission, 2},
	{syscall.ENOTDIR, errNotDir}, // On Windows this is also the error for a missing folder.
}

func errnoOf(err error) errno {
	if own, ok := errors.AsType[errno](err); ok {
		return own
	}
	for _, known := range systemErrors {
		if errors.Is(err, known.err) {
			return known.number
		}
	}
	// Package os does not export its error for a path that leaves a Root.
	if strings.HasSuffix(err.Error(), "path escapes from parent") {
		return errNotCapable
	}
	return errIO
}
