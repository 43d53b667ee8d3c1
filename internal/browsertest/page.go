//go:build !js

package browsertest

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wasmscope/wasmscope/cdp"
)

// findScript is a function from a selector and a text to the matching elements.
//
//go:embed find.js
var findScript string

// Page is an attached target. Its selectors are CSS, match only what is rendered, and see into
// shadow roots.
type Page struct {
	Target
	browser  *Browser
	t        testing.TB
	session  cdp.SessionID
	problems *problems
}

type problems struct {
	sync.Mutex
	list []string
}

// For returns the same page for use in a subtest.
func (p *Page) For(t testing.TB) *Page {
	page := *p
	page.t = t
	return &page
}

// Call invokes a method of the DevTools protocol on the page. Params and result may be nil.
func (p *Page) Call(method string, params cdp.Params, result any) {
	p.t.Helper()
	if err := p.browser.call(p.session, method, params, result); err != nil {
		p.t.Fatal(err)
	}
}

// Eval evaluates JavaScript, awaits its value and decodes it into result, unless that is nil.
func (p *Page) Eval(expression string, result any) {
	p.t.Helper()
	if err := p.eval(expression, result); err != nil {
		p.t.Fatal(err)
	}
}

func (p *Page) eval(expression string, result any) error {
	return p.evalWithin(patience, expression, result)
}

func (p *Page) evalWithin(limit time.Duration, expression string, result any) error {
	var reply struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	params := cdp.Params{"expression": expression, "awaitPromise": true, "returnByValue": result != nil}
	if err := p.browser.callWithin(limit, p.session, "Runtime.evaluate", params, &reply); err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		return errors.New(reply.ExceptionDetails.Exception.Description)
	}
	if result == nil || reply.Result.Value == nil {
		return nil
	}
	return json.Unmarshal(reply.Result.Value, result)
}

// Wait waits until a JavaScript expression is truthy. Exceptions count as not yet.
func (p *Page) Wait(expression string) {
	p.t.Helper()
	p.until(func() error {
		var ok bool
		// One try gets only part of the time, in case its reply is lost as the tab changes process.
		if err := p.evalWithin(patience/4, "Promise.resolve("+expression+").then(Boolean)", &ok); err != nil || !ok {
			return errors.Join(fmt.Errorf("never true: %s", expression), err)
		}
		return nil
	})
}

func (p *Page) until(check func() error) {
	p.t.Helper()
	if err := poll(check); err != nil {
		p.t.Fatalf("%v\nthe page's errors: %q", err, slices.Compact(p.Problems()))
	}
}

// Find returns JavaScript for the array of elements that match selector and contain text.
func Find(selector, text string) string {
	return fmt.Sprintf("(%s)(%s, %s)", findScript, Quote(selector), Quote(text))
}

// Quote returns a value as JavaScript.
func Quote(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Texts returns the text of each matching element as it is now, with runs of white space as one space.
func (p *Page) Texts(selector string) []string {
	p.t.Helper()
	texts, err := p.texts(selector)
	if err != nil {
		p.t.Fatal(err)
	}
	return texts
}

func (p *Page) texts(selector string) (texts []string, err error) {
	err = p.eval(Find(selector, "")+".map((e) => (e.innerText ?? e.textContent).replace(/\\s+/g, ' ').trim())", &texts)
	return texts, err
}

// WaitText waits until each wanted text is within some matching element.
func (p *Page) WaitText(selector string, wanted ...string) {
	p.t.Helper()
	p.until(func() error {
		texts, err := p.texts(selector)
		if err != nil || len(texts) == 0 {
			return errors.Join(fmt.Errorf("nothing matches %s", selector), err)
		}
		for _, want := range wanted {
			if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, want) }) {
				return fmt.Errorf("%s: no %q in %q", selector, want, texts)
			}
		}
		return nil
	})
}

// WaitGone waits until no matching element contains text, which may be empty.
func (p *Page) WaitGone(selector, text string) {
	p.t.Helper()
	p.until(func() error {
		texts, err := p.texts(selector)
		if slices.ContainsFunc(texts, func(have string) bool { return strings.Contains(have, text) }) {
			return fmt.Errorf("%s: still %q in %q", selector, text, texts)
		}
		return err
	})
}

// Problems returns the uncaught exceptions and console errors so far.
func (p *Page) Problems() []string {
	p.problems.Lock()
	defer p.problems.Unlock()
	return slices.Clone(p.problems.list)
}

func (p *Page) noteProblem(event cdp.Event) {
	if event.Session != p.session || (event.Method != "Runtime.exceptionThrown" && event.Method != "Runtime.consoleAPICalled") {
		return
	}
	type object struct {
		Value       any
		Description string
	}
	var report struct {
		Type             string
		Args             []object
		ExceptionDetails struct{ Exception *object }
	}
	_ = json.Unmarshal(event.Params, &report) // What cannot be decoded is not reported.
	if thrown := report.ExceptionDetails.Exception; thrown != nil {
		report.Type, report.Args = "error", []object{*thrown}
	}
	if report.Type == "error" {
		p.problems.Lock()
		defer p.problems.Unlock()
		p.problems.list = append(p.problems.list, fmt.Sprint(report.Args))
	}
}

// Resize sets the size of the viewport, and the device pixels to a CSS pixel.
func (p *Page) Resize(width, height int, scale float64) {
	p.t.Helper()
	p.Call("Emulation.setDeviceMetricsOverride",
		cdp.Params{"width": width, "height": height, "deviceScaleFactor": scale, "mobile": false}, nil)
}

// SetColorScheme makes the page prefer "light" or "dark".
func (p *Page) SetColorScheme(scheme string) {
	p.t.Helper()
	features := []cdp.Params{{"name": "prefers-color-scheme", "value": scheme}}
	p.Call("Emulation.setEmulatedMedia", cdp.Params{"features": features}, nil)
}

// Screenshot saves NAME.png in the folder that $WASMSCOPE_SCREENSHOTS names, if it names one.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	dir := os.Getenv("WASMSCOPE_SCREENSHOTS")
	if dir == "" {
		return
	}
	var shot struct{ Data []byte }
	p.Call("Page.captureScreenshot", nil, &shot)
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, name+".png"), shot.Data, 0o644)); err != nil {
		p.t.Fatal(err)
	}
}
