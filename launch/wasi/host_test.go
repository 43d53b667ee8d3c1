//go:build unix

package wasi

import (
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The calls themselves are tested from package launch, in Chrome and against Node.

func request(number uint32, name string, numbers []uint64, data ...string) []byte {
	h := header{Number: number}
	copy(h.Name[:], name)
	copy(h.Numbers[:], numbers)
	for i, text := range data {
		h.Sizes[i] = uint32(len(text))
	}
	encoded, _ := binary.Append(nil, binary.LittleEndian, h)
	return append(encoded, strings.Join(data, "")...)
}

func newHost(t testing.TB, box string) *Host {
	h, err := NewHost(Options{Input: func() io.Reader { return strings.NewReader("") }, Dirs: []Dir{{box, "/"}}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(h.Close)
	return h
}

var create = request(0, "path_open", []uint64{3, followLinks, openCreate, allRights}, "file")

func TestACallThatArrivesTwiceIsMadeOnce(t *testing.T) {
	box := t.TempDir()
	h := newHost(t, box)
	first, second := request(1, "fd_write", []uint64{4}, "a"), request(2, "fd_write", []uint64{4}, "b")
	for i, message := range [][]byte{create, first, slices.Concat(first, second, request(3, "fd_write", []uint64{4}, "c")), second} {
		if _, err := h.answer("run", message, i%2 == 0); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(filepath.Join(box, "file")); string(got) != "abc" {
		t.Errorf("the file holds %q (%v)", got, err)
	}
}

func TestAWriteThatFailsLateIsReported(t *testing.T) {
	for _, last := range []string{"fd_close", "finish"} {
		failing := request(1, "fd_pwrite", []uint64{4, 1 << 63}, "a")
		reply, err := newHost(t, t.TempDir()).answer("run", slices.Concat(create, failing, request(2, last, []uint64{4})), true)
		if err != nil || errno(reply[0]) != errInval {
			t.Errorf("%s gave %v (%v)", last, reply, err)
		}
	}
}

func FuzzCalls(f *testing.F) {
	for name := range handlers {
		f.Add(request(1, name, []uint64{3, 3, 3}, "file", "../out"))
		f.Add(request(1, name, []uint64{4, 1, 1}, "text"))
	}
	f.Fuzz(func(t *testing.T, calls []byte) {
		outside := t.TempDir()
		box := filepath.Join(outside, "box")
		if err := os.Mkdir(box, 0o700); err != nil {
			t.Fatal(err)
		}
		_, _ = newHost(t, box).answer("run", slices.Concat(create, calls), true)
		if entries, err := os.ReadDir(outside); len(entries) != 1 || entries[0].Name() != "box" {
			t.Errorf("beside the folder there is now %v (%v)", entries, err)
		}
	})
}
