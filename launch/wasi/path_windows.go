package wasi

import (
	"os"
	"time"
)

// An os.Root renames and links only within itself, so two directories count as two devices.

func renameBetween(from, to place) error {
	if from.root != to.root {
		return errXDev
	}
	return from.root.Rename(from.path, to.path)
}

func linkBetween(from, to place) error {
	if from.root != to.root {
		return errXDev
	}
	return from.root.Link(from.path, to.path)
}

// setTimes can go by the name, since Windows does not rename a file that is open.
func setTimes(file *os.File, accessed, modified time.Time) error {
	return os.Chtimes(file.Name(), accessed, modified)
}
