//go:build unix

package wasi

import (
	"fmt"
	"os"
	"path"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// An os.Root renames and links only within itself, so these open the two parents through their roots,
// and leave only the last names to the system, which follows neither.

func renameBetween(from, to place) error { return inParents(from, to, unix.Renameat) }

func linkBetween(from, to place) error {
	return inParents(from, to, func(fromParent int, fromName string, toParent int, toName string) error {
		return unix.Linkat(fromParent, fromName, toParent, toName, 0)
	})
}

func inParents(from, to place, act func(fromParent int, fromName string, toParent int, toName string) error) error {
	if name := strings.TrimRight(from.path, "/"); name != from.path || strings.HasSuffix(to.path, "/") {
		if info, err := from.root.Lstat(name); err == nil && !info.IsDir() {
			return errNotDir
		}
	}
	var parents [2]int
	var names [2]string
	for i, p := range []place{from, to} {
		folder, name := path.Split(strings.TrimRight(p.path, "/"))
		if name == "" || name == ".." {
			return errNotCapable
		}
		parent, err := p.root.Open(folder + ".")
		if err != nil {
			return err
		}
		defer parent.Close()
		parents[i], names[i] = int(parent.Fd()), name
	}
	return act(parents[0], names[0], parents[1], names[1])
}

// setTimes goes by the descriptor, since the file may have been renamed.
func setTimes(file *os.File, accessed, modified time.Time) error {
	return os.Chtimes(fmt.Sprint("/dev/fd/", file.Fd()), accessed, modified)
}
