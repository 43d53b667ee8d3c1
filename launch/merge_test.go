//go:build !js

package launch

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// However the three streams overtake each other, the output between two messages comes between them.
func TestStreamsAreMergedInTheOrderOfTheirMarks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var m merger
		var streams [streamCount][]func()
		var got, want []int
		piece := func(value int) func() {
			want = append(want, value)
			return func() { got = append(got, value) }
		}
		for mark := 1; mark <= 6; mark++ {
			for _, stream := range rapid.SliceOfN(rapid.IntRange(fromStdout, fromStderr), 0, 3).Draw(t, "output") {
				deliver := piece(-mark)
				streams[stream] = append(streams[stream], func() { m.put(stream, deliver) })
			}
			for stream, message := range [streamCount]func(){fromSocket: piece(mark)} {
				streams[stream] = append(streams[stream], func() { m.reach(stream, mark, message) })
			}
		}
		for left := streams[:]; len(left) > 0; left = slices.DeleteFunc(left, func(s []func()) bool { return len(s) == 0 }) {
			next := rapid.IntRange(0, len(left)-1).Draw(t, "stream")
			left[next][0]()
			left[next] = left[next][1:]
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestOutputIsNotKeptBackByAMarkThatWasLost(t *testing.T) {
	var m merger
	delivered := make(chan struct{})
	m.reach(fromStdout, 1, nil)
	m.put(fromStdout, func() { close(delivered) })
	select {
	case <-delivered:
	case <-time.After(time.Minute):
		t.Fatal("the output still waits for the other streams to reach the mark")
	}
}
