package extension

import (
	"errors"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/wasmscope/wasmscope/view"
	"github.com/wasmscope/wasmscope/view/panel"
)

// The sidebar's own sections and actions, beside the panel's.
const (
	bannerSection     panel.Section = "banner"
	attachmentSection panel.Section = "attachment"

	attachAction  = "attach"
	detachAction  = "detach"
	dismissAction = "dismiss"
)

const crashNotice = "The tab crashed. If “Pause on uncaught exceptions” or “Pause on caught exceptions” is ticked, the likely " +
	"cause is an out-of-bounds access: start Chrome with --disable-features=WebAssemblyTrapHandler to pause there instead."

const injectsNotice = "Modules are rewritten for checks. Meanwhile each reload turns off “Pause on exceptions” above, " +
	"until you untick and tick it."

func (t *Tab) showNotice(text string) {
	t.mu.Lock()
	t.notice = text
	t.mu.Unlock()
	t.showAttachment()
}

// showAttachment renders the attachment's state in the footer, and any trouble at the top.
func (t *Tab) showAttachment() {
	injects := t.injects()
	t.mu.Lock()
	defer t.mu.Unlock()
	var banners g.Group
	if t.notice != "" {
		banners = append(banners, banner(t.notice, button(dismissAction, "Dismiss")))
	}
	if err := t.model.Unsaved(); err != nil {
		banners = append(banners, banner(err.Error()+".", nil))
	}
	state := g.Group{h.Span(g.Text("Attached")), button(detachAction, "Detach")}
	switch {
	case t.link == nil:
		state = g.Group{h.Span(g.Text("Not attached")), button(attachAction, "Attach")}
	case t.link.session == nil:
		state = g.Group{h.Span(g.Text("Attaching…")), button(detachAction, "Cancel")}
	}
	if injects {
		state = append(state, h.Small(g.Text(injectsNotice)))
	}
	if t.detached != nil {
		banners = append(banners, banner(explainDetached(t.detached), button(attachAction, "Attach")))
	}
	t.browser.Show(map[panel.Section]string{bannerSection: banners.String(), attachmentSection: state.String()})
}

func explainDetached(why error) string {
	const effect = "Conditions, logpoints, editing and start-up breakpoints are off."
	if errors.Is(why, ErrCancelled) {
		return "Detached. " + effect
	}
	return "Not attached: " + strings.TrimSuffix(why.Error(), ".") + ". " + effect
}

func sentence(err error) string { return strings.ToUpper(err.Error()[:1]) + err.Error()[1:] + "." }

func banner(text string, action g.Node) g.Node {
	return h.P(h.Class("banner"), h.Span(g.Text(view.Safe(text))), action)
}

func button(action, label string) g.Node {
	return h.Button(h.Type("button"), h.Class("ws-link"), h.Data("action", action), g.Text(label))
}
