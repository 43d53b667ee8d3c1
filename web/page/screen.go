package page

import (
	"maps"
	"reflect"

	"github.com/wasmscope/wasmscope/view/panel"
	g "maragu.dev/gomponents"
)

// mode is which arrangement of panes shows.
type mode string

const (
	modeStart   mode = "start"
	modeDebug   mode = "debug"
	modeInspect mode = "inspect" // modules without a running program
	modeTools   mode = "tools"   // the same with no file open
)

// screen remembers what the browser shows, so that only changes are sent.
type screen struct {
	shown, pending Update
}

func set[T comparable](shown, pending *T, value T) {
	if *shown != value {
		*shown, *pending = value, value
	}
}

func (s *screen) setMode(m mode)            { set(&s.shown.Mode, &s.pending.Mode, m) }
func (s *screen) setTitle(title string)     { set(&s.shown.Title, &s.pending.Title, title) }
func (s *screen) setAddress(address string) { set(&s.shown.Address, &s.pending.Address, address) }
func (s *screen) setTool(tool string)       { set(&s.shown.Tool, &s.pending.Tool, tool) }

func (s *screen) setRegion(name string, node g.Node) {
	html := g.Group{node}.String()
	if s.shown.Regions[name] == html {
		return
	}
	for _, update := range []*Update{&s.shown, &s.pending} {
		if update.Regions == nil {
			update.Regions = map[string]string{}
		}
		update.Regions[name] = html
	}
}

func (s *screen) setSections(html map[panel.Section]string) {
	if s.pending.Sections == nil {
		s.pending.Sections = map[panel.Section]string{}
	}
	maps.Copy(s.pending.Sections, html)
}

// setMarks also brings a line into view, unless that is 0.
func (s *screen) setMarks(m marks, reveal int) {
	if reveal > 0 || !reflect.DeepEqual(s.shown.Marks, &m) {
		revealing := m
		revealing.Reveal = reveal
		s.shown.Marks, s.pending.Marks = &m, &revealing
	}
}

func (s *screen) flush() (update Update, changed bool) {
	update, s.pending = s.pending, Update{}
	return update, !reflect.ValueOf(update).IsZero()
}

// render draws all that is cheap to draw. The other regions are set when their content changes.
func (p *Page) render() {
	w, s := p.work, &p.screen
	s.setRegion("banner", p.renderBanner())
	if p.picker.open || w == nil {
		s.setMode(modeStart)
		s.setTitle("wasmscope")
		s.setRegion("start", p.renderPicker())
		s.setRegion("controls", g.If(w != nil, button("Back", command("back", ""))))
		s.setRegion("status", nil)
		s.setRegion("progress", nil)
		return
	}
	s.setMode(w.mode())
	s.setAddress(w.address())
	s.setTitle(w.title + " · wasmscope")
	s.setTool(w.tool)
	s.setRegion("controls", w.renderControls())
	s.setRegion("status", w.renderStatus())
	s.setRegion("progress", w.loading.render())
	s.setRegion("options", w.renderOptions())
	s.setRegion("tools", w.renderTools())
	s.setRegion("documents", w.documents.renderTabs())
	s.setRegion("notice", w.renderNotice())
	s.setMarks(w.marks(), w.documents.takeReveal())
	if w.tree.takeChanged() {
		s.setRegion("files", w.tree.render())
	}
}
