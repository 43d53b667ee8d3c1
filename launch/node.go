//go:build !js

package launch

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
)

// exitPatience is how long Node may live on without its socket before the connection counts as lost.
const exitPatience = 20 * time.Second

// node is a script under Node, stopped before its first line. Its output and exit are put among the
// protocol's events, as the host page's are, so that a session anywhere learns of them.
type node struct {
	process *process
	url     string
	order   merger

	mu     sync.Mutex
	client *nodeClient // the latest
}

// nodeClient is a connection to Node, with the reports mixed in.
type nodeClient struct {
	*cdp.Nested
	socket cdp.Transport
}

func (c *nodeClient) Close() error { return errors.Join(c.Nested.Close(), c.socket.Close()) }

func startNode(ctx context.Context, script string, options Options) (*node, error) {
	path, err := exec.LookPath("node")
	if err != nil {
		return nil, errors.New("cannot find Node: install it, and put node on the PATH")
	}
	n := &node{order: merger{mark: []byte("wasmscope-mark-" + rand.Text() + "-")}}
	ready := make(chan string, 1)
	stdout := n.pipe(fromStdout, func(text string) { n.print(fromStdout, text) })
	stderr := n.pipe(fromStderr, func(line string) { n.readErrors(line, ready) })
	// The inspector's address is a secret that the default would publish over HTTP to any local user.
	// Without explicit bounds checks, a frame that has accessed memory out of bounds shows no locals.
	flags := []string{"--inspect-brk=127.0.0.1:0", "--inspect-publish-uid=stderr", "--wasm-enforce-bounds-checks", script}
	cmd := exec.Command(path, append(flags, options.Args...)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), options.Env...), stdout, stderr
	release, err := connectInput(cmd, options.input())
	if err != nil {
		return nil, err
	}
	defer release()
	if n.process, err = startProcess(cmd, ""); err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", path, err)
	}
	if n.url, err = n.process.awaitReady(ctx, ready); err != nil {
		n.process.kill()
		return nil, fmt.Errorf("cannot start %s: %w", path, err)
	}
	go func() {
		<-n.process.exited
		stdout.flush()
		stderr.flush()
		n.order.end()
		n.reportExit(cmd.ProcessState)
	}()
	return n, nil
}

// pipe returns a writer for one of Node's pipes, which hands on its text without the marks.
func (n *node) pipe(stream int, handle func(string)) *lineWriter {
	return &lineWriter{eager: true, handle: func(line string) {
		text, mark := n.order.cutMark([]byte(line))
		if len(text) > 0 {
			handle(string(text))
		}
		if mark > 0 {
			n.order.reach(stream, mark, nil)
		}
	}}
}

func (n *node) print(stream int, text string) {
	name := map[int]string{fromStdout: "stdout", fromStderr: "stderr"}[stream]
	n.order.put(stream, func() { n.report(debugger.Report{Stream: name, Text: text}) })
}

// readErrors takes the inspector's own lines out of the program's standard error.
func (n *node) readErrors(line string, ready chan<- string) {
	text := strings.TrimRight(line, "\r\n")
	text, finished := strings.CutSuffix(text, "Waiting for the debugger to disconnect...")
	client := n.latestClient()
	switch url, announced := announcedURL(line); {
	case finished && client != nil:
		n.print(fromStderr, text)
		_ = client.socket.Close()
	case announced && client == nil:
		offer(ready, url)
	case text == "Debugger attached.", strings.HasPrefix(text, "Debugger ending on ws://"), strings.HasPrefix(text, "For help, see: https://nodejs.org/"):
	default:
		n.print(fromStderr, line)
	}
}

func (n *node) latestClient() *nodeClient {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.client
}

func (n *node) report(report debugger.Report) {
	client := n.latestClient()
	if client == nil || report.Stream != "" && report.Text == "" {
		return
	}
	if !utf8.ValidString(report.Text) {
		report.Text, report.Bytes = "", []byte(report.Text)
	}
	payload, _ := json.Marshal(report) // Strings and numbers always encode.
	event, _ := json.Marshal(cdp.Params{
		"method": "Runtime.bindingCalled",
		"params": cdp.Params{"name": debugger.ReportBinding, "payload": string(payload)},
	})
	client.Deliver(event)
}

func (n *node) reportExit(state *os.ProcessState) {
	if state.Exited() {
		n.report(debugger.Report{Code: state.ExitCode()})
	} else {
		n.report(debugger.Report{Failure: fmt.Sprintf("Node was ended (%v)", state)})
	}
	if client := n.latestClient(); client != nil {
		_ = client.Close()
	}
}

func (n *node) dial(ctx context.Context) (cdp.Transport, error) {
	socket, err := dialNode(ctx, n.url)
	if err != nil {
		return nil, err
	}
	// The socket closes just before Node exits. The exit is what ends the client, after the last output.
	client := &nodeClient{socket: socket, Nested: cdp.NewNested(func(message []byte) error {
		_ = socket.Send(message)
		return nil
	})}
	n.mu.Lock()
	previous := n.client
	n.client = client
	n.mu.Unlock()
	if previous != nil {
		_ = previous.Close()
	}
	go func() {
		for message, err := socket.Receive(); err == nil; message, err = socket.Receive() {
			mark := 0
			if bytes.HasPrefix(message, []byte(`{"method":"Runtime.bindingCalled"`)) {
				_, mark = n.order.cutMark(message)
			}
			n.order.reach(fromSocket, mark, func() { client.Deliver(message) })
		}
		select {
		case <-n.process.exited:
		case <-time.After(exitPatience):
			_ = client.Close()
		}
	}()
	return client, nil
}
