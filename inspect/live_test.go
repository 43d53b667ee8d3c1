//go:build !js

package inspect_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
	"github.com/wasmscope/wasmscope/inspect"
	"github.com/wasmscope/wasmscope/internal/browsertest"
	"github.com/wasmscope/wasmscope/internal/fixture"
	"github.com/wasmscope/wasmscope/internal/pausetest"
)

// open runs a program to its first stop, and selects that.
func open(t *testing.T, target string, breakpoints ...string) (*inspect.Model, *pausetest.Run) {
	run := pausetest.Start(t, target, breakpoints...)
	m := inspect.New(inspect.Options{})
	m.Observe(inspect.Variables|inspect.Watches, func(inspect.Change) {})
	if err := m.Attach(run.Context, run.Session); err != nil {
		t.Fatal(err)
	}
	m.Handle(run.Context, debugger.Stopped{Stop: run.Next()})
	return m, run
}

// stalling is a machine whose reads of one address never end.
type stalling struct {
	dwarfeval.Machine
	ctx context.Context
}

const stallingAddress = 0xdead0

func (s stalling) ReadMemory(address uint64, buffer []byte) error {
	if address == stallingAddress {
		<-s.ctx.Done()
	}
	return s.Machine.ReadMemory(address, buffer)
}

func TestAWatchThatNeverEndsDelaysNothingElse(t *testing.T) {
	m, run := open(t, "../examples/potions.wasm", "potions.c:34")
	stop, _ := m.Selected()
	top := stop.Frames[0]
	m.AddWatch("*(char *)0xdead0")
	m.AddWatch("cost + 1")
	m.SelectForeign(run.Context, inspect.Frame{Position: top.Position, Values: func() (*dwarfeval.Frame, error) {
		return top.Module.Program().Frame(top.Offset, 0, stalling{top.Machine(), t.Context()})
	}})
	browsertest.Until(t, func() error {
		if s := m.State(); len(s.Variables) == 0 || !s.Watches[0].Pending || s.Watches[1].Value != "86" {
			return fmt.Errorf("the watches are %+v", s.Watches)
		}
		return nil
	})
	m.Evaluate("cost")
	m.SelectStop(run.Context, stop, 0)
	if err := m.Continue(run.Context); err != nil {
		t.Fatal(err)
	}
	next, err := run.Session.Wait(run.Context)
	if err != nil {
		t.Fatal(err)
	}
	m.Handle(run.Context, debugger.Stopped{Stop: next})
	if rows := m.State().Variables; !slices.ContainsFunc(rows, func(r inspect.Row) bool { return r.Name == "cost" && r.Changed }) {
		t.Errorf("the next stop shows %+v", rows)
	}
	m.Handle(run.Context, debugger.Navigated{})
	if m.Reread(); slices.ContainsFunc(m.State().Variables, func(r inspect.Row) bool { return r.Changed }) {
		t.Error("a value is marked as changed since an earlier run")
	}
}

func TestTheExpressionOfARowIsAsTheSourceWouldWriteIt(t *testing.T) {
	dir := fixture.BuildFiles(t, map[string]string{"a.cpp": `#include <map>
#include <memory>
#include <vector>
struct Base { int id; };
struct Item : Base { std::vector<int> parts; union { int tag; }; };
int total = 4;
int main() {
  auto item = std::make_unique<Item>(); item->parts = {5, 6};
  std::map<int, int> rooms{{2, 9}}; int *count = &total;
  return *count - 4;
}`, "a.rs": `pub struct Pair { left: (u8, u16), right: Option<Box<u32>>, list: Vec<u8> }
#[no_mangle] pub fn _start() {
    let pair = &Pair { left: (1, 2), right: Some(Box::new(3)), list: vec![4] };
    std::hint::black_box(pair);
}`}, "$CXX -g -fstandalone-debug a.cpp -o cpp.wasm; rustc -g --target wasm32-unknown-unknown --crate-type cdylib a.rs -o rust.wasm")
	for program, c := range map[string]struct {
		breakpoint string
		want       []string
	}{
		"cpp.wasm":  {"a.cpp:10", []string{"item->id", "item->parts[1]", "item->tag", "rooms[2]", "*count", "total"}},
		"rust.wasm": {"a.rs:4", []string{"pair.left.1", "pair.right", "pair.list[0]"}},
	} {
		m, _ := open(t, dir+"/"+program, c.breakpoint)
		var got []string
		for i := 0; i < len(m.State().Variables) && i < 40; i++ {
			if row := m.State().Variables[i]; !row.Open {
				m.ToggleRow(row.ID)
			}
			m.ToggleDetails(m.State().Variables[i].ID)
			if details := m.State().Variables[i].Details; details != nil {
				got = append(got, details.Expression)
			}
		}
		for _, want := range c.want {
			if !slices.Contains(got, want) {
				t.Errorf("%s: no %s among %q", program, want, got)
			}
		}
	}
}

func TestTwoNamesForOnePlaceAddedAtOnceMakeOneBreakpoint(t *testing.T) {
	m, run := open(t, "../examples/potions.wasm", "potions.c:34")
	add := func(spec debugger.BreakpointSpec) {
		if _, err := m.AddBreakpoint(run.Context, spec); err != nil {
			t.Error(err)
		}
	}
	// The observer holds up each call once its breakpoint is bound, so that the first to look for a twin finds the other.
	var second sync.WaitGroup
	var stage atomic.Int32
	bothBound, firstAdded := make(chan struct{}), make(chan struct{})
	m.Observe(inspect.Breakpoints, func(inspect.Change) {
		list := m.Breakpoints()
		switch {
		case len(list[len(list)-1].Places) == 0:
		case len(list) == 2 && stage.CompareAndSwap(0, 1):
			second.Go(func() { add(debugger.BreakpointSpec{Location: "potions.c:31", Hits: "2"}) })
			<-bothBound
		case len(list) == 3 && stage.CompareAndSwap(1, 2):
			close(bothBound)
			<-firstAdded
		}
	})
	add(debugger.BreakpointSpec{Location: "sell", Condition: "bottles > 2"})
	close(firstAdded)
	second.Wait()
	added := m.Breakpoints()[1:]
	if len(added) != 1 || added[0].Location != "sell" || added[0].Condition != "bottles > 2" || added[0].Hits != "2" {
		t.Fatalf("the breakpoints are %+v", added)
	}
}
