//go:build !js

package v8

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
)

func TestOnlyAnEvaluationMayLastAsLongAsAUserPausesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		peer := cdp.NewNested(func([]byte) error { return nil })
		conn := cdp.NewConn(peer)
		defer conn.Close()
		main := New(t.Context(), conn, Options{}).addThread(&thread{conn: conn})
		time.AfterFunc(time.Hour, func() { peer.Deliver([]byte(`{"id":1,"result":{"result":{"value":8}}}`)) })
		if value, err := main.Evaluate(t.Context(), "scale(4)"); value != 8.0 || err != nil {
			t.Errorf("the evaluation gave %v, %v", value, err)
		}
		if _, err := main.Source(t.Context(), "1"); err == nil {
			t.Error("a call without an answer succeeded")
		}
	})
}

func TestWhatAnEvaluationThrewIsNotNodesAddress(t *testing.T) {
	for reply, want := range map[string]string{
		`{"result":{"type":"string","value":"file:///a.mjs"}}`:                                         "file:///a.mjs",
		`{"result":{"type":"string","value":"illegal access"},"exceptionDetails":{"text":"Uncaught"}}`: "",
	} {
		synctest.Test(t, func(t *testing.T) {
			peer := cdp.NewNested(func([]byte) error { return nil })
			conn := cdp.NewConn(peer)
			defer conn.Close()
			program := New(t.Context(), conn, Options{Node: true})
			program.root = program.addThread(&thread{conn: conn})
			program.root.javaScript["1"] = scriptParsed{URL: "file:///a.mjs"}
			time.AfterFunc(time.Millisecond, func() { peer.Deliver([]byte(`{"id":1,"result":` + reply + `}`)) })
			if got, _ := program.Address(t.Context()); got != want {
				t.Errorf("the address is %q, want %q", got, want)
			}
		})
	}
}
