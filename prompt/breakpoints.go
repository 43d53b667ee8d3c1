//go:build !js

package prompt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/internal/warmup"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/view"
)

var (
	bareLine   = warmup.Regexp(`^\d+(:\d+)?(\s|$)`)
	noLocation = warmup.Regexp(`^($|(if|hits)\s)`)
)

// expand spells out gdb's short locations: a line of the current file, *0x1a4, and none for the current line.
func (p *prompt) expand(text string) (string, error) {
	switch {
	case noLocation().MatchString(text):
		frame, err := p.frame()
		if err != nil || frame.Line == 0 {
			return "", errors.New("there is no current line: give a location, such as main.c:12 or a function's name")
		}
		return inspect.SpecAt(frame.File, frame.Line).Location + " " + text, nil
	case bareLine().MatchString(text):
		file, err := p.currentFile()
		return file.path + ":" + text, err
	}
	return strings.TrimPrefix(text, "*"), nil
}

// resolve finds where a breakpoint would be in the first module that has its location.
func (p *prompt) resolve(spec debugger.BreakpointSpec) (places []debugger.Place, note string, err error) {
	err = p.inAnyModule(func(module *debugger.Module, _ *symbols.Module) (err error) {
		places, note, err = module.Resolve(spec)
		return err
	})
	return places, note, err
}

func (p *prompt) addBreakpoint(text string, temporary bool) error {
	text, err := p.expand(text)
	if err != nil {
		return err
	}
	spec, err := debugger.ParseBreakpoint(text)
	if err != nil {
		return err
	}
	places, note, unresolved := p.resolve(spec)
	if unresolved != nil && p.Launch.IsModule() {
		return unresolved // No other module can come.
	}
	id, err := p.model.AppendBreakpoint(p.life, spec)
	if err != nil {
		return err
	}
	if p.temporary[id] = temporary; errors.Is(unresolved, errNoModule) {
		p.print("Breakpoint %d at %s waits for a module to load.", id, spec.Location)
	} else if unresolved != nil {
		p.print("Breakpoint %d waits for another module: %v", id, unresolved)
	} else {
		p.print("%s", strings.TrimSuffix(fmt.Sprintf("Breakpoint %d is set %s; %s", id, whereAre(places), note), "; "))
	}
	return nil
}

func whereAre(places []debugger.Place) string {
	if len(places) == 0 {
		return ""
	}
	first := view.Frame(places[0].Position).Brief()
	text := strings.TrimSuffix("in "+first.Function+" at "+first.Place(), " at ")
	if len(places) > 1 {
		text += " and " + view.Count(len(places)-1, "more place")
	}
	return text
}

func (p *prompt) permanentBreak(_ context.Context, text string) error {
	return p.addBreakpoint(text, false)
}

func (p *prompt) temporaryBreak(_ context.Context, text string) error {
	return p.addBreakpoint(text, true)
}

func (p *prompt) catch(_ context.Context, text string) error {
	if word, _ := cutWord(text); word != debugger.ThrowLocation {
		return errUsage
	}
	return p.addBreakpoint(text, false)
}

// numbered returns the breakpoints that a list such as "1 3-5" names, or all for an empty one.
func (p *prompt) numbered(list string) (found []inspect.Breakpoint, err error) {
	all := p.model.Breakpoints()
	if list == "" {
		return all, nil
	}
	for word := range strings.FieldsSeq(list) {
		first, last, isRange := strings.Cut(word, "-")
		from, errFrom := strconv.Atoi(first)
		to, errTo := strconv.Atoi(cmp.Or(last, first))
		if errFrom != nil || errTo != nil || isRange && last == "" {
			return nil, errUsage
		}
		named := slices.DeleteFunc(slices.Clone(all), func(b inspect.Breakpoint) bool { return b.ID < from || b.ID > to })
		if len(named) == 0 {
			return nil, fmt.Errorf("there is no breakpoint %s: info breakpoints lists them", word)
		}
		found = append(found, named...)
	}
	slices.SortFunc(found, func(a, b inspect.Breakpoint) int { return a.ID - b.ID })
	return slices.CompactFunc(found, func(a, b inspect.Breakpoint) bool { return a.ID == b.ID }), nil
}

func (p *prompt) delete(ctx context.Context, list string) error {
	if word, rest := cutWord(list); word == "display" {
		return p.undisplay(ctx, rest)
	}
	found, err := p.numbered(list)
	if err != nil || list == "" && len(found) > 1 && p.terminal != nil && !p.confirm("Delete all breakpoints?") {
		return err
	}
	return p.remove(found)
}

func (p *prompt) remove(breakpoints []inspect.Breakpoint) error {
	for _, b := range breakpoints {
		if err := p.model.RemoveBreakpoint(p.life, b.ID); err != nil {
			return err
		}
		p.print("Deleted %d: %s", b.ID, b.Location)
	}
	return nil
}

func (p *prompt) clear(_ context.Context, location string) error {
	location, err := p.expand(location)
	if err != nil {
		return err
	}
	location = strings.TrimSpace(location)
	places, _, _ := p.resolve(debugger.BreakpointSpec{Location: location}) // One that is in no module goes by its text.
	found := slices.DeleteFunc(p.model.Breakpoints(), func(b inspect.Breakpoint) bool {
		own, _, _ := p.resolve(b.BreakpointSpec)
		return b.Location != location && !slices.ContainsFunc(own, func(place debugger.Place) bool { return slices.Contains(places, place) })
	})
	if len(found) == 0 {
		return fmt.Errorf("there is no breakpoint at %s", location)
	}
	return p.remove(found)
}

// change edits the breakpoints of a list.
func (p *prompt) change(list string, edit func(*debugger.BreakpointSpec)) error {
	found, err := p.numbered(list)
	for _, b := range found {
		edit(&b.BreakpointSpec)
		err = cmp.Or(err, p.model.ChangeBreakpoint(p.life, b.ID, b.BreakpointSpec))
	}
	return err
}

func (p *prompt) enable(_ context.Context, list string) error {
	return p.change(list, func(spec *debugger.BreakpointSpec) { spec.Disabled = false })
}

func (p *prompt) disable(_ context.Context, list string) error {
	return p.change(list, func(spec *debugger.BreakpointSpec) { spec.Disabled = true })
}

func (p *prompt) condition(_ context.Context, text string) error {
	number, condition := cutWord(text)
	if number == "" {
		return errUsage
	}
	return p.change(number, func(spec *debugger.BreakpointSpec) { spec.Condition = condition })
}

func (p *prompt) ignore(_ context.Context, text string) error {
	number, count := cutWord(text)
	if n, err := strconv.Atoi(count); err != nil || n < 0 {
		return errUsage
	}
	// Hits are counted afresh only when the breakpoint changes, which the same count again would not do.
	return cmp.Or(p.change(number, func(spec *debugger.BreakpointSpec) { spec.Hits = "" }),
		p.change(number, func(spec *debugger.BreakpointSpec) { spec.Hits = ">" + count }))
}

func (p *prompt) listBreakpoints(_ context.Context, list string) error {
	found, err := p.numbered(list)
	if err != nil {
		return err
	}
	if len(found) == 0 {
		p.print("There are no breakpoints or watchpoints.")
		return nil
	}
	rows := [][]string{{"Num", "State", "Hits", "What", "Where"}}
	for _, b := range found {
		state := "on"
		if b.Disabled {
			state = "off"
		} else if p.temporary[b.ID] {
			state = "once"
		}
		rows = append(rows, []string{strconv.Itoa(b.ID), state, strconv.Itoa(b.HitCount), specText(b.BreakpointSpec), p.whereIs(b)})
	}
	return p.out.Table(rows)
}

func specText(spec debugger.BreakpointSpec) string {
	words := []string{spec.Location}
	for _, clause := range [][2]string{{"in", spec.In}, {"hits", spec.Hits}, {"if", spec.Condition}, {"log", spec.Log}} {
		if clause[1] != "" {
			words = append(words, clause[:]...)
		}
	}
	return strings.Join(words, " ")
}

func (p *prompt) whereIs(b inspect.Breakpoint) string {
	if b.Watching != nil {
		return view.Count(int(b.Watching.Size), "byte") + " at " + view.Hex(b.Watching.Address)
	}
	if p.program == nil && !b.IsWatchpoint() {
		var err error
		if b.Places, _, err = p.resolve(b.BreakpointSpec); err != nil {
			b.Problem = err.Error()
		}
	}
	return strings.TrimSuffix(cmp.Or(whereAre(b.Places), b.Problem, "waits for the program")+"; "+b.Note, "; ")
}

func (p *prompt) noteBound() {
	for _, b := range p.model.Breakpoints() {
		p.bound[b.ID] = p.bound[b.ID] || b.EverBound
	}
}

// checkBreakpoints says which breakpoints have followed their statement into a new build, or cannot be placed.
func (p *prompt) checkBreakpoints() {
	for _, b := range p.model.Breakpoints() {
		if !b.EverBound && !b.Pending && b.Problem != "" && !b.IsWatchpoint() && p.Launch.IsModule() {
			p.sayOnce(fmt.Sprintf("Breakpoint %d has no place: %s", b.ID, b.Problem))
		} else if b.Note != "" && (b.LineChanged || b.Followed) {
			p.sayOnce(fmt.Sprintf("Breakpoint %d at %s: %s", b.ID, view.FileName(b.Location), b.Note))
		}
	}
}

// reportUnbound names the breakpoints that had no place in any run, and reports whether there are any.
func (p *prompt) reportUnbound() (found bool) {
	if p.program != nil {
		p.noteBound()
	}
	for _, b := range p.model.Breakpoints() {
		if bound, hasRun := p.bound[b.ID]; hasRun && !bound && !b.Disabled {
			p.say("Breakpoint %d at %s never bound: %s", b.ID, b.Location, p.whereIs(b))
			found = true
		}
	}
	return found
}
