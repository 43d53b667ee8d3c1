//go:build !js

package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
)

const (
	discoveryTimeout = 10 * time.Second
	maxDiscoverySize = 16 << 20
)

// listedTarget is an entry of a debugging port's /json/list.
type listedTarget struct {
	debugger.Tab
	Type                 string
	WebSocketDebuggerURL string

	inBrowser bool // it has no socket of its own
}

var errNoListing = errors.New("it lists no targets")

// ListTabs lists the tabs of the browser, or the Node process, that has its debugging port at HOST:PORT.
func ListTabs(ctx context.Context, address string) ([]debugger.Tab, error) {
	targets, err := listTargets(ctx, address)
	tabs := make([]debugger.Tab, len(targets))
	for i, target := range targets {
		tabs[i] = target.Tab
	}
	return tabs, err
}

// hostAndPort also accepts a bare port, and an address pasted as a URL.
func hostAndPort(address string) string {
	address = strings.TrimSpace(address)
	if _, rest, found := strings.Cut(address, "://"); found {
		address, _, _ = strings.Cut(rest, "/")
	}
	if host, port, err := net.SplitHostPort(address); err == nil && host != "" {
		return address
	} else if err == nil {
		address = port
	}
	return net.JoinHostPort("127.0.0.1", address)
}

func listTargets(ctx context.Context, address string) ([]listedTarget, error) {
	targets, err := fetchTargets(ctx, "http://"+hostAndPort(address)+"/json/list")
	if errors.Is(err, errNoListing) {
		targets, err = listBrowserTargets(ctx, address)
	}
	if err != nil {
		return nil, fmt.Errorf("no debugger listens at %s (%w): turn on chrome://inspect/#remote-debugging, start Chrome with "+
			"--remote-debugging-port=PORT and --user-data-dir=FOLDER, or start Node with --inspect", hostAndPort(address), err)
	}
	return slices.DeleteFunc(targets, func(t listedTarget) bool {
		return t.Type != "page" && t.Type != "node" || strings.HasPrefix(t.URL, "devtools:")
	}), nil
}

func fetchTargets(ctx context.Context, url string) (targets []listedTarget, err error) {
	ctx, cancel := context.WithTimeout(ctx, discoveryTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, errors.New("that is not HOST:PORT")
	}
	// Unlike the default client, a bare transport uses no proxy and follows no redirect.
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusNotFound {
		return nil, errNoListing
	}
	if json.NewDecoder(io.LimitReader(response.Body, maxDiscoverySize)).Decode(&targets) != nil {
		return nil, errors.New("something else answers there")
	}
	return targets, nil
}

// FindTab returns the one tab at HOST:PORT that has an ID, or some text in its URL or title. Without a choice
// it is the only tab that is not blank.
func FindTab(ctx context.Context, address, choice string) (debugger.Tab, error) {
	found, err := findTarget(ctx, address, choice)
	return found.Tab, err
}

func findTarget(ctx context.Context, address, choice string) (listedTarget, error) {
	all, err := listTargets(ctx, address)
	if err != nil {
		return listedTarget{}, err
	}
	chosen := slices.DeleteFunc(slices.Clone(all), func(t listedTarget) bool { return t.ID != choice && t.URL != choice })
	if len(chosen) == 0 {
		chosen = slices.DeleteFunc(slices.Clone(all), func(t listedTarget) bool {
			isBlank := t.URL == "about:blank" || strings.HasPrefix(t.URL, "chrome:")
			return choice == "" && isBlank && len(all) > 1 || !strings.Contains(strings.ToLower(t.URL+"\n"+t.Title), strings.ToLower(choice))
		})
	}
	switch {
	case len(all) == 0:
		return listedTarget{}, fmt.Errorf("the browser at %s has no tab open", address)
	case len(chosen) == 0 && choice != "":
		return listedTarget{}, fmt.Errorf("no tab matches %q: give --tab an ID, or part of a URL or title%s", choice, describeTabs(all))
	case len(chosen) == 0:
		chosen = all
	}
	if len(chosen) > 1 {
		return listedTarget{}, fmt.Errorf("there are several tabs: give --tab an ID, or part of a URL or title%s", describeTabs(chosen))
	}
	return chosen[0], nil
}

// attach prepares the target to connect to what already runs.
func (t *Target) attach(ctx context.Context, address, tab string) error {
	found, err := findTarget(ctx, address, tab)
	switch {
	case found.inBrowser:
		t.Description.TabID = found.ID
		t.dial = func(ctx context.Context) (cdp.Transport, error) {
			socket, _, err := dialBrowser(ctx, browserSocketURL(address))
			return socket, err
		}
	case found.Type == "node":
		t.Description.Node = true
		t.dial = func(ctx context.Context) (cdp.Transport, error) { return dialNode(ctx, found.socketURL(address)) }
	default:
		t.dial = func(ctx context.Context) (cdp.Transport, error) {
			return cdp.DialWebSocket(ctx, found.socketURL(address))
		}
	}
	return err
}

// socketURL ignores the host that the listing names: only the one that the user gave is ever contacted.
func (t listedTarget) socketURL(address string) string {
	_, rest, _ := strings.Cut(t.WebSocketDebuggerURL, "://")
	_, path, _ := strings.Cut(rest, "/")
	return "ws://" + hostAndPort(address) + "/" + path
}

func describeTabs(targets []listedTarget) string {
	var text strings.Builder
	for _, t := range targets {
		fmt.Fprintf(&text, "\n  %s  %s  %q", t.ID, t.URL, t.Title)
	}
	return text.String()
}
