//go:build !js

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// moduleFlags are the flags of every command that takes a module.
type moduleFlags struct {
	debug, sourceMaps []string

	replacing bool         // the file will be replaced, which Windows refuses while it is open
	spreadELF bool         // see objfile.ELF.Spread
	elf       *objfile.ELF // what open opened, if it was not WebAssembly
}

func (f *moduleFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.debug, "debug", nil, "take debug information from `FILE|DIR|URL` (repeatable)")
	cmd.Flags().StringArrayVar(&f.sourceMaps, "source-map", nil, "replace the start of source paths, as `FROM=TO` (repeatable)")
}

func (f *moduleFlags) search() (symbols.Search, error) {
	for _, text := range f.sourceMaps {
		if _, err := symbols.ParsePathMap(text); err != nil {
			return symbols.Search{}, usageError{err}
		}
	}
	return symbols.LocalSearch(f.debug, f.sourceMaps)
}

// liveOptions is for commands that debug a running program and show its source.
func (f *moduleFlags) liveOptions(cmd *cobra.Command) (symbols.Options, error) {
	search, err := f.search()
	if err != nil {
		return symbols.Options{}, err
	}
	search.Libraries = symbols.InstalledLibraries(cmd.Context())
	return symbols.Options{Search: search, Fetcher: symbols.LocalFetcher{}, Report: reporter(cmd)}, nil
}

func reporter(cmd *cobra.Command) func(error) { return func(err error) { say(cmd, "%v", err) } }

// read maps or downloads the file that a command was given, and returns options to open it with.
func (f *moduleFlags) read(cmd *cobra.Command, name string) (objfile.Data, symbols.Options, error) {
	options := symbols.Options{Fetcher: symbols.LocalFetcher{Map: true}, Report: reporter(cmd)}
	var err error
	if options.Search, err = f.search(); err != nil {
		return objfile.Data{}, options, err
	}
	if options.URL, err = symbols.PathURL(name); err != nil {
		return objfile.Data{}, options, err
	}
	var data objfile.Data
	if f.replacing {
		var contents []byte
		contents, err = os.ReadFile(name)
		data = objfile.FromBytes(contents)
	} else {
		data, err = options.Fetcher.Fetch(cmd.Context(), options.URL)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s: no such file; check the path, or build the module first", name)
	} else if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return data, options, err
}

// open opens a module, a wasm object or an ELF file. The result may lack DWARF, but a debug
// file that the user named must fit.
func (f *moduleFlags) open(cmd *cobra.Command, name string) (*symbols.Module, error) {
	data, options, err := f.read(cmd, name)
	if err != nil {
		return nil, err
	}
	var module *symbols.Module
	file, err := objfile.Open(data)
	if elf, isELF := file.(*objfile.ELF); err == nil && isELF {
		if f.elf = elf; f.spreadELF {
			f.elf = elf.Spread()
		}
		module, err = symbols.OpenSections(cmd.Context(), f.elf, options)
	} else if err == nil {
		module, err = symbols.Open(cmd.Context(), data, options)
	}
	if err == nil {
		err = module.Refused
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return module, nil
}

// openWithInfo is open for commands that cannot do without DWARF.
func (f *moduleFlags) openWithInfo(cmd *cobra.Command, name string) (*symbols.Module, error) {
	module, err := f.open(cmd, name)
	if err == nil && module.Info == nil {
		return nil, fmt.Errorf("%s: %w", name, module.NoInfo)
	}
	return module, err
}

// openWithLines is open for commands that need lines, from DWARF or a source map.
func (f *moduleFlags) openWithLines(cmd *cobra.Command, name string) (*symbols.Module, error) {
	module, err := f.open(cmd, name)
	if err == nil && module.NoLines != nil {
		return nil, fmt.Errorf("%s: %w", name, module.NoLines)
	}
	return module, err
}
