package debugger

import (
	"context"

	"github.com/wasmscope/wasmscope/cdp"
)

// Tab is a page open in a browser.
type Tab struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	URL   string `json:"url"`
}

type targetInfo struct{ TargetID, Type, Title, URL string }

// Tabs lists the pages of a browser-level connection, for [Target.TabID].
func Tabs(ctx context.Context, conn *cdp.Conn) ([]Tab, error) {
	var reply struct{ TargetInfos []targetInfo }
	if err := conn.Call(ctx, "", "Target.getTargets", nil, &reply); err != nil {
		return nil, err
	}
	var tabs []Tab
	for _, info := range reply.TargetInfos {
		if info.Type == "page" {
			tabs = append(tabs, Tab{info.TargetID, info.Title, info.URL})
		}
	}
	return tabs, nil
}
