package inspect

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/wasmscope/wasmscope/debugger"
)

// memoryStore is a store that can be made to fail.
type memoryStore struct {
	mu   sync.Mutex
	text string
	down bool
}

func (s *memoryStore) swap(_ context.Context, expected, next string) (Swapped, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.down:
		return Swapped{}, errors.New("it is down")
	case s.text != expected:
		return Swapped{Held: s.text, Name: "the.json"}, nil
	}
	s.text = next
	return Swapped{Done: true, Name: "the.json"}, nil
}

func (s *memoryStore) setDown(down bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.down = down
}

func keptIn(ctx context.Context, store, drafts *memoryStore) *Model {
	m := New(Options{})
	_ = m.Keep(ctx, Storage{Swap(store.swap), Swap(drafts.swap)})
	return m
}

// listed gives a model's watches and the locations of its breakpoints, sorted.
func listed(m *Model) (names []string) {
	for _, row := range m.State().Watches {
		names = append(names, row.Name)
	}
	for _, b := range m.Breakpoints() {
		names = append(names, b.Location)
	}
	slices.Sort(names)
	return names
}

// Tabs add and remove at once, the store comes and goes, and tabs close. In the end all agree on
// everything that was added and not removed.
func TestEditsOfSeveralTabsAddUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		store, drafts, want := new(memoryStore), new(memoryStore), map[string]bool{}
		tabs := []*Model{keptIn(ctx, store, drafts), keptIn(ctx, store, drafts), keptIn(ctx, store, drafts)}
		for step := range rapid.IntRange(1, 30).Draw(t, "steps") {
			which := rapid.IntRange(0, len(tabs)-1).Draw(t, "tab")
			tab := tabs[which]
			switch rapid.IntRange(0, 5).Draw(t, "action") {
			case 0:
				want[fmt.Sprint("w", step)] = true
				tab.AddWatch(fmt.Sprint("w", step))
			case 1, 2:
				want[SpecAt("a.c", step+1).Location] = true
				_, _ = tab.AddBreakpoint(ctx, SpecAt("a.c", step+1))
			case 3:
				if list := tab.Breakpoints(); len(list) > 0 {
					b := rapid.SampledFrom(list).Draw(t, "breakpoint")
					if tab.RemoveBreakpoint(ctx, b.ID) == nil {
						delete(want, b.Location)
					}
				}
			case 4:
				store.setDown(rapid.Bool().Draw(t, "down"))
			case 5:
				_ = tab.Sync()
				tabs[which] = keptIn(ctx, store, drafts)
			}
		}
		store.setDown(false)
		for _, tab := range slices.Concat(tabs, tabs) {
			if err := tab.Sync(); err != nil {
				t.Fatal(err)
			}
		}
		for _, tab := range tabs {
			if got, want := listed(tab), slices.Sorted(maps.Keys(want)); !slices.Equal(got, want) {
				t.Fatalf("a tab has %q, want %q", got, want)
			}
		}
	})
}

func TestWhatCannotBeReadIsNamedAndLeftAlone(t *testing.T) {
	for text, reason := range map[string]string{
		`{"version":1,"watches":["a"`:                      "damaged",
		`{"version":1,"watches":"a"}`:                      "damaged",
		`{"version":99,"breakpoints":{"shape":"unknown"}}`: "newer wasmscope",
	} {
		store := &memoryStore{text: text}
		m := keptIn(t.Context(), store, new(memoryStore))
		m.AddWatch("meanwhile")
		if err := m.Sync(); err == nil || !strings.Contains(err.Error(), "the.json") || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: %v", text, err)
		}
		if held, _ := store.swap(t.Context(), text, "\ufeff"+`{"version":1,"watches":["a"]}`); !held.Done {
			t.Errorf("%s became %s", text, held.Held)
		}
		if err := m.Sync(); err != nil || !slices.Equal(listed(m), []string{"a", "meanwhile"}) {
			t.Errorf("once mended, it has %q: %v", listed(m), err)
		}
	}
}

func TestAMoveDoesNotBringBackWhatAnotherTabRemoved(t *testing.T) {
	at := func(line int, text string) SavedBreakpoint {
		return SavedBreakpoint{SpecAt("a.c", line), Statement{Text: text}}
	}
	move := edit{
		Remove: Saved{Breakpoints: []SavedBreakpoint{at(10, "a"), at(12, "b"), at(20, "c")}},
		Add:    Saved{Breakpoints: []SavedBreakpoint{at(12, "a"), at(14, "b"), at(22, "c")}}, Automatic: true,
	}
	// Two tabs make the same move.
	got := applyAll([]edit{move, move}, Saved{Breakpoints: []SavedBreakpoint{at(10, "a"), at(12, "b")}})
	if want := []SavedBreakpoint{at(12, "a"), at(14, "b")}; !slices.Equal(got.Breakpoints, want) {
		t.Errorf("got %v, want %v", got.Breakpoints, want)
	}
}

func TestAPlaceHasOneBreakpoint(t *testing.T) {
	m := New(Options{})
	for _, spec := range []debugger.BreakpointSpec{{Location: "src/a.c:3", Condition: "n > 1"}, {Location: "a.c:3"}, {Location: "src/a.c:3", Hits: "2"}} {
		if id, err := m.AddBreakpoint(t.Context(), spec); id != 1 || err != nil {
			t.Errorf("%v is breakpoint %d: %v", spec, id, err)
		}
	}
	if list := m.Breakpoints(); len(list) != 1 || list[0].BreakpointSpec != (debugger.BreakpointSpec{Location: "src/a.c:3", Condition: "n > 1", Hits: "2"}) {
		t.Errorf("the list is %v", list)
	}
}

func FuzzSaved(f *testing.F) {
	f.Add(`{"version":1,"watches":["a","a"],"breakpoints":[{"location":"a.c:2","statement":{"text":"x;","copy":-3,"copies":2,"before":"1 2"}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		saved, err := ParseSaved(text)
		if err != nil {
			return
		}
		var s setup
		if s.become(saved); s.become(saved) {
			t.Errorf("%s is different each time", text)
		}
		for _, b := range saved.Breakpoints {
			if line, _ := newSourceText([]byte("x;\ny;\nx;\n")).find(b.Statement, func(int) string { return "" }); line < 0 || line > 3 {
				t.Errorf("%v is on line %d", b, line)
			}
		}
	})
}
