package page

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

const (
	// maxFolderDepth bounds the tree, whose paths come from DWARF. Deeper folders join the file's name.
	maxFolderDepth = 32
	// maxTreeRows is as many rows as the tree shows at once. Search reaches the other files.
	maxTreeRows = 3000
	// smallTree is the number of files up to which every folder starts open.
	smallTree = 30
	libraries = "Standard libraries"
)

// fileTree is the source files by folder. Only open folders are rendered.
type fileTree struct {
	files    []string
	changed  bool // since it was last rendered
	root     *treeNode
	open     map[string]bool
	selected string
}

// treeNode is a file, or a folder whose path ends in a separator.
type treeNode struct {
	name, path string
	children   []*treeNode
}

func (n *treeNode) isFolder() bool { return len(n.children) > 0 }

// setFiles replaces the files, and leaves open the folders that were. The toolchain's own, which are
// most of them, go into a folder at the end.
func (t *fileTree) setFiles(paths []string) {
	if t.open == nil {
		t.open = map[string]bool{}
	}
	own := slices.DeleteFunc(slices.Clone(paths), symbols.IsLibrary)
	others := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !symbols.IsLibrary(path) })
	t.files, t.changed = slices.Concat(own, others), true
	t.root = folderOf("", own)
	if len(own) <= smallTree || len(t.root.children) == 1 {
		t.unfold(t.root, len(own) <= smallTree)
	}
	if len(others) > 0 {
		t.root.children = append(t.root.children, folderOf(libraries, others))
	}
}

// folderOf arranges files under a folder, whose name also starts the path of each folder in it.
func folderOf(name string, paths []string) *treeNode {
	top, folders := &treeNode{name: name, path: name}, map[string]*treeNode{}
	for _, path := range paths {
		parent, start := top, 0
		for range maxFolderDepth {
			// A leading slash is no folder of its own.
			from := min(start+1, len(path))
			end := from + strings.IndexAny(path[from:], `/\`) + 1
			if end == from || end == len(path) {
				break
			}
			if folders[path[:end]] == nil {
				folders[path[:end]] = &treeNode{name: path[start:end], path: name + path[:end]}
				parent.children = append(parent.children, folders[path[:end]])
			}
			parent, start = folders[path[:end]], end
		}
		parent.children = append(parent.children, &treeNode{name: path[start:], path: path})
	}
	top.tidy()
	return top
}

// unfold opens the folders in one, unless the user has closed them.
func (t *fileTree) unfold(folder *treeNode, deep bool) {
	for _, child := range folder.children {
		if _, chosen := t.open[child.path]; child.isFolder() && !chosen {
			t.open[child.path] = true
		}
		if deep {
			t.unfold(child, true)
		}
	}
}

// tidy sorts folders before files, and joins each folder with its only subfolder.
func (n *treeNode) tidy() {
	for _, child := range n.children {
		for len(child.children) == 1 && child.children[0].isFolder() {
			only := child.children[0]
			*child = treeNode{name: child.name + only.name, path: only.path, children: only.children}
		}
		child.tidy()
	}
	slices.SortFunc(n.children, func(a, b *treeNode) int {
		return cmp.Or(cmp.Compare(min(len(b.children), 1), min(len(a.children), 1)), cmp.Compare(a.name, b.name))
	})
}

func (t *fileTree) toggle(folder string) { t.open[folder], t.changed = !t.open[folder], true }

func (t *fileTree) takeChanged() (changed bool) {
	changed, t.changed = t.changed, false
	return changed
}

// reveal selects a file and opens the folders above it.
func (t *fileTree) reveal(path string) {
	if t.selected == path {
		return
	}
	t.selected, t.changed = path, true
	top := ""
	if symbols.IsLibrary(path) {
		top, t.open[libraries] = libraries, true
	}
	for i := range len(path) {
		if path[i] == '/' || path[i] == '\\' {
			t.open[top+path[:i+1]] = true
		}
	}
}

type treeRow struct {
	*treeNode
	depth int
}

func (t *fileTree) rows(folder *treeNode, depth int, rows []treeRow) []treeRow {
	for _, child := range folder.children {
		rows = append(rows, treeRow{child, depth})
		if child.isFolder() && t.open[child.path] {
			rows = t.rows(child, depth+1, rows)
		}
	}
	return rows
}

func (t *fileTree) render() g.Node {
	rows := t.rows(t.root, 0, nil)
	if len(rows) == 0 {
		return view.Empty("No source files yet. They appear when a module with DWARF has loaded.")
	}
	hidden := len(rows) - maxTreeRows
	rows = rows[:min(len(rows), maxTreeRows)]
	entrance := rows[max(0, slices.IndexFunc(rows, func(row treeRow) bool { return row.path == t.selected }))]
	return g.Group{
		h.Div(h.Role("tree"), h.Class("file-tree"), h.Aria("label", "Source files"),
			g.Map(rows, func(row treeRow) g.Node { return t.renderRow(row, row == entrance) })),
		g.If(hidden > 0, view.Empty(strconv.Itoa(hidden)+" more rows. Close a folder, or search with Ctrl P.")),
	}
}

func (t *fileTree) renderRow(row treeRow, isTabStop bool) g.Node {
	common := g.Group{
		h.Role("treeitem"), h.Aria("level", strconv.Itoa(row.depth+1)), view.TabStop(isTabStop),
		h.Style("--depth:" + strconv.Itoa(row.depth)), h.Title(row.path),
	}
	if row.isFolder() {
		// The end of a long path says the most, so its start is what gets cut.
		name := h.Span(h.Class("clip from-end"), g.El("bdi", g.Text(cmp.Or(strings.TrimRight(row.name, `/\`), row.name))))
		return h.Div(common, command("toggle-folder", row.path), view.AriaFlag("expanded", t.open[row.path]), icon("chevron"), name)
	}
	selected := row.path == t.selected
	return h.Div(common, command("open", row.path), view.AriaFlag("selected", selected),
		g.If(selected, follow(row.path)), icon("file"), clipped(row.name))
}
