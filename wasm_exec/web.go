//go:build js && !nopage

package main

import (
	"context"
	"io"
	"syscall/js"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view/panel"
	"github.com/wasmscope/wasmscope/web/page"
)

// The standalone page's methods. The others exist once web.start has been answered.
func init() {
	handle("web.start", func(ctx context.Context, url string) (none, error) {
		handlePage(page.Start(ctx, pageHost{}, url))
		return nil, nil
	})
}

type pageFile struct {
	Name  string
	Bytes sharedBytes
}

// open returns bytes that cannot be freed, since the page lends a dropped file to one module after another.
func (f pageFile) open() (page.File, error) {
	data, err := f.Bytes.data()
	lent := objfile.FromReader(io.NewSectionReader(data, 0, data.Size()), data.Size()).Dated(data.Modified())
	return page.File{Name: f.Name, Data: lent}, err
}

func handlePage(p *page.Page) {
	handle("web.do", func(ctx context.Context, command page.Command) (none, error) {
		p.Do(ctx, command)
		return nil, nil
	})
	handle("web.act", func(_ context.Context, action panel.Action) (none, error) {
		p.Act(action)
		return nil, nil
	})
	handle("web.hover", func(_ context.Context, at struct{ Line, Column int }) (*page.Span, error) {
		return p.Hover(at.Line, at.Column), nil
	})
	handle("web.codeLines", func(_ context.Context, id int64) ([]int, error) { return p.CodeLines(id), nil })
	handle("web.source", func(_ context.Context, id int64) (map[string]string, error) {
		name, text := p.Source(id)
		return map[string]string{"name": name, "url": blobURL(text)}, nil
	})
	handle("web.drop", func(_ context.Context, dropped []pageFile) (_ none, err error) {
		files := make([]page.File, len(dropped))
		for i, file := range dropped {
			if files[i], err = file.open(); err != nil {
				return nil, err
			}
		}
		p.Drop(files)
		return nil, nil
	})
	handle("web.debugFile", func(_ context.Context, chosen struct {
		Module string
		File   pageFile
	}) (none, error) {
		file, err := chosen.File.open()
		if err == nil {
			p.ChooseDebugFile(chosen.Module, file)
		}
		return nil, err
	})
}

// blobURL hands the page bytes that would take long to quote as JSON. The page revokes it.
func blobURL(data []byte) string {
	bytes := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(bytes, data)
	return js.Global().Get("URL").Call("createObjectURL", js.Global().Get("Blob").New([]any{bytes})).String()
}

// pageHost implements page.Host.
type pageHost struct{}

func (pageHost) Show(update page.Update) { emit("web.show", update) }

func (pageHost) Get(ctx context.Context, url, byteRange string, progress func(loaded, total int64)) (symbols.Response, error) {
	return getter(false, progress)(ctx, url, byteRange)
}

func (pageHost) Dial(ctx context.Context, url string) (cdp.Transport, error) {
	return dialWebSocket(ctx, url)
}

func (pageHost) Swap(ctx context.Context, request page.SwapRequest) (result inspect.Swapped, err error) {
	err = ask(ctx, "web.swap", request, &result)
	return result, err
}
