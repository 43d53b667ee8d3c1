package instrument

import (
	"strconv"
	"strings"
	"sync"

	"github.com/wasmscope/wasmscope/objfile"
)

// MaxStackDepth is how many calls of a recorded stack its hash is sure to tell apart, the allocator's included.
const MaxStackDepth = 21

// Call is one frame of a recorded stack: an offset in the script that V8 knows by a URL.
type Call struct {
	URL    string
	Offset objfile.FileOffset
}

// Stacks holds the stacks that agents have recorded. It is safe for concurrent use.
type Stacks struct {
	mu    sync.Mutex
	texts map[uint32]string
}

// Record takes what an agent passed to [StackBinding]: a stack's number, and then offsets, each run of them after
// its URL, all on lines of their own.
func (s *Stacks) Record(payload string) {
	head, frames, _ := strings.Cut(payload, "\n")
	number, err := strconv.ParseUint(head, 10, 32)
	if err != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.texts == nil {
		s.texts = map[uint32]string{}
	}
	s.texts[uint32(number)] = frames
}

// Clear forgets the stacks of a program that has ended.
func (s *Stacks) Clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.texts = nil
}

// Calls returns a stack, innermost call first, or nothing if it was not recorded.
func (s *Stacks) Calls(number uint32) (calls []Call) {
	s.mu.Lock()
	text := s.texts[number]
	s.mu.Unlock()
	var url string
	for line := range strings.SplitSeq(text, "\n") {
		if offset, err := strconv.ParseInt(line, 10, 64); err == nil {
			calls = append(calls, Call{url, objfile.FileOffset(offset)})
		} else {
			url = line
		}
	}
	return calls
}
