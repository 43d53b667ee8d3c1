//go:build !js

package web

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/cdp"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/symbols"
)

// These benchmarks time inside the page, from a key to the frame that shows its result.

const timingHelpers = `
	globalThis.frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
	globalThis.text = (selector) => document.querySelector(selector)?.textContent;
	globalThis.press = (code) => dispatchEvent(new KeyboardEvent('keydown', { key: code, code }));
	globalThis.until = (ready) => new Promise((done) => {
		const check = () => ready() && (observer.disconnect(), done());
		const observer = new MutationObserver(check);
		observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
		check();
	});
	globalThis.time = async (act, ready) => {
		const start = performance.now();
		act();
		await until(ready);
		await frame();
		return performance.now() - start;
	};`

const pageProcess = "--type=renderer"

func corpusTarget(b *testing.B, name string) Config {
	module := fixture.Corpus(b, name)
	config := target(module)
	config.Search.SourceMap = []symbols.PathMap{{From: "/corpus", To: filepath.ToSlash(filepath.Dir(module))}}
	return config
}

func (p tab) measure(script string) (milliseconds float64) {
	p.Eval("(async () => {"+timingHelpers+script+"})()", &milliseconds)
	return milliseconds
}

func report(b *testing.B, unit string, share float64, samples []float64) {
	slices.Sort(samples)
	b.ReportMetric(samples[int(share*float64(len(samples)-1))], unit)
	b.ReportMetric(0, "ns/op")
}

// BenchmarkOpenSQLite opens sqlite3.c near its end in a fresh page, until it is coloured, and scrolls.
func BenchmarkOpenSQLite(b *testing.B) {
	p := openPage(b, servePage(b, corpusTarget(b, "sqlite-O0.wasm")).URL)
	var opens, frames []float64
	for b.Loop() {
		p.reload()
		p.WaitText(status, "Exited")
		p.Press("Control+p")
		p.Type("sqlite3.c:180000")
		p.WaitText(matches+"[aria-selected=true][data-line='180000']", "sqlite3.c")
		opens = append(opens, p.measure(`return time(() => document.querySelector('#match-0').click(),
			() => text('.cm-lineNumbers')?.includes('180000') && text('.cm-line .tok-keyword'))`))
		p.Wait("document.querySelector('.has-code')")
		for range 100 {
			frames = append(frames, p.measure(`await frame(); return time(() => document.querySelector('.cm-scroller').scrollBy(0, 120), () => true)`))
		}
		p.Screenshot("page-sqlite")
	}
	report(b, "open-ms", 0.5, opens)
	report(b, "scroll-frame-ms", 0.5, frames)
	report(b, "scroll-frame-p95-ms", 0.95, frames)
}

// BenchmarkStep steps over lines of SQLite, until the line, the stack and the variables are painted.
// sqlite3VdbeExec, with 8,000 lines, is the worst case.
func BenchmarkStep(b *testing.B) {
	for _, function := range []string{"sqlite3BtreeInsert", "sqlite3VdbeExec"} {
		b.Run(function, func(b *testing.B) {
			server := servePage(b, corpusTarget(b, "sqlite-O0.wasm"))
			server.breakAt(b, function)
			p := openPage(b, server.URL)
			p.WaitText(current, "")
			p.Wait("document.querySelector('.has-code')")
			var steps []float64
			for b.Loop() {
				steps = append(steps, p.measure(timeStep))
				if !strings.Contains(p.Texts(status)[0], function) {
					p.Press("F8")
					p.WaitText(status, function)
				}
			}
			p.Screenshot("page-stepping")
			report(b, "step-ms", 0.5, steps)
			report(b, "step-p95-ms", 0.95, steps)
		})
	}
}

const timeStep = `
	const before = text('.status'), line = () => text('.status').split(':').at(-1);
	return time(() => press('F10'), () => text('.status') !== before && document.querySelector('.cm-line.current.cm-activeLine') &&
		text('[data-section=stack] [aria-selected=true]')?.endsWith(':' + line()))`

// smallModule loads before a progress bar is due.
const smallModule = "sqlite-O0.wasm"

// BenchmarkLoad loads a module, from opening the page to its list of files. The longest task is
// how long the page would not answer a click.
func BenchmarkLoad(b *testing.B) {
	for _, module := range []string{smallModule, "big.wasm", "split.wasm", "rust.wasm", "emscripten.js"} {
		b.Run(module, func(b *testing.B) { measureLoad(b, module) })
	}
}

func measureLoad(b *testing.B, module string) {
	p := openPage(b, "about:blank")
	p.Call("Page.enable", nil, nil)
	p.Call("Page.addScriptToEvaluateOnNewDocument", cdp.Params{"source": timingHelpers + `
		globalThis.longest = 0;
		new PerformanceObserver((tasks) => { longest = Math.max(longest, ...tasks.getEntries().map((task) => task.duration)) })
			.observe({ type: 'longtask' });
		until(() => document.querySelector('.progress progress[value]')).then(() => { globalThis.sawProgress = true });
		until(() => document.querySelector('.file-tree')).then(() => { globalThis.loaded = performance.now() });`}, nil)
	var loads, stalls []float64
	for b.Loop() {
		server := servePage(b, corpusTarget(b, module))
		p.Call("Page.navigate", cdp.Params{"url": server.URL}, nil)
		p.Wait(fmt.Sprintf("location.href === %q", server.URL))
		if module != smallModule {
			p.Wait("globalThis.sawProgress")
			p.Screenshot("page-loading")
		}
		p.Wait("globalThis.loaded")
		loads, stalls = append(loads, p.measure("return loaded")), append(stalls, p.measure("return longest"))
		b.ReportMetric(p.browser.ResidentMiB(pageProcess), "MiB")
		server.stop()
	}
	report(b, "load-ms", 0.5, loads)
	report(b, "longest-task-ms", 1, stalls)
}

// BenchmarkMemory reports the memory of the page's process through a long session.
func BenchmarkMemory(b *testing.B) {
	pausedIn := func(b *testing.B, module, location string) tab {
		server := servePage(b, corpusTarget(b, module))
		server.breakAt(b, location)
		p := openPage(b, server.URL)
		p.WaitText(current, "")
		return p
	}
	b.Run("restarts", func(b *testing.B) {
		p := pausedIn(b, "big.wasm", "u0150_fmt.cpp:11")
		p.browser.ReportMemory(b, pageProcess, 50, func() {
			p.Press("Control+r")
			p.WaitGone(status, "u0150_fmt.cpp:11")
			p.WaitText(status, "u0150_fmt.cpp:11")
		})
	})
	b.Run("steps", func(b *testing.B) {
		p := pausedIn(b, "sqlite-O0.wasm", "sqlite3_exec")
		reportCollected := func(when string) {
			p.Call("HeapProfiler.collectGarbage", nil, nil)
			b.ReportMetric(p.browser.ResidentMiB(pageProcess), "MiB-collected-"+when)
		}
		reportCollected("before")
		defer reportCollected("after")
		p.browser.ReportMemory(b, pageProcess, 1000, func() {
			p.measure(`const before = text('[data-section=stack]');
				return time(() => press('F11'), () => text('[data-section=stack]') !== before && document.querySelector('.cm-line.current'))`)
		})
	})
}

// BenchmarkRestart restarts a large program that has a breakpoint, until that shows again. It reports the first eight
// restarts apart from the later ones, and so needs -benchtime of more than 8x for both.
func BenchmarkRestart(b *testing.B) {
	const early = 8
	padded := fixture.BuildFiles(b, map[string]string{
		"main.cpp": "#include <vector>\nint main() {\n  std::vector<int> v{1, 2};\n  return v[0] - 1;\n}\n",
	}, `$CXX -g -fno-exceptions main.cpp -o main.wasm
		head -c 60000000 /dev/zero >zeros
		llvm-objcopy-22 --add-section=padding=zeros main.wasm
		rm zeros`)
	for _, c := range []struct {
		name     string
		config   Config
		location string
		watch    bool
	}{
		{"padded", target(filepath.Join(padded, "main.wasm")), "main.cpp:4", false},
		{"big", corpusTarget(b, "big.wasm"), "u0150_fmt.cpp:11", false},
		{"big-rewritten", corpusTarget(b, "big.wasm"), "u0150_fmt.cpp:11", true},
	} {
		b.Run(c.name, func(b *testing.B) {
			server := servePage(b, c.config)
			server.save(b, fmt.Sprintf(`{"version":1,"breakpoints":[{"location":%q}],"checks":{"watch":%v}}`, c.location, c.watch))
			p := openPage(b, server.URL)
			p.WaitText(status, c.location)
			var times []float64
			for b.Loop() {
				times = append(times, p.measure(`const stops = () => text('[data-section=console]').split('restarted').length, before = stops();
					let left = false;
					return time(() => document.querySelector('[data-command=restart]').click(),
						() => (left ||= !text('.status').includes('Paused')) && stops() > before && text('.status').includes('Paused'))`))
			}
			b.Logf("%.0f", times)
			if len(times) > early {
				report(b, "later-ms", 0.5, times[early:])
			}
			report(b, "early-ms", 0.5, times[:min(early, len(times))])
		})
	}
}
