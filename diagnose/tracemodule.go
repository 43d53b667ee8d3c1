package diagnose

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
)

// ownership decides which URLs of a trace mean our module. A URL says little, since files are
// renamed when deployed and engines make one up for a module compiled from bytes, so each
// frame is also held against the code.
type ownership struct {
	m            *symbols.Module
	byURL        map[string]*evidence
	instructions map[int][]instruction // by the body's ordinal
	names        map[uint32][]string   // by the function's index
}

type instruction struct {
	offset objfile.CodeOffset
	op     objfile.Opcode
	index  uint32
}

// setting is what a frame's neighbours say about it.
type setting struct {
	callee  *traceFrame // the frame just before it
	isFault bool        // an error's message is just before it
}

type evidence struct {
	fitting  map[objfile.FileOffset]bool
	refuted  bool // some frame cannot be of our code
	named    bool // the URL, or the prefix of a function's name, is our module's
	vouched  bool // some frame has the name or the index of the function at its offset
	accepted bool
}

func newOwnership(m *symbols.Module, lines iter.Seq[string]) *ownership {
	o := &ownership{m: m, byURL: map[string]*evidence{}, instructions: map[int][]instruction{}, names: map[uint32][]string{}}
	var (
		lineBefore   string
		framesBefore []traceFrame
		// A frame that does not fit is forgiven if the text ends with its offset, which may then be cut short.
		doubted *evidence
	)
	for line := range lines {
		if doubted != nil && strings.TrimSpace(line) != "" {
			doubted.refuted, doubted = true, nil
		}
		frames := parseFrames(line)
		for i, f := range frames {
			s := setting{isFault: strings.Contains(lineBefore, "Error")}
			if i > 0 {
				s.callee = &frames[i-1]
			} else if len(framesBefore) > 0 && !strings.Contains(line[:f.start], "Error:") {
				s.callee = &framesBefore[len(framesBefore)-1]
			}
			switch e := o.evidenceOf(f.url); {
			case o.weigh(e, f, s):
			case f.end == len(line):
				doubted = e
			default:
				e.refuted = true
			}
		}
		lineBefore, framesBefore = line, frames
	}
	o.decide()
	return o
}

func (o *ownership) owns(f traceFrame) bool {
	e := o.byURL[f.url]
	return e != nil && e.accepted && e.fitting[f.offset]
}

func (o *ownership) evidenceOf(url string) *evidence {
	e := o.byURL[url]
	if e == nil {
		e = &evidence{fitting: map[objfile.FileOffset]bool{}, named: o.isOurURL(url)}
		o.byURL[strings.Clone(url)] = e
	}
	return e
}

// weigh reports whether a frame can be of our module, and if so adds what it shows to its URL's evidence.
func (o *ownership) weigh(e *evidence, f traceFrame, s setting) bool {
	body, inBody := o.bodyOf(f)
	index := o.m.Wasm.FunctionIndex(body)
	// Firefox's traces have no first line, so one may start where the last ended.
	repeats := e.fitting[f.offset] || s.callee != nil && s.callee.offset == f.offset
	if repeats || s.callee != nil && s.callee.separator != f.separator {
		s.callee = nil
	}
	if inBody && (f.function < 0 || f.function == int64(index)) && o.canStand(f, s) {
		if same, known := o.compareNames(f.name, index); same || !known {
			e.fitting[f.offset] = true
			e.named = e.named || same && strings.HasPrefix(f.name, o.m.Wasm.Names().Module+".")
			e.vouched = e.vouched || same || f.function >= 0
			return true
		}
	}
	return false
}

// decide takes the URLs that are ours by name. Failing those it takes the one that has the most
// frames, if there is such a one.
func (o *ownership) decide() {
	var best *evidence
	named, tied := false, false
	for _, e := range o.byURL {
		switch {
		case e.refuted || len(e.fitting) == 0:
		case e.named:
			e.accepted, named = true, true
		case !e.vouched:
		case best == nil || len(e.fitting) > len(best.fitting):
			best, tied = e, false
		case len(e.fitting) == len(best.fitting):
			tied = true
		}
	}
	if best != nil && !named && !tied {
		best.accepted = true
	}
}

func (o *ownership) isOurURL(url string) bool {
	// V8 ends the URL of a module without one in a hash, which for a large module is its length.
	const hashedWhole, hashTag = 16383, 2
	if size := o.m.Wasm.Data.Size(); size > hashedWhole && strings.HasSuffix(url, fmt.Sprintf("%08x", uint32(size<<2|hashTag))) {
		return true
	}
	url, _, _ = strings.Cut(url, "?")
	file := path.Base(strings.ReplaceAll(url, `\`, "/"))
	if dash := len(file) - len("-01234567"); dash > 0 && file[dash] == '-' && !strings.HasSuffix(file, ".wasm") {
		file = file[:dash]
	}
	if script, is := strings.CutSuffix(file, ".js"); is && script+".wasm" == o.m.Name() {
		return true // A sanitizer names the script that Emscripten wrote beside the module.
	}
	return file == o.m.Name() || file == o.m.Wasm.Names().Module
}

func (o *ownership) bodyOf(f traceFrame) (objfile.Body, bool) {
	offset, _ := o.m.Wasm.CodeOffset(f.offset)
	return o.m.Wasm.BodyAt(offset)
}

// decode lists a body's instructions. The local declarations come first, as a nop.
func (o *ownership) decode(body objfile.Body) []instruction {
	if o.instructions[body.Ordinal] == nil {
		var list []instruction
		for d, more := o.m.Wasm.Decode(body), true; more; more = d.Next() {
			list = append(list, instruction{d.Offset, d.Op, d.Index()})
		}
		o.instructions[body.Ordinal] = list
	}
	return o.instructions[body.Ordinal]
}

// canStand reports whether our code could have given a frame. This is what exposes a trace of
// another build, whose offsets often fall in the right functions.
func (o *ownership) canStand(f traceFrame, s setting) bool {
	body, _ := o.bodyOf(f)
	offset, _ := o.m.Wasm.CodeOffset(f.offset)
	list := o.decode(body)
	i, found := slices.BinarySearchFunc(list, offset, func(in instruction, offset objfile.CodeOffset) int { return int(in.offset - offset) })
	switch {
	case !found:
		return false
	case f.separator == sanitizerStyle: // It leaves out its own frames, so a frame may not be the caller of the last.
	case s.callee == nil: // a stack overflow is noticed on entry, and in loops
		return !s.isFault || i <= 1 || list[i].op == objfile.OpLoop || canTrap(list[i].op)
	case list[i].op == objfile.OpCall && s.callee.url == f.url:
		return o.canReach(list[i].index, *s.callee)
	}
	return list[i].op.IsCall()
}

// canReach reports whether calling a function can put the callee's frame next on the stack.
func (o *ownership) canReach(function uint32, callee traceFrame) bool {
	called, ok := o.m.Wasm.BodyOf(function)
	if body, _ := o.bodyOf(callee); !ok || called == body {
		return true
	}
	return slices.ContainsFunc(o.decode(called), func(in instruction) bool { return in.op.IsCall() && !in.op.FallsThrough() })
}

func canTrap(op objfile.Opcode) bool {
	size, _ := op.Access()
	name := op.String()
	return op.IsCall() || size > 0 || op > 0xff || op == objfile.OpUnreachable ||
		slices.ContainsFunc([]string{"throw", ".div_", ".rem_", ".trunc_", "table.", "ref."}, func(part string) bool { return strings.Contains(name, part) })
}

// compareNames says whether a printed name is the function's. That is not known if either
// side has no name.
func (o *ownership) compareNames(printed string, index uint32) (same, known bool) {
	printed = strings.TrimPrefix(printed, "$")
	if strings.HasPrefix(printed, "func") && printed == fmt.Sprintf("func%d", index) {
		return true, true
	}
	names := o.namesOf(index)
	if names[0] == "" || printed == "" || strings.HasSuffix(printed, ".wasm") || printed == o.m.Wasm.Names().Module ||
		strings.Contains(printed, "wasm-function") || strings.Contains(printed, "anonymous>") || printed == "(anonymous)" {
		return false, false
	}
	// Engines put the module's name first, and a name with spaces may have lost its first words.
	words := strings.TrimLeft(printed, "*&")
	return slices.ContainsFunc(names, func(name string) bool {
		return printed == name || strings.HasSuffix(printed, "."+name) || strings.Contains(printed, name+"(") ||
			strings.Contains(name, " ") && strings.HasSuffix(name, words)
	}), true
}

// namesOf lists what an engine may call a function. The first is its entry in the name section, or empty.
func (o *ownership) namesOf(index uint32) []string {
	if o.names[index] == nil {
		o.names[index] = []string{o.m.SymbolName(index), o.m.FunctionName(index)}
		iface, _ := o.m.Wasm.Interface()
		for _, export := range iface.Exports {
			if export.Kind == objfile.ExternFunction && export.Index == index {
				o.names[index] = append(o.names[index], export.Name)
			}
		}
	}
	return o.names[index]
}

// withoutName drops from a frame's prefix the first words of its function's name, such as a
// template's result type, which only the module can tell from a log's prefix.
func (o *ownership) withoutName(prefix string, f traceFrame) string {
	body, _ := o.bodyOf(f)
	firstWords, ok := strings.CutSuffix(o.namesOf(o.m.Wasm.FunctionIndex(body))[0], f.name)
	if rest, found := strings.CutSuffix(prefix, firstWords); ok && found && f.separator != "" && firstWords != "" {
		return rest[:strings.LastIndexAny(rest, " \t\"'")+1]
	}
	return prefix
}
