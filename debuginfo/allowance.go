package debuginfo

import (
	"errors"
	"sync"
	"sync/atomic"
)

// A small file can make each of many entries point at one long list or table, so that reading
// them all takes quadratic time and memory. Compilers share little, and only what is short.
const (
	shortRead      = 512 // bytes that are not worth counting
	timesOver      = 16  // how often a section may be read on behalf of different askers
	leastAllowance = 4 << 20
)

var errOverread = errors.New("too many entries share long lists or tables")

// allowance counts the long reads of a section, once for each asker: a comparable value that
// stands for the entry or unit on whose behalf they are made.
type allowance struct {
	spent  atomic.Uint64
	askers sync.Map
}

// isSpent reports whether the section admits no new askers.
func (s *section) isSpent() bool {
	return s.allowance.spent.Load() > timesOver*s.size()+leastAllowance
}

func admit[Asker comparable](s *section, asker Asker) error {
	if s.isSpent() {
		if _, known := s.allowance.askers.Load(asker); !known {
			return errOverread
		}
	}
	return nil
}

func charge[Asker comparable](s *section, asker Asker, bytes int) {
	if bytes > shortRead {
		if _, known := s.allowance.askers.LoadOrStore(asker, true); !known {
			s.allowance.spent.Add(uint64(bytes))
		}
	}
}
