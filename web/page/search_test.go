package page

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRank(t *testing.T) {
	var all []match
	for _, name := range []string{"sqlite3BtreeInsert", "insertCell", "btreeInitPage", "insert", "insert", "isSorterEmpty", "close"} {
		all = append(all, match{label: name})
	}
	all = append(all, match{label: "inserter", library: true})
	for query, want := range map[string][]string{
		"insert":    {"insert", "insertCell", "sqlite3BtreeInsert", "inserter"},
		"btree ins": {"sqlite3BtreeInsert"},
		"s3bi":      {"sqlite3BtreeInsert"},
		"zz":        nil,
	} {
		var got []string
		for _, m := range rank(query, slices.Clone(all)) {
			got = append(got, m.label)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}

func TestCutLine(t *testing.T) {
	type place struct {
		name string
		line int
	}
	for query, want := range map[string]place{
		"a.c": {"a.c", 0}, "a.c:": {"a.c", 0}, "a.c:12": {"a.c", 12}, "a.c:12:5:": {"a.c", 12},
		":7": {"", 7}, `C:\a.c:3`: {`C:\a.c`, 3}, "12": {"12", 0}, ":-4": {"", 0},
	} {
		if name, line := cutLine(query); (place{name, line}) != want {
			t.Errorf("%q: got %q and %d", query, name, line)
		}
	}
}

func shownRows(tree *fileTree) (names []string) {
	for _, row := range tree.rows(tree.root, 0, nil) {
		names = append(names, strings.Repeat(" ", row.depth)+row.name)
	}
	return names
}

func TestTreePutsOwnFilesFirst(t *testing.T) {
	var tree fileTree
	tree.setFiles([]string{"/home/me/app/main.c", "/home/me/app/util/list.c", "/usr/include/stdio.h", "generated.c"})
	want := []string{"/home/me/app/", " util/", "  list.c", " main.c", "generated.c", libraries}
	if got := shownRows(&tree); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryFileCanBeRevealed(t *testing.T) {
	paths := rapid.SliceOfNDistinct(rapid.StringMatching(`(/usr/include/)?[ab/\\]{0,80}\.c`), 1, 2*smallTree, rapid.ID)
	rapid.Check(t, func(t *rapid.T) {
		var tree fileTree
		files := paths.Draw(t, "files")
		tree.setFiles(files)
		wanted := rapid.SampledFrom(files).Draw(t, "wanted")
		tree.reveal(wanted)
		if !slices.ContainsFunc(tree.rows(tree.root, 0, nil), func(row treeRow) bool { return row.path == wanted && !row.isFolder() }) {
			t.Errorf("%q is not among %q", wanted, shownRows(&tree))
		}
	})
}
