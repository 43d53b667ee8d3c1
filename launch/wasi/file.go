//go:build !js

package wasi

import (
	"errors"
	"io"
	"math"
)

// maxTransfer is the most that one call reads or writes. The page splits larger ones.
const maxTransfer = 4 << 20

// check says why a descriptor cannot be used with a right, or returns nil.
func (d *descriptor) check(right uint64) error {
	switch {
	case d.kind == directory && right == rightRead:
		return errIsDir
	case d.rights&right == 0:
		return errBadF
	}
	return nil
}

// checkAt is check for a call that takes an offset or a size.
func (d *descriptor) checkAt(right, offset uint64) error {
	switch {
	case d.file == nil:
		return errSPipe
	case offset > math.MaxInt64:
		return errInval
	}
	return d.check(right)
}

func read(_ *system, d *descriptor, c call) ([]byte, error) {
	if err := d.check(rightRead); err != nil {
		return nil, err
	}
	size := int(min(c.numbers[1], maxTransfer))
	if d.input != nil {
		return d.input.read(size, d.flags&flagNonblock == 0)
	}
	buffer := make([]byte, size)
	n, err := d.file.Read(buffer)
	return buffer[:n], unlessEnd(err)
}

func readAt(_ *system, d *descriptor, c call) ([]byte, error) {
	if err := d.checkAt(rightRead, c.numbers[2]); err != nil {
		return nil, err
	}
	buffer := make([]byte, min(c.numbers[1], maxTransfer))
	n, err := d.file.ReadAt(buffer, int64(c.numbers[2]))
	return buffer[:n], unlessEnd(err)
}

// unlessEnd drops io.EOF, since WASI tells the end of a file by a read of no bytes.
func unlessEnd(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func write(_ *system, d *descriptor, c call) ([]byte, error) {
	if d.check(rightWrite) != nil || d.file == nil {
		return nil, errBadF
	}
	if d.flags&flagAppend != 0 && !d.appendOnly {
		_, _ = d.file.Seek(0, io.SeekEnd) // What cannot seek is always written at its end.
	}
	_, err := d.file.Write(c.data[0])
	return nil, d.afterWrite(err)
}

func writeAt(_ *system, d *descriptor, c call) ([]byte, error) {
	if err := d.checkAt(rightWrite, c.numbers[1]); err != nil {
		return nil, err
	}
	if !d.appendOnly {
		_, err := d.file.WriteAt(c.data[0], int64(c.numbers[1]))
		return nil, d.afterWrite(err)
	}
	// Go refuses WriteAt on such a file. Linux appends, and leaves the offset alone.
	position := d.position()
	_, errWrite := d.file.Write(c.data[0])
	_, errSeek := d.file.Seek(position, io.SeekStart)
	return nil, d.afterWrite(errors.Join(errWrite, errSeek))
}

func (d *descriptor) afterWrite(err error) error {
	if err == nil && d.flags&flagsSync != 0 {
		return d.file.Sync()
	}
	return err
}

func seek(_ *system, d *descriptor, c call) ([]byte, error) {
	whence := c.numbers[2] // WASI's are the same as Go's.
	switch {
	case d.file == nil:
		return nil, errSPipe
	case d.kind == directory:
		return nil, errBadF
	case whence > io.SeekEnd:
		return nil, errInval
	}
	offset, err := d.file.Seek(int64(c.numbers[1]), int(whence))
	if err != nil {
		return nil, err
	}
	return encode(offset)
}

func tell(s *system, d *descriptor, _ call) ([]byte, error) {
	return seek(s, d, call{numbers: [maxNumbers]uint64{2: io.SeekCurrent}})
}

func syncFile(_ *system, d *descriptor, _ call) ([]byte, error) {
	if d.file == nil {
		return nil, errInval
	}
	return nil, d.file.Sync()
}

// advise only checks its arguments, since a host may ignore the advice.
func advise(_ *system, d *descriptor, c call) ([]byte, error) {
	const lastAdvice = 5
	if c.numbers[3] > lastAdvice {
		return nil, errInval
	}
	return nil, d.checkAt(allRights, 0)
}

func setSize(_ *system, d *descriptor, c call) ([]byte, error) {
	if d.checkAt(rightWrite, c.numbers[1]) != nil {
		return nil, errInval
	}
	return nil, d.file.Truncate(int64(c.numbers[1]))
}

func allocate(_ *system, d *descriptor, c call) ([]byte, error) {
	offset, size := c.numbers[1], c.numbers[2]
	if err := d.checkAt(rightWrite, offset|size|(offset+size)); err != nil {
		return nil, err
	}
	info, err := d.file.Stat()
	if end := int64(offset + size); err == nil && end > info.Size() {
		err = d.file.Truncate(end)
	}
	return nil, err
}
