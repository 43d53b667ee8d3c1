//go:build !js

// Package wasi is the part of WASI preview 1 that needs the host: descriptors, files and standard
// input. The page that runs a module forwards those calls to a [Host]; see launch/host for the rest.
//
// Every path is resolved by an [os.Root], so neither ".." nor a link leads out of a folder.
package wasi

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
)

// The rights that matter here. As in other hosts, the rest are reported but not enforced.
const (
	rightRead  = 1 << 1
	rightSeek  = 1 << 2
	rightTell  = 1 << 5
	rightWrite = 1 << 6
	allRights  = 1<<28 - 1
)

// The flags of a descriptor.
const (
	flagAppend   = 1 << 0
	flagNonblock = 1 << 2
	flagsSync    = 1<<1 | 1<<3 | 1<<4
)

// descriptor is something that the program has open. Output streams have neither a file nor input,
// since the page sends their bytes to the debugger.
type descriptor struct {
	kind  fileType
	file  *os.File
	root  *os.Root // of a directory
	input *input
	// preopen is the name under which the program was given a directory.
	preopen string

	flags              uint16
	rights, inheriting uint64
	// borrowed says that the file is our own standard input, which must stay open.
	borrowed bool
	// appendOnly says that the file was opened for appending, which the system will not undo.
	appendOnly bool
	// entries is a directory's listing, taken when it is read from its start.
	entries []entry
}

func (d *descriptor) close() (err error) {
	if d.root != nil {
		err = d.root.Close()
	}
	if d.file != nil && !d.borrowed {
		err = errors.Join(err, d.file.Close())
	}
	return err
}

// system is the state of one run of a program.
type system struct {
	descriptors map[uint32]*descriptor
}

func newSystem(stdin *descriptor, dirs []Dir) (*system, error) {
	// Output claims to be a terminal, so that the C library writes it line by line, before the next stop.
	output := descriptor{kind: characterDevice, rights: allRights &^ (rightRead | rightSeek | rightTell)}
	s := &system{descriptors: map[uint32]*descriptor{0: stdin, 1: new(output), 2: new(output)}}
	for _, dir := range dirs {
		d := &descriptor{kind: directory, preopen: dir.Guest, rights: allRights &^ (rightRead | rightWrite | rightSeek | rightTell), inheriting: allRights}
		s.add(d)
		var err error
		if d.root, err = os.OpenRoot(dir.Host); err == nil {
			d.file, err = d.root.Open(".")
		}
		if err != nil {
			s.close()
			return nil, err
		}
	}
	return s, nil
}

func (s *system) add(d *descriptor) (number uint32) {
	for s.descriptors[number] != nil {
		number++
	}
	s.descriptors[number] = d
	return number
}

func (s *system) close() {
	for _, d := range s.descriptors {
		_ = d.close() // The program has ended, so there is no one to tell.
	}
}

// call is one call of the program's. Its numbers and its strings are each in the order of WASI's
// parameters, less the pointers. The first number is a descriptor.
type call struct {
	name    string
	numbers [maxNumbers]uint64
	data    [2][]byte
}

// handler carries out a call on its descriptor. Its result is laid out as WASI has it in memory.
type handler func(s *system, d *descriptor, c call) (result []byte, err error)

var handlers = map[string]handler{
	"fd_advise": advise, "fd_allocate": allocate, "fd_close": closeDescriptor, "fd_datasync": syncFile, "fd_sync": syncFile,
	"fd_fdstat_get": getStatus, "fd_fdstat_set_flags": setFlags, "fd_fdstat_set_rights": setRights,
	"fd_filestat_get": statFile, "fd_filestat_set_size": setSize, "fd_filestat_set_times": setFileTimes,
	"fd_prestat_get": getPreopen, "fd_prestat_dir_name": getPreopenName, "fd_readdir": readDirectory, "fd_renumber": renumber,
	"fd_read": read, "fd_pread": readAt, "fd_write": write, "fd_pwrite": writeAt, "fd_seek": seek, "fd_tell": tell,
	"path_create_directory": inDirectory(makeDirectory), "path_filestat_get": inDirectory(statPath),
	"path_filestat_set_times": inDirectory(setPathTimes), "path_link": inDirectory(link), "path_open": inDirectory(open),
	"path_readlink": inDirectory(readLink), "path_remove_directory": inDirectory(removeDirectory), "path_rename": inDirectory(rename),
	"path_symlink": inDirectory(symlink), "path_unlink_file": inDirectory(unlink),
	"sock_accept": notSocket, "sock_recv": notSocket, "sock_send": notSocket, "sock_shutdown": notSocket,
	"ready": ready,
}

func (s *system) handle(c call) ([]byte, errno) {
	handle, d := handlers[c.name], s.descriptors[uint32(c.numbers[0])]
	switch {
	case c.name == "sleep":
		return nil, sleep(c)
	case handle == nil:
		return nil, errNoSys
	case d == nil:
		return nil, errBadF
	}
	result, err := handle(s, d, c)
	if err != nil {
		return nil, errnoOf(err)
	}
	return result, 0
}

// encode lays out a number, or a struct of them.
func encode(value any) ([]byte, error) { return binary.Append(nil, binary.LittleEndian, value) }

func notSocket(*system, *descriptor, call) ([]byte, error) { return nil, errNotSock }

func closeDescriptor(s *system, d *descriptor, c call) ([]byte, error) {
	delete(s.descriptors, uint32(c.numbers[0]))
	return nil, d.close()
}

func renumber(s *system, d *descriptor, c call) ([]byte, error) {
	to := uint32(c.numbers[1])
	switch replaced := s.descriptors[to]; replaced {
	case nil:
		return nil, errBadF
	case d:
	default:
		delete(s.descriptors, uint32(c.numbers[0]))
		s.descriptors[to] = d
		_ = replaced.close() // As with dup2, an error here is not reported.
	}
	return nil, nil
}

func getStatus(_ *system, d *descriptor, _ call) ([]byte, error) {
	return encode(struct {
		Kind               fileType
		_                  uint8
		Flags              uint16
		_                  uint32
		Rights, Inheriting uint64
	}{Kind: d.kind, Flags: d.flags, Rights: d.rights, Inheriting: d.inheriting})
}

func setFlags(_ *system, d *descriptor, c call) ([]byte, error) {
	flags := uint16(c.numbers[1])
	if d.appendOnly && flags&flagAppend == 0 {
		return nil, errNotSup
	}
	d.flags = flags
	return nil, nil
}

func setRights(_ *system, d *descriptor, c call) ([]byte, error) {
	rights, inheriting := c.numbers[1], c.numbers[2]
	if rights&^d.rights != 0 || inheriting&^d.inheriting != 0 {
		return nil, errNotCapable
	}
	d.rights, d.inheriting = rights, inheriting
	return nil, nil
}

func getPreopen(_ *system, d *descriptor, _ call) ([]byte, error) {
	if d.preopen == "" {
		return nil, errBadF
	}
	return encode([2]uint32{0, uint32(len(d.preopen))})
}

func getPreopenName(_ *system, d *descriptor, c call) ([]byte, error) {
	switch {
	case d.preopen == "":
		return nil, errBadF
	case c.numbers[1] < uint64(len(d.preopen)):
		return nil, errNameTooLong
	}
	return []byte(d.preopen), nil
}

// position returns the file's offset, which is never an error for a regular file.
func (d *descriptor) position() int64 {
	offset, _ := d.file.Seek(0, io.SeekCurrent)
	return offset
}
