package debugger

import (
	"context"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/debugger/internal/v8"
)

// Tab is a page open in a browser.
type Tab struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

// Tabs lists the pages of a browser-level connection, for [Target.TabID].
func Tabs(ctx context.Context, conn *cdp.Conn) ([]Tab, error) {
	pages, err := v8.Tabs(ctx, conn)
	var tabs []Tab
	for _, page := range pages {
		tabs = append(tabs, Tab{page.TargetID, page.Title, page.URL})
	}
	return tabs, err
}
