package symbols

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/sourcemap"
)

// findDebugInfo takes the first DWARF that fits: from a file that the user named, from one of
// the user's folders by build_id, from the module, from where the module says it is, then from a
// file in the user's folders that is named after the module.
func (m *Module) findDebugInfo(ctx context.Context) error {
	var err error
	if !m.useNamedFile(ctx) && !m.useFolderFile(ctx) {
		err = m.use(m.Wasm, "")
	}
	if external := m.Wasm.ExternalDebugInfo(); err != nil && external != "" {
		err = m.useReferenced(ctx, "debug file", external, m.useData)
	} else if errors.Is(err, ErrNoDebugInfo) && m.useNamesake(ctx) {
		err = nil
	}
	switch {
	case m.Map != nil:
		return ErrOnlySourceMap
	case err != nil && m.Refused != nil:
		return m.Refused
	case errors.Is(err, ErrNoDebugInfo):
		return fmt.Errorf("%w; compile and link with -g or, if it has a debug file, %s", err, m.Advice().DebugFile)
	}
	return err
}

// use makes a file the module's debug file, if it describes the module.
func (m *Module) use(debug *objfile.Wasm, debugURL string) error {
	info, err := m.openInfo(debug, debugURL)
	if err != nil {
		return err
	}
	code, err := m.pairCode(debug, info)
	if err != nil {
		return err
	}
	m.Info, m.code, m.DebugWasm, m.DebugURL = info, code, debug, debugURL
	return nil
}

// useData is use for a file that is yet to be opened, and may turn out to be a source map.
func (m *Module) useData(debugURL string, data objfile.Data) error {
	if head, _ := data.UpTo(0, 64); sourcemap.Looks(head) && !m.options.DWARFOnly {
		return m.useMap(debugURL, data)
	}
	debug, err := objfile.OpenWasm(data)
	if err != nil {
		return err
	}
	if err = m.use(debug, debugURL); errors.Is(err, ErrNoDebugInfo) {
		return errors.New("it has no DWARF; name a file that was compiled and linked with -g")
	}
	return err
}

func (m *Module) useNamedFile(ctx context.Context) bool {
	var refusals []error
	if m.options.DebugData.Size() > 0 {
		err := m.useData("", m.options.DebugData)
		if err == nil {
			return true
		}
		refusals = append(refusals, fmt.Errorf("the chosen debug file is refused: %w", err))
	}
	for _, location := range m.options.Debug {
		if isFolder(location) || isPackage(location) {
			continue
		}
		data, err := m.options.Fetcher.Fetch(ctx, location)
		if err == nil {
			if err = m.useData(location, data); err == nil {
				return true
			}
		}
		refusals = append(refusals, fmt.Errorf("the debug file %s is refused: %w", DisplayURL(location), err))
	}
	m.Refused = errors.Join(refusals...)
	return false
}

func isFolder(location string) bool  { return strings.HasSuffix(location, "/") }
func isPackage(location string) bool { return strings.HasSuffix(location, ".dwp") }

func (m *Module) debugFolders() []string {
	return slices.DeleteFunc(slices.Clone(m.options.Debug), func(location string) bool { return !isFolder(location) })
}

// useFolderFile looks through the user's folders for the file with the module's build_id. A
// server cannot be listed, so there the file must be named after the ID.
func (m *Module) useFolderFile(ctx context.Context) bool {
	id := m.Wasm.BuildID()
	if len(id) == 0 {
		return false
	}
	name := hex.EncodeToString(id)
	h := hunt{fetcher: m.options.Fetcher}
	accept := func(location string, data objfile.Data) error {
		debug, err := objfile.OpenWasm(data)
		if err != nil || !bytes.Equal(debug.BuildID(), id) {
			return errors.New("another build")
		}
		return m.use(debug, location)
	}
	for _, folder := range m.debugFolders() {
		if h.try(ctx, []string{folder + name + ".debug.wasm", folder + name + ".wasm"}, accept) {
			return true
		}
		listed := slices.DeleteFunc(m.options.Fetcher.List(ctx, folder), func(file string) bool {
			return !slices.Contains([]string{".wasm", ".debug", ".dbg", ".dwarf", ".so", ""}, path.Ext(file))
		})
		if h.try(ctx, listed, accept) {
			return true
		}
	}
	return false
}

// useReferenced finds a file that the module refers to by a URL or a path.
func (m *Module) useReferenced(ctx context.Context, kind, reference string, use func(url string, data objfile.Data) error) error {
	asPath := debuginfo.JoinPath("", reference)
	if unescaped, err := url.PathUnescape(asPath); err == nil {
		asPath = unescaped
	}
	places := []string{ResolveURL(m.URL, reference), ResolveURL(m.options.PageURL, reference), pathURL(asPath)}
	places = append(places, m.inKnownFolders(path.Base(asPath), "")...)
	h := hunt{fetcher: m.options.Fetcher}
	if h.try(ctx, places, use) || h.try(ctx, m.listedAs(path.Base(asPath)), use) {
		return nil
	}
	for _, folder := range m.debugFolders() {
		if strings.HasPrefix(folder, "file:") {
			h.missing.Tried = append(h.missing.Tried, "every folder under "+DisplayURL(folder))
		}
	}
	h.missing.Kind, h.missing.Name = kind, reference
	h.missing.Remedy = "put it there, or " + m.Advice().DebugFile
	return &h.missing
}

// useNamesake looks through the user's folders for an unstripped copy of the module, or for its source map.
func (m *Module) useNamesake(ctx context.Context) bool {
	if len(m.debugFolders()) == 0 {
		return false
	}
	var places []string
	for _, name := range m.fileNames() {
		for _, namesake := range []string{name + ".debug.wasm", strings.TrimSuffix(name, ".wasm") + ".debug.wasm", name, name + ".map"} {
			places = slices.Concat(places, inFolders(namesake, m.debugFolders()), m.inDebugFolders(namesake))
		}
	}
	h := hunt{fetcher: m.options.Fetcher}
	return h.try(ctx, places, m.useData)
}

// inKnownFolders lists where a file of debug information may be, given its relative path.
func (m *Module) inKnownFolders(relative, debugURL string) []string {
	return inFolders(relative, slices.Concat(m.debugFolders(), []string{debugURL, m.URL, m.options.PageURL}, m.options.Folders))
}

// inFolders joins a relative path to each of some folders. The URL of a file stands for its folder.
func inFolders(relative string, folders []string) (places []string) {
	for _, folder := range folders {
		places = append(places, beside(folder, relative))
	}
	return places
}

// inDebugFolders lists the files with one of some names, at any depth under the user's debug folders.
func (m *Module) inDebugFolders(names ...string) (places []string) {
	for _, name := range names {
		places = append(places, m.debugListing()[name]...)
	}
	return places
}

// Name is the module's file name, for messages.
func (m *Module) Name() string { return cmp.Or(urlFileName(m.URL), "the module") }
