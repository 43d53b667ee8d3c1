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
	file, size, err := openRegular(path)
	if err != nil {
		return Data{}, err
	}
	defer file.Close()
	if size == 0 {
		return Data{}, nil
	}
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return Data{}, fmt.Errorf("mapping %s: %w", path, err)
	}
	return FromBytes(mapped), nil
}

// OpenFile reads a file on demand. The file is closed once nothing refers to the Data.
func OpenFile(path string) (Data, error) {
	file, size, err := openRegular(path)
	if err != nil {
		return Data{}, err
	}
	return FromReader(file, size), nil
}

func openRegular(path string) (*os.File, int64, error) {
	// Checked before opening, which would wait for ever on a named pipe.
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}
