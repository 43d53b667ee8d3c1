//go:build !js

package launch

import (
	"bytes"
	"cmp"
	_ "embed" // for the host's script
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"math"
	"math/big"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/launch/wasi"
	"github.com/wasmscope/wasmscope/objfile"
)

//go:generate node host/build.mjs
//go:embed host/host.min.js
var hostScript []byte

const (
	hostPage = "wasmscope-host.html"
	// hostCalls is where host/remote.ts sends the module's calls.
	hostCalls = "wasmscope-wasi"
	// maxListedExports is how many exports an error suggests.
	maxListedExports = 12
)

// hostedProgram tells host/host.ts what to run.
type hostedProgram struct {
	Module      string        `json:"module"`
	Args        []string      `json:"args"`
	Env         []string      `json:"env"`
	InputIsFile bool          `json:"inputIsFile"`
	OpensFiles  bool          `json:"opensFiles"`
	Prepare     []string      `json:"prepare"`
	Entry       string        `json:"entry"`
	Values      []hostedValue `json:"values"`
}

type hostedValue struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// hostedModule is the page that runs a bare module, and the system that answers its calls.
type hostedModule struct {
	page   []byte
	system *wasi.Host
}

// hostModule prepares to run a bare module. The function scratch names a folder that goes with the browser.
func hostModule(options Options, scratch func() string) (*hostedModule, error) {
	program, err := describeProgram(options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", options.Target, err)
	}
	dirs, err := options.dirs()
	if err != nil {
		return nil, err
	}
	system, err := wasi.NewHost(wasi.Options{Input: options.input, Dirs: dirs, Scratch: scratch})
	if err != nil {
		return nil, err
	}
	program.InputIsFile = system.InputIsFile()
	description, err := json.Marshal(program) // It escapes "<", so the text cannot end its element.
	if err != nil {
		return nil, err
	}
	page := fmt.Sprintf(`<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><title>%s</title>
<script id="program" type="application/json">%s</script><script type="module" src="%s"></script>`,
		html.EscapeString(filepath.Base(options.Target)), description, debugger.HostScript)
	return &hostedModule{[]byte(page), system}, nil
}

func (o Options) dirs() (dirs []wasi.Dir, err error) {
	for _, text := range o.Dirs {
		dir, err := wasi.ParseDir(text)
		if err != nil {
			return nil, err
		}
		dirs = append(dirs, dir)
	}
	return dirs, nil
}

// query ends the page's address. The key is there and not in the page, which anyone on this machine can fetch.
func (m *hostedModule) query() string { return "?key=" + m.system.Key }

// serve answers a request for one of the host's own names, and reports whether it was one.
func (m *hostedModule) serve(w http.ResponseWriter, r *http.Request, name string) bool {
	switch name {
	case hostPage:
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(m.page))
	case debugger.HostScript:
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(hostScript))
	case hostCalls:
		m.system.ServeHTTP(w, r)
	default:
		return false
	}
	return true
}

func describeProgram(options Options) (*hostedProgram, error) {
	data, err := objfile.OpenFile(options.Target)
	if err != nil {
		return nil, err
	}
	wasm, err := objfile.OpenWasm(data)
	if err != nil {
		return nil, err
	}
	declared, err := wasm.Interface()
	if err != nil {
		return nil, err
	}
	functions := map[string]uint32{}
	var names []string
	for _, export := range declared.Exports {
		if export.Kind == objfile.ExternFunction {
			functions[export.Name], names = export.Index, append(names, export.Name)
		}
	}
	name := filepath.Base(options.Target)
	program := &hostedProgram{
		Module: "./" + url.PathEscape(name), Args: append([]string{name}, options.Args...), Env: append([]string{}, options.Env...),
		Prepare: []string{}, Entry: cmp.Or(options.Invoke, "_start"),
	}
	program.OpensFiles = slices.ContainsFunc(declared.Imports, func(imported objfile.Import) bool { return imported.Name == "path_open" })
	index, found := functions[program.Entry]
	if !found {
		return nil, missingExport(program.Entry, names)
	}
	// Both run the constructors, which _start does for itself.
	for _, setUp := range []string{"_initialize", "__wasm_call_ctors"} {
		if program.Entry != "_start" && program.Entry != setUp && len(program.Prepare) == 0 && slices.Contains(names, setUp) {
			program.Prepare = []string{setUp}
		}
	}
	signature, _ := wasm.Signature(index)
	program.Values, err = parseValues(program.Entry, signature.Params, options.InvokeArgs)
	return program, err
}

func missingExport(name string, exports []string) error {
	if len(exports) == 0 {
		return fmt.Errorf("it exports no function, so not %s: link it as a program, or with --export=FUNCTION", name)
	}
	if name == "_start" && slices.ContainsFunc(exports, func(export string) bool { return strings.Contains(export, "emscripten_") }) {
		return errors.New("it needs the JavaScript that Emscripten wrote beside it: run that .js or .html")
	}
	if len(exports) > maxListedExports {
		exports = append(exports[:maxListedExports:maxListedExports], "...")
	}
	return fmt.Errorf("it does not export %s: choose a function with --invoke (%s)", name, strings.Join(exports, ", "))
}

func parseValues(function string, types []objfile.ValueType, texts []string) ([]hostedValue, error) {
	if len(texts) != len(types) {
		return nil, fmt.Errorf("%s takes %d argument(s), %v, but got %d: give each with --arg", function, len(types), types, len(texts))
	}
	values := make([]hostedValue, len(types))
	for i, valueType := range types {
		text, ok := parseValue(valueType, strings.TrimSpace(texts[i]))
		if !ok {
			return nil, fmt.Errorf("argument %d of %s is an %v, which %q is not", i+1, function, valueType, texts[i])
		}
		values[i] = hostedValue{valueType.String(), text}
	}
	return values, nil
}

// parseValue checks a number, which may be signed or unsigned, and writes it as JavaScript reads it.
func parseValue(valueType objfile.ValueType, text string) (string, bool) {
	switch valueType {
	case objfile.I32, objfile.I64:
		bits := map[objfile.ValueType]int{objfile.I32: 32, objfile.I64: 64}[valueType]
		base := 0
		if strings.Trim(text, "+-0123456789") == "" {
			base = 10 // A leading zero does not mean octal.
		}
		n, ok := new(big.Int).SetString(text, base)
		if !ok {
			return "", false
		}
		return n.String(), n.Sign() >= 0 && n.BitLen() <= bits || n.Sign() < 0 && new(big.Int).Not(n).BitLen() < bits
	case objfile.F32, objfile.F64:
		x, err := strconv.ParseFloat(text, 64)
		if text = strconv.FormatFloat(x, 'g', -1, 64); math.IsInf(x, 0) {
			text += "inity"
		}
		return text, err == nil
	default:
		return "", false
	}
}
