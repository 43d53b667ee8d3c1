package debuginfo

import (
	"math"
	"path"
	"slices"
	"strings"
	"sync"
)

// File is a source file. All units that name one path share one File.
type File struct {
	Path string // cleaned, with forward slashes
	MD5  []byte // of the file as it was compiled; nil if not recorded

	source Value
	listed bool // by Info.Files
}

// NewFile returns a file that something other than DWARF lists. Its embedded text may be "".
func NewFile(path, text string) *File {
	return &File{Path: path, source: Value{encoded: encoded{Form: FormString}}.withBytes([]byte(text))}
}

// EmbeddedSource returns the text that the compiler stored, or "".
func (f *File) EmbeddedSource() string { return string(f.source.textUpTo(math.MaxInt)) }

// fileTable interns files. Big programs name the same headers in every unit, so a name is
// looked up by its raw bytes before any path is built.
type fileTable struct {
	mu      sync.Mutex
	folders map[string]*folder
	byPath  map[string]*File
	last    *fileName
	listed  lazy[[]*File]
}

type folder struct {
	path    string
	folders map[string]*folder
	files   map[string]*fileName
}

// fileName is one spelling of a file.
type fileName struct {
	in   *folder
	name string
	file *File
	next *fileName // what followed it last time: units include headers in much the same order
}

// folder returns the folder that name denotes when seen from parent, which may be nil.
func (t *fileTable) folder(parent *folder, name []byte) *folder {
	if t.folders == nil {
		t.folders, t.byPath, t.last = map[string]*folder{}, map[string]*File{}, &fileName{}
	}
	if parent == nil || len(name) > 0 && name[0] == '/' {
		if parent = t.folders[""]; parent == nil {
			parent = t.folderAt("")
		}
	}
	found := parent.folders[string(name)]
	if found == nil {
		found = t.folderAt(JoinPath(parent.path, string(name)))
		parent.folders[string(name)] = found
	}
	return found
}

func (t *fileTable) folderAt(path string) *folder {
	if t.folders[path] == nil {
		t.folders[path] = &folder{path, map[string]*folder{}, map[string]*fileName{}}
	}
	return t.folders[path]
}

func (t *fileTable) file(in *folder, name, md5 []byte, source *Value) *File {
	found := t.last.next
	if found == nil || found.in != in || found.name != string(name) {
		if found = in.files[string(name)]; found == nil {
			found = &fileName{in: in, name: string(name), file: t.fileAt(JoinPath(in.path, string(name)), md5, source)}
			in.files[found.name] = found
		}
		t.last.next = found
	}
	t.last = found
	return found.file
}

func (t *fileTable) fileAt(path string, md5 []byte, source *Value) *File {
	if t.byPath[path] == nil {
		t.byPath[path] = &File{Path: path, MD5: slices.Clone(md5), source: source.withBytes(slices.Clone(source.bytes()))}
	}
	return t.byPath[path]
}

// IsAbsolutePath reports whether a cleaned path is absolute on the system that built the module.
func IsAbsolutePath(p string) bool {
	return strings.HasPrefix(p, "/") || len(p) >= 2 && p[1] == ':' && (len(p) == 2 || p[2] == '/') || strings.Contains(p, "://")
}

// JoinPath resolves name against dir and cleans the result. Either may come from Windows, or
// be a URL such as wasisdk://v25/src.
func JoinPath(dir, name string) string {
	joined := strings.ReplaceAll(name, `\`, "/")
	if dir != "" && !IsAbsolutePath(joined) {
		joined = strings.TrimSuffix(strings.ReplaceAll(dir, `\`, "/"), "/") + "/" + joined
	}
	if scheme, rest, isURL := strings.Cut(joined, "://"); isURL && !strings.Contains(scheme, "/") && len(scheme) > 1 {
		return scheme + "://" + path.Clean(rest)
	}
	if joined == "" {
		return ""
	}
	return path.Clean(joined)
}

// Files lists the files in the unit's line table. It reads only that table's header.
func (u *Unit) Files() []*File { return u.lineHeader().files }

// Files lists the files in the line tables of all units, each once, in the order of first mention.
func (info *Info) Files() []*File {
	return info.files.listed.get(func() (files []*File) {
		for _, u := range info.Units() {
			for _, file := range u.Files() {
				if !file.listed {
					file.listed, files = true, append(files, file)
				}
			}
		}
		return files
	})
}
