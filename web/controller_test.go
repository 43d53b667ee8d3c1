//go:build !js

package web

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/objfile"
	"github.com/wasmscope/wasmscope/symbols"
	"github.com/wasmscope/wasmscope/web/page"
)

// nativePage runs the page's logic in the test's own process, where the race detector sees it.
type nativePage struct {
	*page.Page
	t      *testing.T
	origin string
	saved  string

	mu     sync.Mutex
	shown  map[string]string
	values string
}

func startNatively(t *testing.T, server runningServer, breakpoint string) *nativePage {
	p := &nativePage{t: t, origin: server.origin(), shown: map[string]string{}}
	p.saved = fmt.Sprintf(`{"version":1,"breakpoints":[{"location":%q}]}`, breakpoint)
	p.Page = page.Start(t.Context(), p, server.URL)
	return p
}

func (p *nativePage) Show(update page.Update) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.Copy(p.shown, update.Regions)
	for section, html := range update.Sections {
		p.shown[string(section)] = html
	}
	if update.Marks != nil {
		p.values = fmt.Sprint(update.Marks.Values)
	}
}

func (p *nativePage) Get(_ context.Context, url, _ string, _ func(int64, int64)) (symbols.Response, error) {
	response, err := http.Get(url)
	if err != nil {
		return symbols.Response{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return symbols.Response{Status: response.StatusCode, Body: objfile.FromBytes(body)}, err
}

func (p *nativePage) Dial(ctx context.Context, url string) (cdp.Transport, error) {
	return dialFrom(ctx, p.origin, url)
}

// Swap takes every write, and keeps none.
func (p *nativePage) Swap(_ context.Context, r page.SwapRequest) (inspect.Swapped, error) {
	if !r.Served {
		return inspect.Swapped{Done: true}, nil
	}
	return inspect.Swapped{Done: r.Expected == p.saved, Held: p.saved}, nil
}

func (p *nativePage) wait(part, text string) {
	p.t.Helper()
	browsertest.Until(p.t, func() error {
		p.mu.Lock()
		defer p.mu.Unlock()
		if !strings.Contains(p.shown[part], text) {
			return fmt.Errorf("no %q in %s: %s\nbanner: %s", text, part, p.shown[part], p.shown["banner"])
		}
		return nil
	})
}

const namesakes = `int level = 1;
int other(int level) { return level; } // OTHER
int main() {
  int sum = level; // GLOBAL
  int level = 20; // OUTER
  {
    int level = 300;
    sum += level; // CLOSED
  }
  auto twice = [](int sum) {
    return 2 * sum; // LAMBDA
  };
  int late = twice(level); // PAUSE
  {
    int level = 4000;
    sum += level; // LATER
  }
  return other(sum + late) == 0; // LAST
}`

func TestAValueIsNeverShownForANamesake(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"main.cpp": namesakes}, "$CXX -g main.cpp -o main.wasm")
	pause := fixture.Line(t, namesakes, "PAUSE")
	p := startNatively(t, serve(t, target(dir+"/main.wasm")), fmt.Sprint("main.cpp:", pause))
	p.wait("status", fmt.Sprint("main.cpp:", pause))
	for _, c := range []struct {
		marker, name string
		shown        bool
	}{
		{"PAUSE", "level", true}, {"OUTER", "level", true}, {"CLOSED", "sum", true}, {"LAST", "sum", true},
		{"OTHER", "level", false}, {"GLOBAL", "level", false}, {"CLOSED", "level", false}, {"LAMBDA", "sum", false}, {"LATER", "level", false},
	} {
		line := fixture.Line(t, namesakes, c.marker)
		column := strings.Index(strings.Split(namesakes, "\n")[line-1], c.name)
		if span := p.Hover(line, column+1); (span != nil) != c.shown {
			t.Errorf("%s on the line %s: %+v", c.name, c.marker, span)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if want := fmt.Sprintf("[{%d twice = {}, level = 20} {%d sum = 301}]", pause, fixture.Line(t, namesakes, "CLOSED")); p.values != want {
		t.Errorf("beside the lines: %s, want %s", p.values, want)
	}
}

func TestCommandsMayOverlap(t *testing.T) {
	p := startNatively(t, serve(t, target(gameFile(t, "workers.html"))), "play")
	p.wait("status", "in play")
	source := gameFile(t, "game.c")
	var group sync.WaitGroup
	for _, c := range []page.Command{
		{Name: "step-over"}, {Name: "step-into"}, {Name: "caller"}, {Name: "restart"}, {Name: "stop-all"},
		{Name: "evaluate", Text: "rounds"}, {Name: "search", Text: "@p"}, {Name: "tool", Text: "instructions"},
		{Name: "open", Text: source}, {Name: "close"}, {Name: "toggle-folder", Text: "/"}, {Name: "trace", Text: "at wasm-function[1]:0x90"},
	} {
		group.Go(func() {
			for range 10 {
				p.Do(t.Context(), c)
				p.Hover(20, 4)
			}
		})
	}
	group.Wait()

	// Whatever that left, a restart is a clean start.
	p.Do(t.Context(), page.Command{Name: "restart"})
	p.wait("status", fmt.Sprint("game.c:", gameLine(t, "game.c", "PLAY")))
	p.wait("variables", "round")
}
