//go:build !js

package wasi

import (
	"bytes"
	"crypto/rand"
	"crypto/subtle"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// Dir is a folder of the host's that a module may read and write, and its name for it.
type Dir struct{ Host, Guest string }

// ParseDir reads HOST[::GUEST]. Without GUEST the module knows the folder by the name given.
func ParseDir(text string) (Dir, error) {
	host, guest, renamed := strings.Cut(text, "::")
	if !renamed {
		guest = filepath.ToSlash(host)
	}
	if host == "" || guest == "" {
		return Dir{}, fmt.Errorf("--dir takes HOST or HOST::GUEST, not %q", text)
	}
	return Dir{host, guest}, nil
}

// Options says what a module may reach.
type Options struct {
	// Input gives the standard input for a run. Each load of the page is one.
	Input func() io.Reader
	Dirs  []Dir
	// Scratch names a folder that is removed with the browser. A module that has no Dirs gets an empty "/" in there.
	Scratch func() string
}

// Host is the http.Handler to which the page forwards calls.
//
// The page waits for the answer to a POST. Since that is slow, it sends small writes without waiting, over
// a WebSocket, and repeats them before its next POST in case they are still on their way. Calls
// are numbered, so that each is carried out once and in order.
type Host struct {
	// Key must be in each request's query. It keeps out other pages and other users of the machine.
	Key string

	options Options
	sockets sync.WaitGroup

	mu    sync.Mutex
	input *input
	run   *run
}

// run is one load of the page.
type run struct {
	*system
	id   string
	next uint32 // the number of the call that is due
	// failures holds the errors of calls that the program did not wait for, by descriptor.
	failures map[uint64]errno
}

// NewHost checks that the folders exist.
func NewHost(options Options) (*Host, error) {
	for _, dir := range options.Dirs {
		if info, err := os.Stat(dir.Host); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("--dir %s: no such folder", dir.Host)
		}
	}
	return &Host{Key: rand.Text(), options: options}, nil
}

// InputIsFile reports whether the program can seek in its standard input.
func (h *Host) InputIsFile() bool { return isRegular(h.options.Input()) }

// maxRequest leaves room for the calls that come before the largest.
const maxRequest = 2 * maxTransfer

func (h *Host) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	switch id := query.Get("run"); {
	case subtle.ConstantTimeCompare([]byte(query.Get("key")), []byte(h.Key)) != 1:
		http.Error(w, "only the page that runs the module may use this", http.StatusForbidden)
	case websocket.IsWebSocketUpgrade(r):
		h.listen(w, r, id)
	default:
		request, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequest))
		var reply []byte
		if err == nil {
			reply, err = h.answer(id, request, true)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		_, _ = w.Write(reply) // If the page has gone, so has the program.
	}
}

func (h *Host) listen(w http.ResponseWriter, r *http.Request, id string) {
	h.sockets.Add(1)
	defer h.sockets.Done()
	socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer socket.Close()
	socket.SetReadLimit(maxRequest)
	for err == nil {
		var request []byte
		if _, request, err = socket.ReadMessage(); err == nil {
			_, err = h.answer(id, request, false)
		}
	}
}

// answer carries out calls. If the page awaits the last one, it returns that one's errno and result.
func (h *Host) answer(id string, request []byte, awaited bool) ([]byte, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.run == nil || h.run.id != id {
		if !awaited {
			return nil, errors.New("the page has been reloaded")
		}
		if err := h.start(id); err != nil {
			return nil, err
		}
	}
	for len(request) > 0 {
		number, c, rest, err := decode(request)
		switch request = rest; {
		case err != nil:
			return nil, err
		case number > h.run.next:
			return nil, errors.New("a call was lost")
		case number < h.run.next:
			continue
		}
		if h.run.next++; awaited && len(request) == 0 {
			result, status := h.run.await(c)
			return append([]byte{byte(status)}, result...), nil
		}
		if _, status := h.run.handle(c); status != 0 {
			h.run.failures[c.numbers[0]] = status
		}
	}
	return nil, nil
}

// await carries out a call that the program waits for. As on a network file system, a write that
// failed behind the program's back fails the next write, sync or close of its file.
func (r *run) await(c call) ([]byte, errno) {
	if c.name == "finish" {
		for _, status := range r.failures {
			return nil, status
		}
		return nil, 0
	}
	earlier := r.failures[c.numbers[0]]
	switch c.name {
	case "fd_write", "fd_pwrite", "fd_sync", "fd_datasync", "fd_close":
		delete(r.failures, c.numbers[0])
	default:
		earlier = 0
	}
	if earlier != 0 && c.name != "fd_close" {
		return nil, earlier
	}
	result, status := r.handle(c)
	return result, max(earlier, status)
}

func (h *Host) start(id string) error {
	h.end()
	dirs := h.options.Dirs
	if len(dirs) == 0 {
		scratch, err := os.MkdirTemp(h.options.Scratch(), "wasi-")
		if err != nil {
			return err
		}
		dirs = []Dir{{scratch, "/"}}
	}
	// A stream that goes on from the last run keeps what was already taken from it.
	if source := h.options.Input(); h.input == nil || h.input.source != source {
		h.input = &input{source: source}
	}
	s, err := newSystem(h.input.descriptor(), dirs)
	if err == nil {
		h.run = &run{system: s, id: id, failures: map[uint64]errno{}}
	}
	return err
}

func (h *Host) end() {
	if h.run != nil {
		h.run.close()
		h.run = nil
	}
}

// closePatience bounds Close, since a call can block for good, as on a named pipe.
const closePatience = 2 * time.Second

// Close is for after the browser has ended. It completes the writes that were on their way, and closes all files.
func (h *Host) Close() {
	done := make(chan struct{})
	go func() {
		defer close(done)
		h.sockets.Wait()
		h.mu.Lock()
		defer h.mu.Unlock()
		h.end()
	}()
	select {
	case <-done:
	case <-time.After(closePatience):
	}
}

// maxNumbers is how many numbers a call can have. path_open has the most.
const maxNumbers = 6

// header starts each call that launch/host/remote.ts sends. The call's two strings follow it.
type header struct {
	Name    [28]byte
	Number  uint32
	Numbers [maxNumbers]uint64
	Sizes   [2]uint32
}

func decode(request []byte) (number uint32, c call, rest []byte, err error) {
	var h header
	size, err := binary.Decode(request, binary.LittleEndian, &h)
	if err != nil {
		return 0, c, nil, err
	}
	c.name, c.numbers, rest = string(bytes.TrimRight(h.Name[:], "\x00")), h.Numbers, request[size:]
	for i, size := range h.Sizes {
		if uint64(size) > uint64(len(rest)) {
			return 0, c, nil, io.ErrUnexpectedEOF
		}
		c.data[i], rest = rest[:size], rest[size:]
	}
	return h.Number, c, rest, nil
}
