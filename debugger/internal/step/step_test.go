//go:build !js

package step

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/wasmscope/wasmscope/debugger/internal/backend"
	"github.com/wasmscope/wasmscope/debugger/internal/fake"
	"github.com/wasmscope/wasmscope/internal/steptest"
)

// player takes steps along a made-up run.
type player struct {
	fake.Cursor
	code   *Code
	hidden int
	pauses int
}

type anyScript struct{ backend.Script }

func (p *player) pause() Pause {
	var stack []Frame
	for _, call := range p.Stack() {
		if stack = append(stack, Frame{Call: call}); call.Script != nil {
			stack[len(stack)-1].Code = p.code
		}
	}
	return Pause{Stack: stack}
}

// shown returns the calls that the user sees, innermost first.
func (p *player) shown() (calls []Call) {
	for _, f := range p.pause().Stack {
		calls = append(calls, f.Calls()...)
	}
	return calls[p.hidden:]
}

func (p *player) step(kind Kind, mode Mode) {
	st := New(kind, mode, SkipList{"*/include/*"}, p.pause().Stack, p.hidden)
	action := st.Begin(p.pause(), p.hidden)
	for ; !action.Arrived; action = st.Next(p.pause()) {
		p.Begin(action.Motion)
		for !p.Advance() && !slices.Contains(action.Breakpoints[p.Script], p.Now().Offset) {
			continue
		}
		p.pauses++
	}
	p.hidden = action.Hidden
}

func eachRun(t *testing.T, check func(t *testing.T, start player, random *rand.Rand)) {
	for _, level := range []string{"-O0", "-O2"} {
		module, main := steptest.Build(t, "../../testdata/steps", level)
		t.Run(level, func(t *testing.T) {
			for seed := range uint64(20) {
				random := rand.New(rand.NewPCG(seed, 0))
				trace := fake.NewTrace(module.Wasm, main, random, 5000)
				check(t, player{Cursor: fake.Cursor{Trace: trace, Script: &anyScript{}}, code: NewCode(module.Wasm, module)}, random)
			}
		})
	}
}

// anyKind never leaves the JavaScript at the bottom of the stack by anything but a step into.
func anyKind(p *player, random *rand.Rand) Kind {
	if p.Now().Depth == 1 {
		return Into
	}
	return []Kind{Over, Over, Over, Into, Into, Into, Into, Out, Instruction}[random.IntN(9)]
}

func TestShortcutsSavePausesAndChangeNothing(t *testing.T) {
	eachRun(t, func(t *testing.T, fast player, random *rand.Rand) {
		plain := fast
		for range 200 {
			from, kind := fast.shown()[0].Position, anyKind(&fast, random)
			fast.step(kind, Fast)
			if plain.step(kind, Plain); fast.Time != plain.Time || fast.hidden != plain.hidden {
				t.Fatalf("a step %s from %+v ended at %+v, want %+v", kind, from, fast.shown()[0], plain.shown()[0])
			}
		}
		if fast.pauses*2 > plain.pauses {
			t.Errorf("%d pauses with shortcuts, and %d without", fast.pauses, plain.pauses)
		}
	})
}

func TestEachKindOfStepEndsWhereItsNameSays(t *testing.T) {
	eachRun(t, func(t *testing.T, p player, random *rand.Rand) {
		for range 200 {
			from, began, kind := p.shown(), p.Time, anyKind(&p, random)
			depth := p.Now().Depth
			p.step(kind, Fast)
			to := p.shown()
			sameLine := len(to) == len(from) && to[0].Line == from[0].Line && to[0].instance == from[0].instance
			// A step by instructions may begin where no source frame is known.
			known := from[0].Line != 0
			switch {
			case kind == Instruction && p.Time != began+1,
				kind != Instruction && to[0].Line == 0,
				kind == Over && p.Now().Depth > depth,
				kind == Out && known && len(to) >= len(from) && p.Now().Depth >= depth,
				kind != Instruction && sameLine && to[0].Function != "factorial" && to[0].Function != "descend":
				t.Fatalf("a step %s from %+v ended at %+v", kind, from, to)
			}
		}
	})
}

// DevTools takes the first leg, which with a guest attached may be one instruction.
func TestGuestEndsStepsOverWhereTheOwnerDoes(t *testing.T) {
	eachRun(t, func(t *testing.T, owner player, random *rand.Rand) {
		for range 200 {
			if owner.step(anyKind(&owner, random), Fast); owner.Now().Depth == 1 || owner.hidden > 0 {
				continue
			}
			guest, ahead := owner, owner
			if ahead.step(Over, Fast); ahead.hidden > 0 || ahead.Now().Depth != owner.Now().Depth || owner.shown()[0].Function == "factorial" {
				continue // DevTools cannot hide an inlined call, and has its own way with recursion.
			}
			if guest.step(Over, Guest); guest.Time != ahead.Time {
				t.Fatalf("from %+v the guest went to %+v, want %+v", owner.shown()[0], guest.shown()[0], ahead.shown()[0])
			}
		}
	})
}
