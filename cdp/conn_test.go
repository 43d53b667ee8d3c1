package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

// scripted returns a connection to a peer that answers each call with whatever messages reply returns.
func scripted(t *testing.T, reply func(id int, method string) []string) (*Conn, *Nested) {
	t.Helper()
	var peer *Nested
	peer = NewNested(func(message []byte) error {
		var call struct {
			ID     int
			Method string
		}
		if err := json.Unmarshal(message, &call); err != nil {
			return err
		}
		for _, text := range reply(call.ID, call.Method) {
			peer.Deliver([]byte(text))
		}
		return nil
	})
	conn := NewConn(peer)
	t.Cleanup(func() { _ = conn.Close() })
	return conn, peer
}

func silent(int, string) []string { return nil }

func TestRepliesFindTheirCallsAfterEarlierEvents(t *testing.T) {
	conn, _ := scripted(t, func(id int, _ string) []string {
		if id == 1 {
			return nil
		}
		return []string{
			`{"method":"Debugger.paused","params":{"reason":"other"},"sessionId":"S"}`,
			`{"id":2,"error":{"code":-32000,"message":"no"}}`,
			`{"result":{"value":"first"},"id":1}`,
		}
	})
	var events []string
	stop := conn.Listen(func(e Event) {
		events = append(events, fmt.Sprint(e.Session, " ", e.Method, " ", string(e.Param("reason"))))
	})
	defer stop()
	first, second := conn.Start("", "A.first", nil), conn.Start("S", "B.second", Params{"x": 1})
	var reply struct{ Value string }
	if err := first.Wait(t.Context(), &reply); err != nil || reply.Value != "first" {
		t.Errorf("the first call gave %q, %v", reply.Value, err)
	}
	if refusal, ok := errors.AsType[*Error](second.Wait(t.Context(), nil)); !ok || refusal.Error() != "B.second: no" {
		t.Errorf("the second call gave %v", refusal)
	}
	if fmt.Sprint(events) != `[S Debugger.paused "other"]` {
		t.Errorf("the events are %q", events)
	}
}

func TestNoCallWaitsForEver(t *testing.T) {
	for name, test := range map[string]struct {
		disturb func(*Nested, context.CancelFunc)
		want    error
	}{
		"dropped":   {func(peer *Nested, _ context.CancelFunc) { _ = peer.Close() }, ErrClosed},
		"cancelled": {func(_ *Nested, cancel context.CancelFunc) { cancel() }, context.Canceled},
		"not JSON":  {func(peer *Nested, _ context.CancelFunc) { peer.Deliver([]byte("<html>")) }, ErrClosed},
		"crashed": {func(peer *Nested, _ context.CancelFunc) {
			peer.Deliver([]byte(`{"method":"Inspector.targetCrashed","params":{},"sessionId":"S"}`))
		}, ErrDetached},
		"detached": {func(peer *Nested, _ context.CancelFunc) {
			peer.Deliver([]byte(`{"method":"Target.detachedFromTarget","params":{"sessionId":"S"}}`))
		}, ErrDetached},
	} {
		t.Run(name, func(t *testing.T) {
			conn, peer := scripted(t, silent)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			call := conn.Start("S", "Debugger.enable", nil)
			test.disturb(peer, cancel)
			if err := call.Wait(ctx, nil); !errors.Is(err, test.want) {
				t.Errorf("got %v, want %v", err, test.want)
			}
		})
	}
}

func TestPipeEndsMessagesWithNUL(t *testing.T) {
	long := `{"id":1,"result":{"text":"` + strings.Repeat("x", 3*pipeBufferSize) + `"}}`
	sent, out := io.Pipe()
	pipe := NewPipe(io.NopCloser(strings.NewReader(long+"\x00{}\x00{\"cut")), out)
	for _, want := range []string{long, "{}"} {
		if got, err := pipe.Receive(); err != nil || string(got) != want {
			t.Errorf("received %d bytes, %v; want %d", len(got), err, len(want))
		}
	}
	if _, err := pipe.Receive(); !errors.Is(err, io.EOF) {
		t.Errorf("half a message gave %v", err)
	}
	go func() { _ = errors.Join(pipe.Send([]byte("{}")), pipe.Close()) }()
	if got, _ := io.ReadAll(sent); string(got) != "{}\x00" {
		t.Errorf("sent %q", got)
	}
}
