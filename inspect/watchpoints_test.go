//go:build !js

package inspect_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/layout"
)

var watchedSources = map[string]string{"a.cpp": `#include <memory>
#include <vector>
struct Base { char id; };
struct Item : Base { int grid[2][2]; unsigned low : 3, high : 7; union { short tag; }; };
static int sum(Item &item, std::unique_ptr<Item> &owned, std::vector<short> parts) {
  int total = 1;
  {
    int total = 2;
    return total - 2;
  }
}
int main() { Item item{}; auto owned = std::make_unique<Item>(); return sum(item, owned, {5, 6}); }`,
	"a.rs": `pub struct Pair { left: (u8, u16), right: Option<Box<u32>>, list: Vec<u8> }
#[no_mangle] pub fn _start() {
    let pair = &mut Pair { left: (1, 2), right: Some(Box::new(3)), list: vec![4] };
    std::hint::black_box(pair);
}`,
	"a.zig": `const Pair = struct { left: u8, right: u32, list: [2]u16 };
fn bump(pair: *Pair, part: []u16) void {
    pair.left += 1;
    part[0] += 1;
}
export fn _start() void {
    var pair = Pair{ .left = 1, .right = 2, .list = .{ 3, 4 } };
    bump(&pair, &pair.list);
}`}

// Whatever expression the model finds for a row or a byte, the watchpoint must lie on those very bytes.
func TestEveryRowAndByteCanBeWatched(t *testing.T) {
	dir := fixture.BuildFiles(t, watchedSources, `$CXX -g -fstandalone-debug a.cpp -o cpp.wasm
		rustc -g --target wasm32-unknown-unknown --crate-type cdylib a.rs -o rust.wasm
		zig build-exe a.zig -target wasm32-freestanding -fno-entry -rdynamic -fno-strip -femit-bin=zig.wasm`)
	for program, c := range map[string]struct {
		breakpoint string
		want       []string
	}{
		"cpp.wasm":  {"a.cpp:9", []string{"item.id", "item.high", "item.grid[1][0]", "owned->tag", "parts[1]", "total", "padding(item)"}},
		"rust.wasm": {"a.rs:4", []string{"pair.left.1", "pair.list[0]", "padding(*pair)"}},
		"zig.wasm":  {"a.zig:4", []string{"pair.right", "pair.list[1]", "part[1]", "padding(*pair)"}},
	} {
		m, run := open(t, dir+"/"+program, c.breakpoint, "watch 8..+1") // A watchpoint has the module rewritten.
		m.Observe(inspect.Bytes, func(inspect.Change) {})
		var got []string
		covers := func(b inspect.Breakpoint, bit int64) {
			if got = append(got, b.Watched()); b.Watching == nil || uint64(bit/8)-b.Watching.Address >= b.Watching.Size {
				t.Errorf("%s: %+v is not on the byte at %#x", program, b, bit/8)
			}
			if err := m.RemoveBreakpoint(run.Context, b.ID); err != nil {
				t.Error(err)
			}
		}
		for i := 0; i < len(m.State().Variables) && !m.State().Variables[i].IsGroup; i++ {
			row := m.State().Variables[i]
			if m.PickRow(row.ID); row.Place.Space != inspect.MemorySpace || row.Error != "" {
				continue
			}
			if err := m.ToggleWatchpoint(run.Context, row.ID); err != nil {
				t.Errorf("%s: %s: %v", program, row.Name, err)
			}
			covers(inspect.WatchpointOn(m.Breakpoints(), row.Name, row.Place), row.Place.Base)
			page := m.State().Bytes
			for bit := page.Place.Base; i == 0 && bit < page.Place.Base+page.Place.Bits; bit += 8 {
				m.PickCell(layout.Span{BitOffset: bit, BitSize: 8})
				for _, expression := range m.State().Cell.Expressions {
					if _, err := m.AddBreakpoint(run.Context, debugger.BreakpointSpec{Location: debugger.WatchLocation(expression)}); err != nil {
						t.Fatalf("%s: %v", program, err)
					}
					covers(m.Breakpoints()[2], bit)
				}
			}
		}
		if slices.ContainsFunc(got, func(text string) bool { return strings.Contains(text, "__") || text[0] == '(' || text[0] == '*' }) {
			t.Errorf("%s: not all of %q are as the source would write them", program, got)
		}
		for _, want := range c.want {
			if !slices.Contains(got, want) {
				t.Errorf("%s: no %s among %q", program, want, got)
			}
		}
	}
}
