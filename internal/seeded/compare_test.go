//go:build !js

package seeded_test

import (
	"encoding/binary"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/internal/seeded"
)

// tally counts what the debugger was asked for, and how it answered.
type tally struct {
	values, exact, recovered, uncertain           int
	uncertainWrong                                int
	calls, exactCalls, doubtedCalls, doubtedWrong int
	// entriesUnknown says that a recovered argument cannot be checked, for want of its value on entry.
	entriesUnknown bool
	pending        int
	wrong          []string
	missing        map[string]int // by reason
}

func percent(n, of int) float64 { return 100 * float64(n) / float64(of) }

func (c *tally) String() string {
	return fmt.Sprintf("%d values: %.1f%% exact, %.1f%% recovered, %.1f%% uncertain (%d wrong), %.1f%% unavailable; "+
		"%d uninitialised; %d calls: %.1f%% exact, %.1f%% uncertain (%d wrong); %d wrong without a mark",
		c.values, percent(c.exact, c.values), percent(c.recovered, c.values), percent(c.uncertain, c.values), c.uncertainWrong,
		percent(c.values-c.exact-c.recovered-c.uncertain, c.values), c.pending,
		c.calls, percent(c.exactCalls, c.calls), percent(c.doubtedCalls, c.calls), c.doubtedWrong, len(c.wrong))
}

func (c *tally) fail(frame *debugger.Frame, format string, args ...any) {
	place := fmt.Sprintf("%s:%d (%s, offset %#x): ", path.Base(frame.File), frame.Line, frame.Function, frame.Offset)
	c.wrong = append(c.wrong, place+fmt.Sprintf(format, args...))
}

// wasmFrame is one frame of the engine's stack: the calls of interest in it, innermost first.
type wasmFrame struct {
	calls []*debugger.Frame
	// unsure says that it is marked or lacks a line, and so may stand for any calls.
	unsure bool
}

var generatedName = regexp.MustCompile(`\bf\d+_\d+`)

// groupFrames keeps only the calls that are of interest.
func groupFrames(frames []*debugger.Frame, keep func(*debugger.Frame) bool) (stack []wasmFrame) {
	var current wasmFrame
	for _, f := range frames {
		if f.JavaScript {
			continue
		}
		current.unsure = current.unsure || f.Uncertain || f.Line == 0
		if keep(f) {
			current.calls = append(current.calls, f)
		}
		if !f.Inlined {
			stack, current = append(stack, current), wasmFrame{}
		}
	}
	return stack
}

// isClosure goes by the name, in which C++ may leave out the function around a lambda.
func isClosure(f *debugger.Frame) bool {
	return strings.Contains(f.Function, "{closure") || strings.Contains(f.Function, "operator()")
}

func isCall(got *debugger.Frame, want seeded.Call) bool {
	name := generatedName.FindString(got.Function)
	return got.Function == want.Function || isClosure(got) == want.Closure && (name == want.Function || name == "" && want.Closure)
}

// match pairs frames with the calls that they are. It fails if the unmarked ones are not the true stack.
func match(got []wasmFrame, want []seeded.Call) (pairs map[*debugger.Frame]seeded.Call, ok bool) {
	if len(got) == 0 {
		return map[*debugger.Frame]seeded.Call{}, len(want) == 0
	}
	frame := got[0]
	for taken := range len(want) + 1 {
		fits := slices.EqualFunc(frame.calls, want[:taken], func(f *debugger.Frame, c seeded.Call) bool {
			return isCall(f, c) && isLineOf(f, c)
		})
		if frame.unsure { // Only the function that the others are inlined into is known for sure.
			n := len(frame.calls)
			fits = n == 0 || frame.calls[n-1].Inlined || taken > 0 && isCall(frame.calls[n-1], want[taken-1])
		}
		if !fits {
			continue
		}
		if pairs, ok = match(got[1:], want[taken:]); ok {
			for i, f := range frame.calls {
				// Closures in one function share a name, so a doubtful frame cannot be told from the others.
				if !frame.unsure {
					pairs[f] = want[i]
				} else if j := slices.IndexFunc(want[:taken], func(c seeded.Call) bool { return isCall(f, c) }); j >= 0 && !want[j].Closure {
					pairs[f] = want[j]
				}
			}
			return pairs, true
		}
	}
	return nil, false
}

func (c *tally) addStop(got []wasmFrame, want seeded.Stop) {
	c.calls += len(want)
	for _, call := range want {
		for _, value := range call.Values {
			if !value.Captured {
				c.values++
			}
		}
	}
	pairs, ok := match(got, want)
	if !ok {
		c.wrong = append(c.wrong, fmt.Sprintf("the stack is %s, but was read as %s", wantedStack(want), shownStack(got)))
		return
	}
	for frame, call := range pairs {
		c.addCall(frame, call)
		for _, value := range call.Values {
			c.addValue(frame, value)
		}
		for _, name := range call.Pending {
			c.addPending(frame, name)
		}
	}
}

func isLineOf(f *debugger.Frame, c seeded.Call) bool {
	return f.Line == c.Line || f.Line == c.OtherLine
}

func (c *tally) addCall(frame *debugger.Frame, want seeded.Call) {
	switch {
	case frame.Line == 0:
	case frame.Uncertain:
		if c.doubtedCalls++; !isLineOf(frame, want) {
			c.doubtedWrong++
		}
	case isLineOf(frame, want):
		c.exactCalls++
	default:
		c.fail(frame, "the call is on line %d", want.Line)
	}
}

func wantedStack(stop seeded.Stop) (text string) {
	for _, call := range stop {
		text += fmt.Sprintf("[%s:%d]", call.Function, call.Line)
	}
	return text
}

func shownStack(stack []wasmFrame) (text string) {
	for _, frame := range stack {
		for _, f := range frame.calls {
			text += fmt.Sprintf("[%s:%d at %#x, unsure: %v]", f.Function, f.Line, f.Offset, frame.unsure)
		}
	}
	return text
}

var numbers = regexp.MustCompile(`\b[a-z]?\d+_?`)

func (c *tally) addValue(frame *debugger.Frame, want seeded.Value) {
	var data []byte
	v, err := frame.Evaluate(want.Expression)
	if err == nil {
		data, err = v.Bytes()
	}
	is := func(n uint64) bool { return slices.Equal(data, binary.LittleEndian.AppendUint64(nil, n)[:want.Bits/8]) }
	counted := 1
	if want.Captured {
		counted = 0
	}
	switch {
	case err != nil:
		c.missing[numbers.ReplaceAllString(err.Error(), "#")] += counted
	case v.Uncertain:
		if c.uncertain += counted; !is(want.Now) {
			c.uncertainWrong += counted
		}
	case v.Recovered && (c.entriesUnknown || want.OnEntry != nil && is(*want.OnEntry) || is(want.Now)):
		c.recovered += counted
	case !v.Recovered && is(want.Now):
		c.exact += counted
	default:
		text, _ := v.Text()
		c.fail(frame, "%s is %d, but was read as %s (recovered: %v)", want.Expression, int64(want.Now), text, v.Recovered)
	}
}

func (c *tally) addPending(frame *debugger.Frame, name string) {
	c.pending++
	if v, err := frame.Evaluate(name); err == nil && !v.Uncertain {
		if text, err := v.Text(); err == nil {
			c.fail(frame, "%s is not initialised, but was read as %s", name, text)
		}
	}
}
