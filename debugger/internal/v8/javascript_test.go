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
