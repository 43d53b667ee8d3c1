//go:build !js

package launch

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"sync"
	"time"
)

// markPatience is how long a stream waits at a mark while the others stand still. Marks are lost if a client reconnects.
const markPatience = time.Second

// The streams that come from Node.
const (
	fromSocket = iota
	fromStdout
	fromStderr
	streamCount
)

// merger puts a logpoint's messages, which come by Node's socket, in order with the output in its pipes. The program
// writes a numbered mark to all three for each message: see [debugger.Target.OutputMark]. Whatever follows a mark
// in one stream waits until that mark has come in the others. Writers never wait, since Node would queue or drop its output.
type merger struct {
	mark []byte

	mu      sync.Mutex
	queues  [streamCount][]queued
	reached [streamCount]int // the last mark that has come in each
	waived  int              // marks up to this one are no longer waited for
	timer   *time.Timer
}

type queued struct {
	after   int // the mark that it waits for
	deliver func()
}

// cutMark finds a mark in a text, and returns what comes before it and its number, which is 0 if there is none.
func (m *merger) cutMark(text []byte) (before []byte, number int) {
	before, rest, _ := bytes.Cut(text, m.mark)
	digits, _, _ := bytes.Cut(rest, []byte(";"))
	number, _ = strconv.Atoi(string(digits))
	return before, number
}

// reach notes a mark in a stream. The socket's mark is within a message, which is given here.
func (m *merger) reach(stream, number int, deliver func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.reached[stream] = max(m.reached[stream], number)
	if deliver != nil {
		m.queues[stream] = append(m.queues[stream], queued{m.reached[stream], deliver})
	}
	m.release()
}

// put delivers the next piece of a stream, in its turn.
func (m *merger) put(stream int, deliver func()) { m.reach(stream, 0, deliver) }

// end delivers all that waits, and whatever comes later at once.
func (m *merger) end() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.waived = math.MaxInt
	m.release()
}

// passed returns the last mark that nothing waits for. It needs the mutex.
func (m *merger) passed() int { return max(m.waived, slices.Min(m.reached[:])) }

// waiveIfStuck gives up on the marks that have come so far, unless another has been passed since some moment.
func (m *merger) waiveIfStuck(passed int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer = nil; m.passed() == passed {
		m.waived = max(m.waived, slices.Max(m.reached[:]))
	}
	m.release()
}

// release needs the mutex. Among pieces that wait for one mark, the socket's go first, since the message is one of them.
func (m *merger) release() {
	passed := m.passed()
	for {
		next := -1
		for stream, queue := range m.queues {
			if len(queue) > 0 && (next < 0 || queue[0].after < m.queues[next][0].after) {
				next = stream
			}
		}
		if next < 0 {
			return
		}
		first := m.queues[next][0]
		if first.after > passed {
			break
		}
		m.queues[next] = m.queues[next][1:]
		first.deliver()
	}
	if m.timer == nil {
		m.timer = time.AfterFunc(markPatience, func() { m.waiveIfStuck(passed) })
	}
}
