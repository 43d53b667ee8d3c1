//go:build !js

package dap

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/launch"
	"github.com/wasmscope/wasmscope/symbols"
)

// A config is the arguments of launch or attach: the flags of `wasmscope run`, in camel case. Editors add
// members of their own, so unknown ones are ignored.
type config struct {
	Target string `json:"target"`
	Args   list   `json:"args"`
	Env    list   `json:"env"`
	Invoke string `json:"invoke"`
	Arg    list   `json:"arg"`
	Dir    list   `json:"dir"`
	Stdin  string `json:"stdin"`
	Cwd    string `json:"cwd"`
	Chrome string `json:"chrome"`
	Headed bool   `json:"headed"`

	Address string `json:"address"`
	Tab     string `json:"tab"`

	Debug     list `json:"debug"`
	SourceMap list `json:"sourceMap"`

	Summary list `json:"summary"`

	Break       list   `json:"break"`
	BreakThrow  list   `json:"breakThrow"`
	Watch       list   `json:"watch"`
	Watchpoints bool   `json:"watchpoints"`
	CheckMemory bool   `json:"checkMemory"`
	Traps       *bool  `json:"traps"`
	StopAll     bool   `json:"stopAll"`
	Print       list   `json:"print"`
	MaxStops    int    `json:"maxStops"`
	Timeout     string `json:"timeout"`
	NoDebug     bool   `json:"noDebug"`
}

// A list is the values of a flag that can be repeated. In JSON it is an array, a single value, or an object
// whose members stand for NAME=VALUE.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber() // A 64-bit argument must keep its digits.
	var decoded any
	if err := decoder.Decode(&decoded); err != nil {
		return err
	}
	add := func(prefix string, value any) error {
		switch value.(type) {
		case string, json.Number, bool:
			*l = append(*l, fmt.Sprint(prefix, value))
		case nil:
		default:
			return fmt.Errorf("%s should hold only strings and numbers", data)
		}
		return nil
	}
	var failures []error
	switch decoded := decoded.(type) {
	case []any:
		for _, value := range decoded {
			failures = append(failures, add("", value))
		}
	case map[string]any:
		// The reverse order puts a longer path before its own start, as a source map needs.
		for _, name := range slices.Backward(slices.Sorted(maps.Keys(decoded))) {
			failures = append(failures, add(name+"=", decoded[name]))
		}
	default:
		return add("", decoded)
	}
	return errors.Join(failures...)
}

func (c *config) launchOptions() launch.Options {
	return launch.Options{
		Target: c.Target, Args: c.Args, Env: c.Env, Invoke: c.Invoke, InvokeArgs: c.Arg, Dirs: c.Dir, Summaries: c.Summary,
		Attach: c.Address, Tab: c.Tab, Chrome: launch.ChromeOptions{Path: c.Chrome, Headed: c.Headed},
	}
}

func (c *config) symbolOptions(ctx context.Context, report func(error)) (symbols.Options, error) {
	search, err := symbols.LocalSearch(c.Debug, c.SourceMap)
	if err != nil {
		return symbols.Options{}, err
	}
	search.Libraries = symbols.InstalledLibraries(ctx)
	search.Advice = symbols.Advice{
		DebugFile: `add it or its folder to "debug" in the launch configuration`,
		Sources:   `set "cwd" in the launch configuration to the folder that holds them, or add a "sourceMap"`,
	}
	return symbols.Options{Search: search, Fetcher: symbols.LocalFetcher{}, Report: report}, nil
}

// breakpoints returns those that the configuration sets, beside the editor's own.
func (c *config) breakpoints() (specs []debugger.BreakpointSpec, err error) {
	texts := slices.Clone(c.Break)
	for _, thrown := range c.BreakThrow {
		switch thrown {
		case "false":
		case "true", "any":
			texts = append(texts, debugger.ThrowLocation)
		default:
			texts = append(texts, debugger.ThrowLocation+" "+thrown)
		}
	}
	for _, expression := range c.Watch {
		texts = append(texts, debugger.WatchLocation(expression))
	}
	for _, text := range texts {
		spec, err := debugger.ParseBreakpoint(text)
		if err != nil {
			return nil, err
		}
		specs = append(specs, spec)
	}
	return specs, nil
}

var flagInMessage = regexp.MustCompile(`--(attach|tab|invoke|arg|env|dir|headed|chrome)\b|after --`)

// inConfigWords rewrites an error that names flags of the command line to name a configuration's members.
func inConfigWords(err error) error {
	return errors.New(flagInMessage.ReplaceAllStringFunc(err.Error(), func(flag string) string {
		switch flag {
		case "--attach":
			return `"address"`
		case "after --":
			return `in "args"`
		}
		return `"` + strings.TrimPrefix(flag, "--") + `"`
	}))
}
