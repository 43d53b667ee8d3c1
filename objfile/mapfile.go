//go:build !js

package objfile

import (
	"fmt"
	"os"

	"github.com/edsrzf/mmap-go"
)

// MapFile maps a file into memory until the process ends, since slices and strings lent out
// point into the mapping. It suits a command that reads and exits; a file that is rewritten
// meanwhile needs OpenFile.
func MapFile(path string) (Data, error) {
	file, info, err := openRegular(path)
	if err != nil {
		return Data{}, err
	}
	defer file.Close()
	if info.Size() == 0 {
		return Data{}, nil
	}
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return Data{}, fmt.Errorf("mapping %s: %w", path, err)
	}
	return FromBytes(mapped).Dated(info.ModTime()), nil
}

// OpenFile reads a file on demand. The file is closed once nothing refers to the Data.
func OpenFile(path string) (Data, error) {
	file, info, err := openRegular(path)
	if err != nil {
		return Data{}, err
	}
	return FromReader(unchangedFile{file, info}, info.Size()).Dated(info.ModTime()), nil
}

// unchangedFile refuses to mix the bytes of two builds.
type unchangedFile struct {
	file   *os.File
	opened os.FileInfo
}

func (f unchangedFile) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.file.ReadAt(p, offset)
	if now, statErr := f.file.Stat(); statErr != nil || now.Size() != f.opened.Size() || !now.ModTime().Equal(f.opened.ModTime()) {
		return 0, fmt.Errorf("%s has changed since it was opened; load the module again", f.file.Name())
	}
	return n, err
}

func openRegular(path string) (*os.File, os.FileInfo, error) {
	// Checked before opening, which would wait for ever on a named pipe.
	info, err := os.Stat(path)
	if err != nil {
		return nil, nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, nil, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	return file, info, err
}
