//go:build !js

package wasi

import (
	"io/fs"
	"slices"
	"time"

	"github.com/tetratelabs/wazero/sys"
)

// fileType is WASI's. A pipe or a socket has none.
type fileType uint8

const (
	unknownType     fileType = 0
	blockDevice     fileType = 1
	characterDevice fileType = 2
	directory       fileType = 3
	regularFile     fileType = 4
	symbolicLink    fileType = 7
)

func typeOf(mode fs.FileMode) fileType {
	switch {
	case mode.IsRegular():
		return regularFile
	case mode.IsDir():
		return directory
	case mode&fs.ModeSymlink != 0:
		return symbolicLink
	case mode&fs.ModeCharDevice != 0:
		return characterDevice
	case mode&fs.ModeDevice != 0:
		return blockDevice
	}
	return unknownType
}

// filestat is WASI's struct of that name.
type filestat struct {
	Device, Inode               uint64
	Kind                        fileType
	_                           [7]byte
	Links                       uint64
	Size                        int64
	Accessed, Modified, Changed int64
}

func encodeStat(info fs.FileInfo, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	stat := sys.NewStat_t(info)
	return encode(filestat{
		Device: stat.Dev, Inode: stat.Ino, Kind: typeOf(stat.Mode), Links: stat.Nlink, Size: stat.Size,
		Accessed: stat.Atim, Modified: stat.Mtim, Changed: stat.Ctim,
	})
}

func statFile(_ *system, d *descriptor, _ call) ([]byte, error) {
	if d.file == nil {
		return encode(filestat{Kind: d.kind, Links: 1})
	}
	return encodeStat(d.file.Stat())
}

// followLinks is the only flag for looking up a path.
const followLinks = 1

func statPath(_ *system, d *descriptor, c call) ([]byte, error) {
	if c.numbers[1]&followLinks != 0 {
		return encodeStat(d.root.Stat(c.path()))
	}
	return encodeStat(d.root.Lstat(c.path()))
}

// decodeTimes takes an access time, a modification time, and two flags for each: to use it, or the
// present. It gives the zero time for one that is to stay.
func decodeTimes(numbers []uint64) (times [2]time.Time, err error) {
	const given, now = 1, 2
	for i := range times {
		switch numbers[2] >> (2 * i) & (given | now) {
		case given:
			times[i] = time.Unix(0, int64(numbers[i]))
		case now:
			times[i] = time.Now()
		case given | now:
			err = errInval
		}
	}
	return times, err
}

func setFileTimes(_ *system, d *descriptor, c call) ([]byte, error) {
	times, err := decodeTimes(c.numbers[1:])
	switch {
	case err != nil:
		return nil, err
	case d.file == nil || d.borrowed:
		return nil, errBadF
	}
	return nil, setTimes(d.file, times[0], times[1])
}

func setPathTimes(_ *system, d *descriptor, c call) ([]byte, error) {
	times, err := decodeTimes(c.numbers[2:])
	switch {
	case err != nil:
		return nil, err
	case c.numbers[1]&followLinks == 0 && d.isLink(c.path()):
		return nil, errNotSup
	}
	return nil, d.root.Chtimes(c.path(), times[0], times[1])
}

// entry is one name in a directory.
type entry struct {
	name  string
	inode uint64
	kind  fileType
}

func (d *descriptor) list() error {
	own, err := d.file.Stat()
	if err != nil {
		return err
	}
	found, err := fs.ReadDir(d.root.FS(), ".")
	d.entries = slices.Grow([]entry{{".", sys.NewStat_t(own).Ino, directory}, {"..", 0, directory}}, len(found))
	for _, e := range found {
		if info, err := e.Info(); err == nil { // Otherwise it has just been removed.
			d.entries = append(d.entries, entry{e.Name(), sys.NewStat_t(info).Ino, typeOf(info.Mode())})
		}
	}
	return err
}

// readDirectory fills the buffer, even with part of an entry, since a result that is short means the end.
func readDirectory(_ *system, d *descriptor, c call) ([]byte, error) {
	size, cookie := min(c.numbers[1], 16*maxTransfer), c.numbers[2]
	if d.kind != directory {
		return nil, errNotDir
	}
	if cookie == 0 || d.entries == nil {
		if err := d.list(); err != nil {
			return nil, err
		}
	}
	var result []byte
	for ; cookie < uint64(len(d.entries)) && uint64(len(result)) < size; cookie++ {
		e := d.entries[cookie]
		header, err := encode(struct {
			Next, Inode      uint64
			NameLength, Kind uint32
		}{cookie + 1, e.inode, uint32(len(e.name)), uint32(e.kind)})
		if err != nil {
			return nil, err
		}
		result = append(append(result, header...), e.name...)
	}
	return result[:min(uint64(len(result)), size)], nil
}
