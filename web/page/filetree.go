package page

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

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
)

// fileTree is the source files by folder. Only open folders are rendered.
type fileTree struct {
	files    []string
	changed  bool // since it was last rendered
	root     treeNode
	open     map[string]bool
	selected string
}

// treeNode is a file, or a folder whose path ends in a separator.
type treeNode struct {
	name, path string
	children   []*treeNode
}

func (n *treeNode) isFolder() bool { return len(n.children) > 0 }

// setFiles replaces the files, and leaves open the folders that were.
func (t *fileTree) setFiles(paths []string) {
	if t.open == nil {
		t.open = map[string]bool{}
	}
	t.files, t.root, t.changed = paths, treeNode{}, true
	folders := map[string]*treeNode{}
	for _, path := range paths {
		parent, start := &t.root, 0
		for range maxFolderDepth {
			length := strings.IndexAny(path[start:], `/\`) + 1
			if length == 0 || start+length == len(path) {
				break
			}
			prefix := path[:start+length]
			if folders[prefix] == nil {
				folders[prefix] = &treeNode{name: path[start : start+length], path: prefix}
				parent.children = append(parent.children, folders[prefix])
			}
			if _, chosen := t.open[prefix]; !chosen && len(paths) <= smallTree {
				t.open[prefix] = true
			}
			parent, start = folders[prefix], start+length
		}
		parent.children = append(parent.children, &treeNode{name: path[start:], path: path})
	}
	t.root.tidy()
	// The file system's root says nothing that its folders' names cannot.
	if only := t.root.children; len(only) == 1 && only[0].isFolder() {
		t.open[only[0].path] = true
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
	for i := range len(path) {
		if path[i] == '/' || path[i] == '\\' {
			t.open[path[:i+1]] = true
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
	rows := t.rows(&t.root, 0, nil)
	if len(rows) == 0 {
		return empty("No source files yet. They appear when a module with DWARF has loaded.")
	}
	hidden := len(rows) - maxTreeRows
	rows = rows[:min(len(rows), maxTreeRows)]
	tabStop := rows[max(0, slices.IndexFunc(rows, func(row treeRow) bool { return row.path == t.selected }))]
	return g.Group{
		h.Div(h.Role("tree"), h.Class("file-tree"), h.Aria("label", "Source files"),
			g.Map(rows, func(row treeRow) g.Node { return t.renderRow(row, row == tabStop) })),
		g.If(hidden > 0, empty(strconv.Itoa(hidden)+" more rows. Close a folder, or search with Ctrl P.")),
	}
}

func (t *fileTree) renderRow(row treeRow, isTabStop bool) g.Node {
	common := g.Group{
		h.Role("treeitem"), h.Aria("level", strconv.Itoa(row.depth+1)), tabStop(isTabStop),
		h.Style("--depth:" + strconv.Itoa(row.depth)), h.Title(row.path),
	}
	if row.isFolder() {
		// The end of a long path says the most, so its start is what gets cut.
		name := h.Span(h.Class("clip from-end"), g.El("bdi", g.Text(cmp.Or(strings.TrimRight(row.name, `/\`), row.name))))
		return h.Div(common, command("toggle-folder", row.path), ariaFlag("expanded", t.open[row.path]), icon("chevron"), name)
	}
	selected := row.path == t.selected
	return h.Div(common, command("open", row.path), ariaFlag("selected", selected),
		g.If(selected, follow(row.path)), icon("file"), clipped(row.name))
}
