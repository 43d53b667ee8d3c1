//go:build !js

package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
)

// The switch at chrome://inspect/#remote-debugging opens a port that serves nothing but the browser's own
// socket. Chrome asks its user before it accepts each connection there.

// approvalTime is how long the user has to answer.
const approvalTime = 2 * time.Minute

// approved holds, by URL, the connection that last listed a browser's tabs. The next listing or session takes
// it, so that the user is not asked again.
var approved sync.Map

// browserSocketURL keeps the path of an address that was pasted as the socket's whole URL.
func browserSocketURL(address string) string {
	const path = "/devtools/browser"
	_, id, _ := strings.Cut(strings.TrimSpace(address), path)
	return "ws://" + hostAndPort(address) + path + id
}

// dialBrowser returns a browser-level connection, with the targets that the browser has now.
func dialBrowser(ctx context.Context, url string) (cdp.Transport, []listedTarget, error) {
	if kept, found := approved.LoadAndDelete(url); found {
		if targets, err := askTargets(ctx, kept.(cdp.Transport)); err == nil {
			return kept.(cdp.Transport), targets, nil
		}
	}
	ctx, cancel := context.WithTimeout(ctx, approvalTime)
	defer cancel()
	socket, err := cdp.DialWebSocket(ctx, url)
	if err != nil {
		return nil, nil, fmt.Errorf("%w; if Chrome asks whether to allow remote debugging, allow it", err)
	}
	targets, err := askTargets(ctx, socket)
	return socket, targets, err
}

func listBrowserTargets(ctx context.Context, address string) ([]listedTarget, error) {
	url := browserSocketURL(address)
	socket, targets, err := dialBrowser(ctx, url)
	if err != nil {
		return nil, err
	}
	if other, replaced := approved.Swap(url, socket); replaced {
		_ = other.(cdp.Transport).Close()
	}
	return targets, nil
}

// askTargets talks to the browser without a [cdp.Conn], which would keep the socket for good. It closes the
// socket if it fails.
func askTargets(ctx context.Context, socket cdp.Transport) (targets []listedTarget, err error) {
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = socket.Close() })()
	var reply struct {
		ID     int
		Result struct {
			TargetInfos []struct{ TargetID, Type, Title, URL string }
		}
	}
	for err = socket.Send([]byte(`{"id":1,"method":"Target.getTargets"}`)); err == nil && reply.ID != 1; {
		var message []byte
		if message, err = socket.Receive(); err == nil {
			err = json.Unmarshal(message, &reply)
		}
	}
	if err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	for _, info := range reply.Result.TargetInfos {
		targets = append(targets, listedTarget{Tab: debugger.Tab{ID: info.TargetID, Title: info.Title, URL: info.URL}, Type: info.Type, inBrowser: true})
	}
	return targets, nil
}
