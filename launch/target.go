//go:build !js

package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/symbols"
)

// Options says what to debug: a Target or, with Attach, something that already runs.
type Options struct {
	// Target is a WASI module (x.wasm), a page whose folder is served (x.html), an http(s) URL, or a script
	// for Node (x.js, x.mjs, x.cjs).
	Target string
	// Args and Env, whose entries are NAME=VALUE, go to a module or to Node.
	Args, Env []string
	// Stdin is the standard input of a module or of Node, which is empty if this is nil. Other targets
	// ignore it. To start a target more than once with the same input, wrap it with [Replayed].
	Stdin io.Reader
	// Dirs, whose entries are HOST[::GUEST], are the folders that a module may read and write.
	Dirs []string
	// Summaries are the user's one-line texts for types, each as "Vec2=({x}, {y})".
	Summaries []string
	// Invoke names the export that a module runs in place of _start, and InvokeArgs are its numbers.
	Invoke     string
	InvokeArgs []string

	// Attach is the HOST:PORT of a running browser's or Node's debugging port.
	Attach string
	// Tab picks among several tabs there: an ID, or part of a URL or title.
	Tab string

	Chrome ChromeOptions
}

type targetKind int

const (
	moduleTarget targetKind = iota
	pageTarget
	urlTarget
	nodeTarget
	attachedTarget
)

func (o Options) kind() targetKind {
	lower := strings.ToLower(o.Target)
	switch extension := filepath.Ext(lower); {
	case o.Attach != "":
		return attachedTarget
	case strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://"):
		return urlTarget
	case extension == ".html" || extension == ".htm":
		return pageTarget
	case extension == ".js" || extension == ".mjs" || extension == ".cjs":
		return nodeTarget
	}
	return moduleTarget
}

// IsModule reports whether the target is a bare module, which runs with WASI.
func (o Options) IsModule() bool { return o.kind() == moduleTarget }

// Check reports options that contradict each other.
func (o Options) Check() error {
	kind := o.kind()
	switch {
	case o.Target == "" && o.Attach == "":
		return errors.New("give a target (x.wasm, page.html, a URL or app.js), or --attach HOST:PORT")
	case o.Target != "" && o.Attach != "":
		return errors.New("give a target or --attach, not both; --tab picks among the attached browser's tabs")
	case o.Tab != "" && kind != attachedTarget:
		return errors.New("--tab needs --attach")
	case o.Invoke != "" && kind != moduleTarget:
		return errors.New("--invoke needs a .wasm target")
	case len(o.Dirs) > 0 && kind != moduleTarget:
		return errors.New("--dir needs a .wasm target; a Node script can reach all your files, and a page none")
	case len(o.InvokeArgs) > 0 && o.Invoke == "":
		return errors.New("--arg gives the numbers for --invoke; the program's own arguments go after --")
	case len(o.Args)+len(o.Env) > 0 && kind != moduleTarget && kind != nodeTarget:
		return errors.New("only a .wasm or Node target takes arguments and --env")
	case o.Chrome.Headed && (kind == nodeTarget || kind == attachedTarget):
		return errors.New("--headed needs a target that wasmscope opens in Chrome")
	}
	if i := slices.IndexFunc(o.Env, func(entry string) bool { return strings.Index(entry, "=") < 1 }); i >= 0 {
		return fmt.Errorf("--env takes NAME=VALUE, not %q", o.Env[i])
	}
	if _, err := expr.ParseSummaries(o.Summaries); err != nil {
		return err
	}
	_, err := o.dirs()
	return err
}

// CheckFile reports a target that should be a file and is not, without starting it.
func (o Options) CheckFile() (err error) {
	if kind := o.kind(); kind != urlTarget && kind != attachedTarget {
		_, err = regularFile(o.Target)
	}
	return err
}

// Target is something that is ready to be debugged. If it was launched, it does not run until
// [debugger.Session.Start].
type Target struct {
	// Description is what [debugger.Attach] needs to know, along with a connection from Dial.
	Description debugger.Target
	// Chrome is the browser that was launched, if any.
	Chrome *Chrome
	// BeforeStart, if it is set before Debug is called, becomes the session's option of that name.
	BeforeStart func(context.Context, *debugger.Module)

	dial    func(context.Context) (cdp.Transport, error)
	process *process
	server  *folderServer
	script  string // Node's
}

// Start launches a target, or finds the one to attach to.
func Start(ctx context.Context, options Options) (*Target, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	t := &Target{}
	if err := t.start(ctx, options); err != nil {
		t.Close()
		return nil, err
	}
	t.Description.Summaries = options.Summaries
	return t, nil
}

func (t *Target) start(ctx context.Context, options Options) error {
	switch options.kind() {
	case attachedTarget:
		return t.attach(ctx, options.Attach, options.Tab)
	case urlTarget:
		t.Description.URL = options.Target
		return t.startChrome(ctx, options.Chrome)
	default:
		return t.startFile(ctx, options)
	}
}

func (t *Target) startFile(ctx context.Context, options Options) error {
	path, err := regularFile(options.Target)
	if err != nil {
		return err
	}
	if options.kind() == nodeTarget {
		n, err := startNode(ctx, path, options)
		if err != nil {
			return err
		}
		t.Description, t.dial, t.process = debugger.Target{Launched: true, Hosted: true, Node: true}, n.dial, n.process
		t.script, t.Description.OutputMark = path, string(n.order.mark)
		// Emscripten's app.js loads app.wasm. The path is absolute, so it has a URL.
		t.Description.ModuleURL, _ = symbols.PathURL(strings.TrimSuffix(path, filepath.Ext(path)) + ".wasm")
		return nil
	}
	page, query := filepath.Base(path), ""
	var hosted *hostedModule
	if options.kind() == moduleTarget {
		// Chrome runs in the folder of its profile.
		if hosted, err = hostModule(options, func() string { return t.process.cmd.Dir }); err != nil {
			return err
		}
		page, query, t.Description.Hosted = hostPage, hosted.query(), true
	}
	if t.server, err = serveFolder(ctx, path, hosted); err != nil {
		return err
	}
	t.Description.URL, t.Description.Served = t.server.url(page)+query, true
	return t.startChrome(ctx, options.Chrome)
}

func regularFile(name string) (string, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s: no such file; a target is x.wasm, page.html, app.js or an http(s) URL", name)
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a file: name the .wasm, .html or .js to run", name)
	}
	return filepath.Abs(name)
}

func (t *Target) startChrome(ctx context.Context, options ChromeOptions) (err error) {
	if t.Chrome, err = StartChrome(ctx, options); err != nil {
		return err
	}
	t.dial, t.process = t.Chrome.Dial, t.Chrome.process
	t.Description.Launched, t.Description.Headless, t.Description.TabID = true, !options.Headed, t.Chrome.TabID
	return nil
}

// Dial connects to the target: at browser level if Description has a TabID, and otherwise directly. Chrome
// on a pipe can be dialled only once.
func (t *Target) Dial(ctx context.Context) (cdp.Transport, error) { return t.dial(ctx) }

// Debug attaches a session, which finds debug information and sources as the options say.
func (t *Target) Debug(ctx context.Context, options symbols.Options) (*debugger.Session, error) {
	transport, err := t.Dial(ctx)
	if err != nil {
		return nil, err
	}
	cache := debugger.NewCache(options)
	cache.SetOptionsFor(func(moduleURL, pageURL string) symbols.Options {
		local := options
		local.URL, local.PageURL = t.fileURL(moduleURL), t.fileURL(pageURL)
		if t.script != "" {
			local.PageURL, _ = symbols.PathURL(t.script) // The base for modules that Node compiles from bytes.
		}
		return local
	})
	piped := t.Chrome != nil && t.Chrome.pipe != nil
	return debugger.Attach(ctx, cdp.NewConn(transport), debugger.Options{Target: t.Description, Modules: cache, Piped: piped, BeforeStart: t.BeforeStart})
}

// fileURL turns a URL of our own server into that of the file, which is quicker to read, and beside which
// are also the debug files and sources that are not served. For any other it is empty.
func (t *Target) fileURL(url string) string {
	path, ok := t.LocalPath(url)
	if !ok {
		return ""
	}
	fileURL, _ := symbols.PathURL(path) // It fails only for a relative path.
	return fileURL
}

// LocalPath returns the file that the target's own server gives for a URL.
func (t *Target) LocalPath(url string) (string, bool) {
	if t.server == nil {
		return "", false
	}
	return t.server.localPath(url)
}

// Done is closed when a launched browser or Node has ended. For an attached one it never is.
func (t *Target) Done() <-chan struct{} {
	if t.process == nil {
		return nil
	}
	return t.process.exited
}

// Close ends what was launched. What was only attached to runs on.
func (t *Target) Close() {
	if t.Chrome != nil {
		t.Chrome.Close()
	} else if t.process != nil {
		t.process.kill()
	}
	if t.server != nil {
		t.server.close()
	}
}
