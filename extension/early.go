package extension

import (
	"context"
	"sync"

	"github.com/wasmscope/wasmscope/debugger/guest"
	"github.com/wasmscope/wasmscope/objfile"
)

// maxModuleSize is the most that browsers compile.
const maxModuleSize = 1 << 30

// earlyDownloads holds the module that is being fetched before anything has asked for it. There is only one, so
// that a page which requests many and compiles none cannot fill the extension's memory.
type earlyDownloads struct {
	mu      sync.Mutex
	current *earlyDownload
}

type earlyDownload struct {
	url    string
	cancel context.CancelFunc
	done   chan struct{} // closed once data and err are set
	data   objfile.Data
	err    error
}

// start fetches a module, unless another is waiting to be taken. It is dropped if nothing takes it soon after.
func (e *earlyDownloads) start(a access, clock guest.Clock) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.current != nil {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	download := &earlyDownload{url: a.moduleURL, cancel: cancel, done: make(chan struct{})}
	e.current, a.early, a.progress = download, nil, nil
	go func() {
		download.data, download.err = a.Fetch(ctx, download.url)
		close(download.done)
		<-clock.After(guest.ReloadPatience)
		e.take(func(other *earlyDownload) bool { return other == download }).drop()
	}()
}

// take hands over the download if it is wanted, and otherwise returns nil.
func (e *earlyDownloads) take(wanted func(*earlyDownload) bool) (download *earlyDownload) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.current != nil && wanted(e.current) {
		download, e.current = e.current, nil
	}
	return download
}

// forget drops the download of a page that has gone, since the next page may get another build.
func (e *earlyDownloads) forget() { e.take(func(*earlyDownload) bool { return true }).drop() }

func (d *earlyDownload) drop() {
	if d != nil {
		d.cancel()
		go func() { <-d.done; d.data.Free() }()
	}
}

func (d *earlyDownload) await(ctx context.Context) (objfile.Data, error) {
	select {
	case <-d.done:
		d.cancel()
		return d.data, d.err
	case <-ctx.Done():
		d.drop()
		return objfile.Data{}, context.Cause(ctx)
	}
}
