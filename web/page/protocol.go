package page

import (
	"context"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view/panel"
)

// Host is the browser, as far as the page needs it.
type Host interface {
	// Show draws an update. It must not block.
	Show(Update)
	// Get makes an HTTP GET without cookies, as a [symbols.Getter] does, and reports its progress.
	Get(ctx context.Context, url, byteRange string, progress func(loaded, total int64)) (symbols.Response, error)
	// Dial opens a WebSocket.
	Dial(ctx context.Context, url string) (cdp.Transport, error)
	// Swap compares and writes what is stored under a key, as an [inspect.Swap] does.
	Swap(context.Context, SwapRequest) (inspect.Swapped, error)
}

// SwapRequest is about text that is kept at the server if Served, and else in the browser.
type SwapRequest struct {
	Key      string `json:"key"`
	Served   bool   `json:"served"`
	Expected string `json:"expected"`
	Next     string `json:"next"`
}

// Command is something that the user did.
type Command struct {
	Name string `json:"name"`
	Text string `json:"text"`
	Line int    `json:"line"`
}

// File is one that the user dropped or chose.
type File struct {
	// Name has the folders too, from the dropped one down.
	Name string
	Data objfile.Data
}

// Update is what changed on the screen. Empty members stay as they are.
type Update struct {
	Mode      mode                     `json:"mode,omitempty"`
	Title     string                   `json:"title,omitempty"`
	Address   string                   `json:"address,omitempty"` // for the address bar, relative
	Tool      string                   `json:"tool,omitempty"`
	Regions   map[string]string        `json:"regions,omitempty"`  // the page's own HTML, by name
	Sections  map[panel.Section]string `json:"sections,omitempty"` // the shared panel's
	Marks     *marks                   `json:"marks,omitempty"`
	Shortcuts []Shortcut               `json:"shortcuts,omitempty"`
}

// The rest is what the page and its server say to each other.

// Setup is server.json. On a static host that is an empty object.
type Setup struct {
	Served bool           `json:"served"`
	Search symbols.Search `json:"search"`
	// Target is the one that the user named, to which the page connects at once.
	Target *Target `json:"target,omitempty"`
}

// Target is something that can be debugged.
type Target struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Detail string `json:"detail"`
	// Key names it from one run to the next, for its saved breakpoints and watches.
	Key string `json:"key"`
	// Breakpoint is set when the target has no other, so that the example stops by itself.
	Breakpoint string `json:"breakpoint,omitempty"`
}

// Greeting is the relay's first message. All later ones are the DevTools protocol's, but for a last [Farewell].
type Greeting struct {
	Description debugger.Target `json:"description"`
	// File is the URL of the target on the server's disk, if it is a file.
	File string `json:"file,omitempty"`
	// ID is the target's, which is a new one if it has started again.
	ID    string `json:"id,omitempty"`
	Error string `json:"error,omitempty"`
	// Gone says that the error is the absence of the tab or process to attach to.
	Gone bool `json:"gone,omitempty"`
}

// Farewell says why the relay ends a connection that it is no use to make again unasked.
type Farewell struct {
	Reason string `json:"farewell"`
}

func (f Farewell) Error() string { return f.Reason }
