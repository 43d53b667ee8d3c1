//go:build !js

package dap

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	protocol "github.com/google/go-dap"
	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

// sourceTimeout bounds the search for a source file, which may ask a server.
const sourceTimeout = 5 * time.Second

// A source is a file of a module, or a script.
type source struct {
	sourceKey
	described protocol.Source
	// read is for one that is not on this disk, whose text the editor asks for by its reference.
	read func(context.Context) ([]byte, error)
}

type sourceKey struct {
	module *debugger.Module // nil for a script
	file   string           // as frames name it
}

// A sourceTable remembers where each source was found, since a search that fails is slow.
type sourceTable struct {
	mu    sync.Mutex
	known map[sourceKey]*source
	// referenced holds the latest source of each name that has needed a reference, which is its index plus 1.
	// So a file that the editor has open keeps its reference, and its breakpoints, through a restart.
	referenced []*source
	// listed says that the editor has asked for the loaded sources, and so wants to hear of changes to them.
	listed bool
}

// describe returns a copy of what the editor is told of a source. The first time, find must fill that in.
func (t *sourceTable) describe(key sourceKey, find func(*source)) *protocol.Source {
	t.mu.Lock()
	s := t.known[key]
	t.mu.Unlock()
	if s == nil {
		s = &source{sourceKey: key, described: protocol.Source{Name: view.FileName(key.file), Path: key.file}}
		find(s)
		t.add(s)
	}
	return new(s.described)
}

func (t *sourceTable) add(s *source) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s.read != nil {
		i := slices.IndexFunc(t.referenced, func(other *source) bool { return other.file == s.file })
		if i < 0 {
			i, t.referenced = len(t.referenced), append(t.referenced, nil)
		}
		t.referenced[i], s.described.SourceReference = s, i+1
	}
	if t.known == nil {
		t.known = map[sourceKey]*source{}
	}
	if s.module != nil { // A script can be read only through a thread that still has it, so the latest is kept.
		t.known[s.sourceKey] = s
	}
}

func (t *sourceTable) byReference(reference int) *source {
	t.mu.Lock()
	defer t.mu.Unlock()
	if reference < 1 || reference > len(t.referenced) {
		return nil
	}
	return t.referenced[reference-1]
}

// forget drops the sources of a module that has gone, and returns those that the editor should be told of.
func (t *sourceTable) forget(module *debugger.Module) (gone []protocol.Source) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for key, s := range t.known {
		if key.module == module {
			if delete(t.known, key); t.listed {
				gone = append(gone, s.described)
			}
		}
	}
	return gone
}

// sourceIn describes a file of a module: by its path if it is on this disk, and otherwise by a reference.
func (a *adapter) sourceIn(module *debugger.Module, file string) *protocol.Source {
	loaded, err := module.Symbols()
	if err != nil || file == "" {
		return nil
	}
	return a.sources.describe(sourceKey{module, file}, func(s *source) {
		ctx, cancel := context.WithTimeout(context.Background(), sourceTimeout)
		defer cancel()
		found, err := loaded.ReadSource(ctx, file)
		if err != nil {
			s.described.PresentationHint, s.described.Origin = "deemphasize", "not found"
			s.read = func(context.Context) ([]byte, error) { return nil, err }
			return
		}
		if found.Changed {
			s.described.Origin = "changed since the build"
			a.print("important", s.described.Name+" has changed since "+loaded.Name()+" was built, so its lines may not match.\n")
		}
		if path, isLocal := symbols.LocalPath(found.URL); isLocal {
			s.described.Path = filepath.FromSlash(path)
		} else {
			s.read = func(context.Context) ([]byte, error) { return found.Text, nil }
		}
	})
}

// sourceNamed is sourceIn for whichever module has the file.
func (a *adapter) sourceNamed(r *run, file string) *protocol.Source {
	modules := r.session.Modules()
	for _, module := range modules {
		a.sources.mu.Lock()
		s := a.sources.known[sourceKey{module, file}]
		a.sources.mu.Unlock()
		if s != nil {
			return new(s.described)
		}
	}
	for _, module := range modules {
		if loaded, err := module.Symbols(); err == nil && slices.Contains(loaded.Sources(), file) {
			return a.sourceIn(module, file)
		}
	}
	return nil
}

func (a *adapter) scriptSource(frame *debugger.Frame) *protocol.Source {
	r := a.run.Load()
	if r == nil || frame.File == "" {
		return nil
	}
	return a.sources.describe(sourceKey{file: frame.File}, func(s *source) {
		path, isLocal := r.target.LocalPath(frame.File)
		if !isLocal {
			path, _ = symbols.LocalPath(frame.File)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			s.described.Path = filepath.FromSlash(path)
			return
		}
		s.read = func(ctx context.Context) ([]byte, error) {
			found, err := frame.Source(ctx)
			return found.Text, err
		}
	})
}

func (a *adapter) source(ctx context.Context, arguments protocol.SourceArguments) (any, error) {
	if given := arguments.Source; given != nil && given.SourceReference != 0 {
		arguments.SourceReference = given.SourceReference
	}
	s := a.sources.byReference(arguments.SourceReference)
	if s == nil {
		return nil, errors.New("no source has this reference")
	}
	text, err := s.read(ctx)
	return protocol.SourceResponseBody{Content: string(text)}, err
}

// ownSources describes a module's files, but for those of the toolchain.
func (a *adapter) ownSources(module *debugger.Module) (list []protocol.Source) {
	if loaded, err := module.Symbols(); err == nil {
		for _, file := range loaded.OwnSources() {
			if described := a.sourceIn(module, file); described != nil {
				list = append(list, *described)
			}
		}
	}
	return list
}

func (a *adapter) loadedSources(context.Context, none) (any, error) {
	a.sources.mu.Lock()
	a.sources.listed = true
	a.sources.mu.Unlock()
	body := protocol.LoadedSourcesResponseBody{Sources: []protocol.Source{}}
	for _, module := range a.loadedModules() {
		body.Sources = append(body.Sources, a.ownSources(module)...)
	}
	return body, nil
}

// announceSources tells an editor that lists sources of those of a new module. Finding them all takes a while.
func (a *adapter) announceSources(module *debugger.Module) {
	a.sources.mu.Lock()
	defer a.sources.mu.Unlock()
	if a.sources.listed {
		go func() {
			for _, described := range a.ownSources(module) {
				a.event("loadedSource", protocol.LoadedSourceEventBody{Reason: "new", Source: described})
			}
		}()
	}
}
