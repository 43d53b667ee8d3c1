package extension

import (
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/debuginfo"
	"github.com/wasmscope/wasmscope/symbols"
)

// Settings are the user's options, as ts/settings.ts stores them.
type Settings struct {
	PathMaps []symbols.PathMap `json:"pathMaps"`
	// DebugLocations are paths or URLs of folders, debug files and DWARF packages.
	DebugLocations []string `json:"debugLocations"`
	SkipLibraries  bool     `json:"skipLibraries"`
	Skip           []string `json:"skip"`
	Summaries      []string `json:"summaries"`
}

func (s Settings) skipList() []string {
	if s.SkipLibraries {
		return slices.Concat(debugger.DefaultSkipList(), s.Skip)
	}
	return s.Skip
}

// findsLike reports whether two settings lead to the same debug files and sources.
func (s Settings) findsLike(other Settings) bool {
	return slices.Equal(s.PathMaps, other.PathMaps) && slices.Equal(s.DebugLocations, other.DebugLocations)
}

func (s Settings) search() symbols.Search {
	search := symbols.Search{Advice: symbols.Advice{
		DebugFile: "choose it under Modules in the wasmscope pane, or add its folder to the debug file locations in the options",
		Sources:   "add a path map in wasmscope's options, or serve them beside the module",
	}}
	for _, rule := range s.PathMaps {
		search.SourceMap = append(search.SourceMap, symbols.PathMap{From: rule.From, To: symbols.DisplayURL(rule.To)})
	}
	for _, place := range s.DebugLocations {
		location := placeURL(place)
		if !strings.HasSuffix(location, ".wasm") && !strings.HasSuffix(location, ".dwp") {
			location = strings.TrimSuffix(location, "/") + "/"
			search.Folders = append(search.Folders, location)
		}
		search.Debug = append(search.Debug, location)
	}
	return search
}

// localPaths returns the files and folders on this computer that the user has named.
func (s Settings) localPaths() (paths []string) {
	places := slices.Clone(s.DebugLocations)
	for _, rule := range s.PathMaps {
		places = append(places, rule.To)
	}
	for _, place := range places {
		if path, ok := filePath(placeURL(place)); ok {
			paths = append(paths, strings.TrimSuffix(path, "/"))
		}
	}
	return paths
}

// placeURL returns the URL of a place that the user typed as a path or a URL.
func placeURL(place string) string {
	if strings.Contains(place, "://") {
		return place
	}
	return symbols.FileURL(debuginfo.JoinPath("", place))
}
