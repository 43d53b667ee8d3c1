package page

import (
	"errors"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// placeholder stands where the source would be.
func placeholder(title, advice string, more ...g.Node) g.Node {
	return h.Div(h.Class("placeholder"), h.H2(g.Text(title)), h.P(view.WithCode(advice)), g.Group(more))
}

// renderNotice says what the source view lacks, and why.
func (w *workspace) renderNotice() g.Node {
	doc := w.documents.active
	switch {
	case w.place.sourceless:
		return placeholder("No source line here", "The debug information has none for this point in "+w.place.frame.Function+
			". Instructions shows its code, and Doctor what the module lacks.")
	case doc == nil:
		return w.renderNoFile()
	case doc.failure != nil:
		return w.renderFailure(doc)
	case doc.text == nil:
		return placeholder("Opening "+view.FileName(doc.path)+"…", "")
	case doc.warning != "":
		return h.P(h.Class("notice"), g.Text(doc.warning))
	}
	return nil
}

func (w *workspace) renderNoFile() g.Node {
	if len(w.modules) == 0 && len(w.loading) > 0 {
		return placeholder("Reading the module…", "")
	} else if len(w.modules) == 0 {
		return placeholder("No module yet", "Sources appear when the program compiles WebAssembly.")
	}
	if !slices.ContainsFunc(w.modules, func(m *module) bool { return m.Problem() == nil }) {
		return placeholder("No sources", w.modules[0].Problem().Error(), h.P(g.Text("If you have the module's debug file, drop it here.")))
	}
	return placeholder("No file is open", "Press Ctrl P to find a file or a function. Click a line's number to set a breakpoint.")
}

func (w *workspace) renderFailure(doc *document) g.Node {
	title := "Cannot show " + view.FileName(doc.path)
	missing, ok := errors.AsType[*symbols.MissingError](doc.failure)
	if !ok {
		return placeholder(title, doc.failure.Error())
	}
	if !w.page.server.Served || w.target == nil {
		return placeholder(title, "The module names its sources but does not hold them. Drop the file here to read it, or the folder that holds it.")
	}
	tried := slices.DeleteFunc(slices.Clone(missing.Tried), func(place string) bool { return strings.HasPrefix(place, droppedFolder) })
	return placeholder(title, "Drop the file here, or give `wasmscope serve` its folder with `--root DIR` or `--source-map FROM=TO`.",
		h.Details(h.Open(), h.Summary(g.Text("Where it was sought")),
			h.Ul(g.Map(tried, func(place string) g.Node { return h.Li(g.Text(place)) }))))
}
