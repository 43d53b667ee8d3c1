//go:build !js

package wasi

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/tetratelabs/wazero/sys"
)

func (c call) path() string { return string(c.data[0]) }

// inDirectory makes the checks that all calls on a path share.
func inDirectory(handle handler) handler {
	return func(s *system, d *descriptor, c call) ([]byte, error) {
		switch {
		case d.root == nil:
			return nil, errNotDir
		case c.path() == "":
			return nil, errNoEnt
		}
		return handle(s, d, c)
	}
}

func (d *descriptor) isLink(name string) bool {
	info, err := d.root.Lstat(name)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// The flags of path_open.
const (
	openCreate    = 1 << 0
	openDirectory = 1 << 1
	openExclusive = 1 << 2
	openTruncate  = 1 << 3
)

func systemFlags(how, rights uint64, flags uint16) (mode int) {
	switch rights & (rightRead | rightWrite) {
	case rightWrite:
		mode = os.O_WRONLY
	case rightRead | rightWrite:
		mode = os.O_RDWR
	}
	for flag, bit := range map[uint64]int{openCreate: os.O_CREATE, openExclusive: os.O_EXCL, openTruncate: os.O_TRUNC} {
		if how&flag != 0 {
			mode |= bit
		}
	}
	if flags&flagAppend != 0 {
		mode |= os.O_APPEND
	}
	return mode
}

// open gives the page more than the new descriptor: what it needs to read ahead and write behind.
func open(s *system, parent *descriptor, c call) ([]byte, error) {
	name, how := c.path(), c.numbers[2]
	d := &descriptor{rights: c.numbers[3] & parent.inheriting, inheriting: c.numbers[4] & parent.inheriting, flags: uint16(c.numbers[5])}
	switch {
	case how&openDirectory != 0 && how&(openCreate|openTruncate) != 0:
		return nil, errInval
	case c.numbers[1]&followLinks == 0 && how&openExclusive == 0 && parent.isLink(name):
		return nil, errLoop
	case how&openDirectory != 0:
		name += "/." // That only a directory has.
	}
	var err error
	if d.file, err = parent.root.OpenFile(name, systemFlags(how, d.rights, d.flags), 0o666); err != nil {
		return nil, err
	}
	info, err := d.file.Stat()
	if err == nil && info.IsDir() {
		d.root, err = parent.root.OpenRoot(name)
	}
	if err != nil {
		return nil, errors.Join(err, d.close())
	}
	d.kind, d.appendOnly = typeOf(info.Mode()), d.flags&flagAppend != 0
	return encode(struct {
		Number              uint32
		IsRegular, MayDefer bool
		Inode               uint64
	}{s.add(d), d.kind == regularFile, d.rights&rightWrite != 0 && d.flags&flagsSync == 0, sys.NewStat_t(info).Ino})
}

func makeDirectory(_ *system, d *descriptor, c call) ([]byte, error) {
	return nil, d.root.Mkdir(c.path(), 0o777)
}

func removeDirectory(_ *system, d *descriptor, c call) ([]byte, error) {
	if info, err := d.root.Lstat(c.path()); err == nil && !info.IsDir() {
		return nil, errNotDir
	}
	return nil, d.root.Remove(c.path())
}

func unlink(_ *system, d *descriptor, c call) ([]byte, error) {
	if info, err := d.root.Lstat(c.path()); err == nil && info.IsDir() {
		return nil, errIsDir
	}
	return nil, d.root.Remove(c.path())
}

func readLink(_ *system, d *descriptor, c call) ([]byte, error) {
	target, err := d.root.Readlink(c.path())
	return []byte(target)[:min(uint64(len(target)), c.numbers[1])], err
}

// symlink refuses a link that points out of the directory. The program could not follow it, but
// the user's other tools would.
func symlink(_ *system, d *descriptor, c call) ([]byte, error) {
	target, name := c.path(), string(c.data[1])
	if path.IsAbs(target) || !filepath.IsLocal(path.Join(path.Dir(name), target)) {
		return nil, errPerm
	}
	return nil, d.root.Symlink(target, name)
}

// place is a path within a directory.
type place struct {
	root *os.Root
	path string
}

// destination reads the second directory and path of a call that has two.
func (s *system) destination(c call, descriptor uint64) (place, error) {
	switch d := s.descriptors[uint32(descriptor)]; {
	case d == nil:
		return place{}, errBadF
	case d.root == nil:
		return place{}, errNotDir
	case len(c.data[1]) == 0:
		return place{}, errNoEnt
	default:
		return place{d.root, string(c.data[1])}, nil
	}
}

func rename(s *system, d *descriptor, c call) ([]byte, error) {
	to, err := s.destination(c, c.numbers[1])
	if err != nil {
		return nil, err
	}
	return nil, renameBetween(place{d.root, c.path()}, to)
}

func link(s *system, d *descriptor, c call) ([]byte, error) {
	to, err := s.destination(c, c.numbers[2])
	switch {
	case err != nil:
		return nil, err
	case c.numbers[1]&followLinks != 0 && d.isLink(c.path()):
		return nil, errInval // The system would follow it, wherever it leads.
	}
	return nil, linkBetween(place{d.root, c.path()}, to)
}
