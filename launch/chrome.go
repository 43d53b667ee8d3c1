//go:build !js

package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
)

const (
	// startTimeout bounds the wait for Chrome or Node to accept a debugger.
	startTimeout = 90 * time.Second
	// keptLogLines is how much of Chrome's log explains a failure to start.
	keptLogLines = 5
)

// ChromeOptions says how to start Chrome. The zero value is a headless browser on a pipe.
type ChromeOptions struct {
	// Path is the executable. The default is $WASMSCOPE_CHROME, or else the first browser installed.
	Path string
	// Headed shows the window.
	Headed bool
	// Port listens on a loopback port, which takes any number of connections but is open to the machine's
	// other users. Without it there is one connection, on a private pipe (but for Windows).
	Port bool
	// Flags are added to the command line. Paths in them must be absolute.
	Flags []string
	// Profile seeds the fresh profile: contents by slash-separated path, such as "Default/Preferences".
	Profile map[string]string
}

// Chrome is a running browser with a throwaway profile and one blank tab. Both go when it is closed, or when
// this process ends in any way.
type Chrome struct {
	// WebSocketURL is the browser's debugging address, if it listens on a port.
	WebSocketURL string
	// TabID is the protocol's target ID of the blank tab.
	TabID string

	process *process
	pipe    cdp.Transport

	mu        sync.Mutex
	pipeTaken bool
	log       []string
}

// StartChrome starts a browser and waits until it answers.
func StartChrome(ctx context.Context, options ChromeOptions) (*Chrome, error) {
	path, err := findChrome(options.Path)
	if err != nil {
		return nil, err
	}
	options.Port = options.Port || runtime.GOOS == "windows" // os/exec cannot pass descriptors there.
	profile, err := makeProfile(options.Profile)
	if err != nil {
		return nil, fmt.Errorf("making Chrome's profile: %w", err)
	}
	c := &Chrome{}
	ready := make(chan string, 1)
	cmd := exec.Command(path, chromeFlags(options, profile)...)
	// Chrome's own temporary files go with the profile. The name is relative because one of them is a
	// socket, whose path must be short.
	cmd.Dir, cmd.Env = profile, append(os.Environ(), "TMPDIR=.", "BREAKPAD_DUMP_LOCATION="+profile)
	cmd.Stderr = &lineWriter{handle: func(line string) { c.readLog(line, ready) }}
	if !options.Port {
		if c.pipe, err = openPipe(cmd); err != nil {
			return nil, errors.Join(err, os.RemoveAll(profile))
		}
	}
	c.process, err = startProcess(cmd, profile)
	for _, theirs := range cmd.ExtraFiles {
		_ = theirs.Close()
	}
	if err == nil && options.Port {
		c.WebSocketURL, err = c.process.awaitReady(ctx, ready)
	}
	if err == nil {
		c.TabID, err = c.awaitTab(ctx)
	}
	if err != nil {
		c.Close()
		if options.Headed && runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
			return nil, errors.New("there is no display for Chrome's window: set DISPLAY, or leave out --headed")
		}
		return nil, fmt.Errorf("cannot start %s: %w%s", path, err, c.lastWords())
	}
	return c, nil
}

func makeProfile(files map[string]string) (string, error) {
	profile, err := os.MkdirTemp("", "wasmscope-profile-")
	if err != nil {
		return "", err
	}
	for name, content := range files {
		path := filepath.Join(profile, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			return "", errors.Join(err, os.RemoveAll(profile))
		}
	}
	return filepath.Abs(profile)
}

func chromeFlags(options ChromeOptions, profile string) []string {
	flags := []string{
		"--user-data-dir=" + profile,
		"--no-first-run", "--no-default-browser-check", "--disable-default-apps",
		"--password-store=basic", "--use-mock-keychain", "--disable-breakpad", "--disable-dev-shm-usage",
		// The browser makes no requests of its own.
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-domain-reliability", "--disable-client-side-phishing-detection", "--no-pings",
		"--disable-component-extensions-with-background-pages", "--metrics-recording-only",
		// A paused or hidden page is neither hung nor idle.
		"--disable-hang-monitor", "--disable-background-timer-throttling", "--disable-renderer-backgrounding",
		"--disable-backgrounding-occluded-windows", "--disable-ipc-flooding-protection",
		// With the trap handler, pausing on an out-of-bounds access crashes the tab. A page in the
		// back-forward cache would keep its modules and workers. The address bar's popup starts a process of its own.
		"--disable-features=WebAssemblyTrapHandler,BackForwardCache,Translate,OptimizationHints,MediaRouter," +
			"NetworkTimeServiceQuerying,AutofillServerCommunication,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
	}
	if !options.Headed {
		// Nobody can make the click that audio otherwise waits for.
		flags = append(flags, "--headless", "--mute-audio", "--autoplay-policy=no-user-gesture-required")
	}
	if options.Port {
		flags = append(flags, "--remote-debugging-port=0")
	} else {
		flags = append(flags, "--remote-debugging-pipe")
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chrome refuses to run as root with its sandbox.
	}
	return slices.Concat(flags, options.Flags, []string{"about:blank"})
}

// openPipe gives cmd the descriptors 3 and 4 that Chrome talks on, and returns our ends.
func openPipe(cmd *exec.Cmd) (cdp.Transport, error) {
	theirInput, toBrowser, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	fromBrowser, theirOutput, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, theirInput.Close(), toBrowser.Close())
	}
	cmd.ExtraFiles = []*os.File{theirInput, theirOutput}
	return cdp.NewPipe(fromBrowser, toBrowser), nil
}

// awaitTab returns the ID of the browser's first tab, once there is one.
func (c *Chrome) awaitTab(ctx context.Context) (string, error) {
	transport := c.pipe
	if transport == nil {
		var err error
		if transport, err = c.Dial(ctx); err != nil {
			return "", err
		}
		defer func() { _ = transport.Close() }()
	}
	found := make(chan string, 1)
	go func() {
		if id, err := firstTab(transport); err == nil {
			found <- id
		}
	}()
	return c.process.awaitReady(ctx, found)
}

// firstTab talks to the browser without a [cdp.Conn], which would keep the pipe for good.
func firstTab(transport cdp.Transport) (id string, err error) {
	err = transport.Send([]byte(`{"id":1,"method":"Target.setDiscoverTargets","params":{"discover":true,"filter":[{"type":"page"}]}}`))
	for err == nil {
		var text []byte
		var message struct {
			ID     int
			Params struct{ TargetInfo struct{ TargetID string } }
		}
		if text, err = transport.Receive(); err == nil {
			err = json.Unmarshal(text, &message)
		}
		if message.ID == 2 {
			break
		}
		if err == nil && id == "" && message.Params.TargetInfo.TargetID != "" {
			id = message.Params.TargetInfo.TargetID
			err = transport.Send([]byte(`{"id":2,"method":"Target.setDiscoverTargets","params":{"discover":false}}`))
		}
	}
	return id, err
}

func (c *Chrome) readLog(line string, ready chan<- string) {
	if url, ok := announcedURL(line); ok {
		offer(ready, url)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.log = append(c.log[max(0, len(c.log)+1-keptLogLines):], line)
}

func (c *Chrome) lastWords() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return strings.TrimRight("\n"+strings.Join(c.log, ""), "\r\n")
}

// Dial returns a browser-level connection. A browser on a pipe has only one, and quits when it is closed.
func (c *Chrome) Dial(ctx context.Context) (cdp.Transport, error) {
	if c.pipe == nil {
		return cdp.DialWebSocket(ctx, c.WebSocketURL)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pipeTaken {
		return nil, errors.New("a browser on a pipe has only one connection: start it with a port")
	}
	c.pipeTaken = true
	return c.pipe, nil
}

// PID returns the ID of the browser's main process.
func (c *Chrome) PID() int { return c.process.cmd.Process.Pid }

// Close ends the browser and removes its profile.
func (c *Chrome) Close() {
	if c.process != nil {
		c.process.kill()
	}
	if c.pipe != nil {
		_ = c.pipe.Close()
	}
}
