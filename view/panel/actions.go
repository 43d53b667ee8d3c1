package panel

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/inspect"
)

// Do carries out an action. One that no longer applies is ignored.
func (p *Panel) Do(ctx context.Context, a Action) {
	switch subject, verb, _ := strings.Cut(a.Action, "."); subject {
	case "breakpoint":
		p.doBreakpoint(ctx, verb, a)
	case "stack":
		p.doStack(ctx, verb, a)
	case "value":
		p.doValue(verb, a)
	case "watch":
		p.doWatch(verb, a)
	case "watchpoint":
		p.doWatchpoint(ctx, verb, a)
	case "checks":
		p.doChecks(ctx, verb)
	case "heap":
		p.doHeap(ctx, verb, a)
	case "format":
		p.doFormat(verb, a)
	case "bytes":
		if page, err := strconv.ParseInt(a.ID, 10, 64); err == nil {
			p.model.TurnBytes(page)
		}
	case "memory":
		p.doMemory(verb, a)
	case "types":
		p.doTypes(verb, a)
	case "evaluate":
		p.model.Evaluate(a.field("text"))
	case "module":
		p.model.Examine(a.ID)
	}
}

func (p *Panel) doStack(ctx context.Context, verb string, a Action) {
	number, _ := strconv.Atoi(a.ID)
	switch verb {
	case "frame":
		if _, selected := p.model.Selected(); selected != number {
			p.model.SelectFrame(ctx, number)
		} else {
			p.revealFrame()
		}
	case "thread":
		p.model.SelectThread(ctx, number)
	case "all":
		p.update(inspect.Selection, func() { p.forms.wholeStack = true })
	case "place":
		line, file, _ := strings.Cut(a.ID, " ")
		number, _ = strconv.Atoi(line)
		p.reveal(file, number)
	}
}

func (p *Panel) revealFrame() {
	if s := p.model.State(); len(s.Frames) > 0 {
		p.reveal(s.Frames[s.Frame].File, s.Frames[s.Frame].Line)
	}
}

func (p *Panel) reveal(file string, line int) {
	if p.hooks.Reveal != nil && file != "" {
		p.hooks.Reveal(file, line)
	}
}

// editRow opens the editor of a row, or for "" closes it.
func (p *Panel) editRow(id string, err error) {
	p.update(treeParts, func() { p.forms.row, p.forms.rowErr = id, err })
}

// leaveOtherRows closes the editor unless it is a given row's. It draws nothing, since the caller's next change does.
func (p *Panel) leaveOtherRows(id string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.forms.row != id {
		p.forms.row, p.forms.rowErr = "", nil
	}
}

func (p *Panel) doValue(verb string, a Action) {
	switch p.leaveOtherRows(a.ID); verb {
	case "select":
		p.model.SelectRow(a.ID)
	case "click":
		p.model.PickRow(a.ID)
	case "toggle":
		p.model.ToggleRow(a.ID)
	case "raw":
		p.model.ToggleRaw(a.ID)
	case "details":
		p.model.ToggleDetails(a.ID)
	case "memory":
		p.model.SelectRow(a.ID)
		if p.model.ShowMemory("", ""); p.hooks.Open != nil {
			p.hooks.Open(MemorySection)
		}
	case "edit":
		p.editRow(a.ID, nil)
	case "cancel":
		p.editRow("", nil)
	case "set":
		p.setRow(a.ID, a.field("text"))
	}
}

func (p *Panel) setRow(id, text string) {
	if old, isWatch := p.model.WatchOf(id); isWatch {
		p.model.ReplaceWatch(old, text)
	} else if text != "" {
		if err := p.model.Assign(id, text); err != nil {
			p.editRow(id, err)
			return
		}
	}
	p.editRow("", nil)
}

func (p *Panel) doWatch(verb string, a Action) {
	if verb == "add" {
		p.model.AddWatch(a.field("text"))
	} else if old, ok := p.model.WatchOf(a.ID); ok {
		p.model.ReplaceWatch(old, "")
	}
}

// doFormat takes "row." or "all.", followed by the format's letter.
func (p *Panel) doFormat(verb string, a Action) {
	scope, letter, _ := strings.Cut(verb, ".")
	switch format, err := dwarfeval.ParseFormat(letter); {
	case err != nil:
	case scope == "all":
		p.model.SetFormat(format)
	default:
		p.model.SetRowFormat(a.ID, format)
	}
}

func (p *Panel) doMemory(verb string, a Action) {
	switch verb {
	case "show":
		p.model.ShowMemory(a.field("address"), a.field("type"))
	case "previous":
		p.model.ScrollMemory(-1)
	case "next":
		p.model.ScrollMemory(1)
	}
}

func (p *Panel) doTypes(verb string, a Action) {
	switch verb {
	case "rank":
		p.model.RankTypes()
	case "search":
		p.model.SearchTypes(a.field("query"))
	case "more":
		p.model.MoreTypes()
	case "toggle":
		p.model.ToggleType(a.ID)
	}
}

// EditBreakpoint opens the form for the breakpoint at a line. If there is none, saving the form adds it.
func (p *Panel) EditBreakpoint(file string, line int) {
	var b inspect.Breakpoint
	b.BreakpointSpec = inspect.SpecAt(file, line)
	if shown := p.model.BreakpointsAt(file, line); len(shown) > 0 {
		b = shown[0]
	}
	p.editBreakpoint(&b)
}

func (p *Panel) editBreakpoint(b *inspect.Breakpoint) {
	p.update(inspect.Breakpoints, func() { p.forms.breakpoint, p.forms.breakpointErr = b, nil })
}

// finishBreakpoint closes the form, or shows why a change was refused.
func (p *Panel) finishBreakpoint(err error) {
	p.update(inspect.Breakpoints, func() {
		if p.forms.breakpointErr = err; err == nil {
			p.forms.breakpoint = nil
		}
	})
}

func (p *Panel) addBreakpoint(ctx context.Context, spec debugger.BreakpointSpec, err error) {
	if err == nil {
		_, err = p.model.AddBreakpoint(ctx, spec)
	}
	p.finishBreakpoint(err)
}

func (p *Panel) doBreakpoint(ctx context.Context, verb string, a Action) {
	if verb == "add" && a.field("text") != "" {
		spec, err := debugger.ParseBreakpoint(a.field("text"))
		p.addBreakpoint(ctx, spec, err)
		return
	}
	// The ID 0 is that of a new breakpoint in the editor.
	list := append(p.model.Breakpoints(), inspect.Breakpoint{})
	i := slices.IndexFunc(list, func(b inspect.Breakpoint) bool { return strconv.Itoa(b.ID) == a.ID })
	if i < 0 {
		return
	}
	switch b := list[i]; verb {
	case "enable":
		b.Disabled = !b.Disabled
		p.finishBreakpoint(p.model.ChangeBreakpoint(ctx, b.ID, b.BreakpointSpec))
	case "keep":
		p.finishBreakpoint(p.model.ChangeBreakpoint(ctx, b.ID, b.BreakpointSpec))
	case "set":
		spec := debugger.BreakpointSpec{
			Location: a.field("location"), Condition: a.field("condition"), Hits: a.field("hits"), Log: a.field("log"), Disabled: b.Disabled,
		}
		if b.ID == 0 {
			p.addBreakpoint(ctx, spec, nil)
		} else {
			p.finishBreakpoint(p.model.ChangeBreakpoint(ctx, b.ID, spec))
		}
	case "remove":
		p.finishBreakpoint(p.model.RemoveBreakpoint(ctx, b.ID))
	case "edit":
		p.editBreakpoint(&b)
	case "cancel":
		p.editBreakpoint(nil)
	case "reveal":
		p.reveal(b.Line())
	}
}
