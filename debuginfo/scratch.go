package debuginfo

import "sync"

// scratch is the memory that scans of line programs and name tables reuse.
type scratch struct {
	bytes []byte
	rows  []Row
	found []summary
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}
