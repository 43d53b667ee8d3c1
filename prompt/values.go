//go:build !js

package prompt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/dwarfeval/expr"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/internal/warmup"
	"github.com/wasmscope/wasmscope/view"
)

// A request is an expression, and how to show its value.
type request struct {
	letters, expression string
	name                string // what the value is printed as
	format              dwarfeval.Format
	raw                 bool
}

// assignment matches the usual kind, and captures what is assigned to.
var assignment = warmup.Regexp(`^([^="']*[\w\])])\s*(?:[-+*/%&|^]|<<|>>)?=[^=]`)

// parseRequest reads "[/LETTERS] EXPRESSION".
func parseRequest(text string) (r request, err error) {
	if r.letters, r.expression = cutLetters(text); r.expression == "" {
		return r, errUsage
	}
	r.name = r.expression
	if parts := assignment().FindStringSubmatch(r.expression); parts != nil {
		r.name = parts[1]
	}
	r.raw = strings.Contains(r.letters, "r")
	r.format, err = dwarfeval.ParseFormat(strings.Replace(r.letters, "r", "", 1))
	return r, err
}

// cutLetters splits "/x rest".
func cutLetters(text string) (letters, rest string) {
	if after, found := strings.CutPrefix(text, "/"); found {
		return cutWord(after)
	}
	return "", text
}

func (r request) styled(v *dwarfeval.Value) *dwarfeval.Value {
	if r.raw {
		v = v.Raw()
	}
	return v.In(r.format).Named(r.name)
}

// scope returns the variables of the selected frame, which are read until ctx ends.
func (p *prompt) scope(ctx context.Context) (*dwarfeval.Frame, error) {
	frame, err := p.frame()
	if err != nil {
		return nil, err
	}
	return frame.WithContext(ctx).Scope()
}

// read evaluates an expression that must not change the program.
func (p *prompt) read(ctx context.Context, expression string) (*dwarfeval.Value, error) {
	scope, err := p.scope(ctx)
	if err != nil {
		return nil, err
	}
	return expr.Read(scope, expression)
}

// makesSense tells an expression that has no value here, such as one that is optimised out, from a mistyped one.
func (p *prompt) makesSense(expression string) bool {
	scope, err := p.scope(p.life)
	return err == nil && expr.CheckCondition(expression) == nil && expr.Resolves(scope, expression)
}

func (p *prompt) printValue(ctx context.Context, text string) error {
	r, err := parseRequest(text)
	if err != nil {
		return err
	}
	frame, err := p.frame()
	if err != nil {
		return err
	}
	if frame.JavaScript {
		return p.printJavaScript(ctx, frame, r.expression)
	}
	v, err := frame.WithContext(ctx).EvaluateOnce(ctx, r.expression)
	if strings.Contains(r.expression, "(") {
		p.catchUp()
	}
	if err != nil && ctx.Err() == nil && p.makesSense(r.expression) {
		return p.out.Value(dwarfeval.Snapshot{Name: r.name, Error: err.Error()})
	} else if err != nil {
		return err
	}
	v = r.styled(v)
	shown := v.Snapshot(dwarfeval.SnapshotOptions{})
	if shown.Cut {
		if whole, err := v.WholeText(); err == nil {
			shown.Value = whole
		}
	}
	// The one line of a value leaves out much of a large one.
	if shown.Expandable && strings.Contains(shown.Value, "…") {
		shown = v.Snapshot(dwarfeval.SnapshotOptions{Depth: 1, Children: inspect.PageSize})
	}
	return p.out.Value(shown)
}

func (p *prompt) printJavaScript(ctx context.Context, frame *debugger.Frame, expression string) error {
	result, err := frame.EvaluateJavaScript(ctx, expression)
	if p.catchUp(); err != nil {
		return err
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		return err
	}
	return p.out.Value(dwarfeval.Snapshot{Name: expression, Value: strings.TrimSpace(text.String()), Type: "JavaScript"})
}

func (p *prompt) set(ctx context.Context, text string) error {
	switch word, rest := cutWord(text); word {
	case "args":
		return p.setArguments(ctx, rest)
	case "var", "variable":
		text = rest
	}
	if !strings.Contains(text, "=") {
		return errUsage
	}
	return p.printValue(ctx, text)
}

// listing returns the command that prints the selected frame's variables of one kind.
func listing(kind dwarfeval.VariableKind, noun string) func(*prompt, context.Context, string) error {
	return func(p *prompt, ctx context.Context, _ string) error {
		frame, err := p.frame()
		if err != nil {
			return err
		}
		values, err := variablesOf(frame.WithContext(ctx), kind)
		if err == nil && len(values) == 0 {
			p.print("There are no %s.", noun)
		}
		return errors.Join(err, p.out.Values(values))
	}
}

// A display is an expression that is printed at each stop.
type display struct {
	request
	id int
}

func (p *prompt) display(_ context.Context, text string) error {
	if text == "" {
		if _, err := p.frame(); err != nil {
			return err
		}
		return p.showDisplays(p.displays)
	}
	r, err := parseRequest(text)
	if err != nil {
		return err
	}
	_, notPaused := p.frame()
	if notPaused == nil {
		if _, err := p.read(p.life, r.expression); err != nil && !p.makesSense(r.expression) {
			return err
		}
	}
	p.lastDisplay++
	if p.displays = append(p.displays, display{r, p.lastDisplay}); notPaused != nil {
		p.print("Display %d shows %s at each stop where its names are known.", p.lastDisplay, r.expression)
		return nil
	}
	return p.showDisplays(p.displays[len(p.displays)-1:])
}

// showDisplays leaves out those whose names mean nothing in the selected frame.
func (p *prompt) showDisplays(displays []display) error {
	if len(displays) == 0 {
		return nil
	}
	scope, err := p.scope(p.life)
	if err != nil {
		return nil // No name means anything there.
	}
	var values []dwarfeval.Snapshot
	for _, d := range displays {
		var shown dwarfeval.Snapshot
		if v, err := expr.Read(scope, d.expression); err == nil {
			shown = d.styled(v).Snapshot(dwarfeval.SnapshotOptions{})
		} else if shown.Error = err.Error(); !expr.Resolves(scope, d.expression) {
			continue
		}
		shown.Name = fmt.Sprintf("%d: %s", d.id, d.expression)
		values = append(values, shown)
	}
	return p.out.Values(values)
}

func (p *prompt) undisplay(_ context.Context, list string) error {
	var kept []display
	if list != "" {
		kept = slices.Clone(p.displays)
	}
	for word := range strings.FieldsSeq(list) {
		i := slices.IndexFunc(kept, func(d display) bool { return strconv.Itoa(d.id) == word })
		if i < 0 {
			return fmt.Errorf("there is no display %s: info display lists them", word)
		}
		kept = slices.Delete(kept, i, i+1)
	}
	p.displays = kept
	return nil
}

func (p *prompt) listDisplays(context.Context, string) error {
	if len(p.displays) == 0 {
		p.print("There are no displays.")
	}
	for _, d := range p.displays {
		p.print("%d: display%s %s", d.id, strings.TrimSuffix("/"+d.letters, "/"), view.Safe(d.expression))
	}
	return nil
}
