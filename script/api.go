//go:build !js

package script

import (
	"reflect"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/layout"
)

// api is the one table from which the bindings, their argument lists and the reference are made.
func api() []class {
	return []class{
		{"Globals", "Starlark's own built-ins and its `json` and `math` modules are there too.", reflect.TypeFor[*runner](), globalMembers()},
		{"Session", "One program under the debugger. It is closed when the script ends.", reflect.TypeFor[*session](), sessionMembers()},
		{"Breakpoint", "Its attributes follow the program as it runs.", reflect.TypeFor[breakpoint](), breakpointMembers()},
		{"Stop", "A thread standing still. Its frames can be read until the program moves on.", reflect.TypeFor[*debugger.Stop](), stopMembers()},
		{"Thread", "The page's thread, an iframe's or a worker's.", reflect.TypeFor[*debugger.Thread](), threadMembers()},
		{"Frame", "One call on the stack. It prints as `function (file:line)`.", reflect.TypeFor[*debugger.Frame](), frameMembers()},
		{"Value", "A variable, or an expression's result. It prints as a person would write it.", reflect.TypeFor[*value](), valueMembers()},
		{"Write", "A change of what a watchpoint is on. It prints as a sentence.", reflect.TypeFor[debugger.Write](), writeMembers()},
		{"Block", "A block of the heap.", reflect.TypeFor[*debugger.Block](), blockMembers()},
		{"Allocations", "The blocks that one stack allocated.", reflect.TypeFor[*debugger.Allocations](), allocationsMembers()},
		{"Call", "One call of a stack that was recorded. It prints as a Frame does.", reflect.TypeFor[debugger.Position](), callMembers()},
		{"Layout", "The members and padding of a type.", reflect.TypeFor[*layout.Layout](), layoutMembers()},
	}
}

func globalMembers() []member {
	return []member{
		field("args", "The arguments after the script's name, as a list of strings.", func(r *runner) any { return r.Args }),
		method(`launch(target, args=[], env={}, invoke="", invoke_args=[])`,
			"Starts a module, page, URL or Node script as `run` does, and returns a Session. Nothing runs until it is resumed.", (*runner).launch),
		method(`attach(address, tab="")`, "Attaches to the debugging port at HOST:PORT, and returns a Session. The tab is left running.", (*runner).attach),
		method("layout(file, type)", "The Layout of a type in a module or object file, without running it.", (*runner).layout),
		method(`assert(condition, message="")`, "Fails the script unless the condition is true.", (*runner).assert),
		method(`assert_eq(got, want, message="")`, "Fails the script unless the two are equal, and says where they differ.", (*runner).assertEqual),
		method("exit(status=0)", "Ends the script, with status 0 or 1, whatever the program did.", (*runner).exit),
	}
}

func sessionMembers() []member {
	return []member{
		method(`breakpoint(location, condition="", hits="", log="")`,
			"Sets and returns a Breakpoint. The location is written as for `run --break`.", (*session).breakpoint),
		method(`watch(expression, condition="", hits="", log="")`, "Sets a watchpoint as `run --watch` does, and returns its Breakpoint. "+
			"At a stop the expression is read in its frame.", (*session).watch),
		method("stops(timeout=None)", "Resumes again and again, for use in a `for` loop. It ends with the program.", (*session).stops),
		method("resume(timeout=None)", "Runs to the next Stop and returns it, or None once the program has ended. The timeout is in seconds.", (*session).resume),
		method("step_over(timeout=None)", "Steps to the next line, and returns as `resume` does.", stepper(debugger.StepOver)),
		method("step_into(timeout=None)", "The same, but enters a function that is called.", stepper(debugger.StepInto)),
		method("step_out(timeout=None)", "Steps back to the caller.", stepper(debugger.StepOut)),
		method("step_instruction(timeout=None)", "Steps one instruction.", stepper(debugger.StepInstruction)),
		method("run_to(location, timeout=None)", "Runs until the location is reached, or until another stop.", (*session).runTo),
		method("start()", "Lets the program run without waiting for a stop.", (*session).proceed),
		method("pause(timeout=None)", "Stops a running program wherever it is, and returns the Stop.", (*session).pause),
		method("restart()", "Loads the page or module again. Breakpoints stay.", (*session).restart),
		method("js(expression, wait=True)", "Evaluates JavaScript in the page, and returns its result as data. With `wait=False` it only "+
			"schedules it, as code that will hit a breakpoint needs.", (*session).js),
		method("wait_for(expression, timeout=None)", "Lets the program run until a JavaScript expression is true, as when a page has loaded.", (*session).waitFor),
		method("configure(stop_all=None, traps=None, skip=None, watchpoints=None, check_memory=None)", "Sets whether one thread's stop pauses all, "+
			"whether traps stop, and the patterns of the code that steps pass through. The last two apply to modules that load later: "+
			"whether watchpoints can be added at stops, and whether memory is checked.", (*session).configure),
		method("live_blocks()", "The blocks that have not been freed, as Allocations, the largest first.", (*session).liveBlocks),
		method("growth(since)", "How those have changed since an earlier `live_blocks()`. What shrank is negative.", (*session).growth),
		field("leaks", "The Allocations that nothing pointed to when the program exited. They fail the script.", func(s *session) any { return pointersTo(s.leaks) }),
		field("threads", "The list of Threads.", func(s *session) any { return s.debug.Threads() }),
		field("output", "What the program has printed so far. It also goes to the script's own output.", func(s *session) any { return s.output.String() }),
		field("exit_code", "The program's exit status, or None if it has not ended by itself.", (*session).exitCode),
		field("result", "What an invoked export returned, as text, or None.", (*session).result),
		method("close()", "Ends a launched program, or detaches.", func(s *session, _ call) (any, error) { s.close(); return nil, nil }),
	}
}

func breakpointMembers() []member {
	return []member{
		field("hits", "How often it was hit with its condition true.", func(b breakpoint) any { return b.state().HitCount }),
		field("places", "Where it is bound now, as a list of `file:line`.", breakpoint.places),
		method("remove()", "Removes it.", breakpoint.remove),
	}
}

func stopMembers() []member {
	type stop = *debugger.Stop
	return []member{
		field("reason", "`breakpoint`, `step`, `watchpoint`, `trap` or `pause`.", func(s stop) any { return s.Reason }),
		field("cause", "The kind of a crash, such as `panic` or `exception`; empty if it is not known.", func(s stop) any { return string(s.Cause) }),
		field("description", "A crash or a throw in words, or why a condition could not be evaluated.", func(s stop) any { return s.Description }),
		field("frame", "The innermost Frame or, after a trap inside a library, the program's own.", focusOf),
		field("frames", "The call stack, innermost first, with inlined calls and JavaScript.", func(s stop) any { return s.Frames }),
		field("writes", "The Writes that watchpoints stopped for.", func(s stop) any { return s.Writes }),
		field("block", "The Block that a memory fault concerns, or None.", func(s stop) any { return s.Block }),
		field("returned", "After a step, a Value for each call that it left or passed over, where the calling convention makes that certain.", returnedAt),
		field("thread", "The Thread that stopped.", func(s stop) any { return s.Thread }),
		method("breakpoints", "The Breakpoints that were hit.", breakpointsOf),
	}
}

func threadMembers() []member {
	type thread = *debugger.Thread
	return []member{
		field("name", "Such as `main` or `worker 2`.", func(t thread) any { return t.Name }),
		field("state", "`running`, `pausing`, `paused` or `ended`.", func(t thread) any { return t.State() }),
		field("stop", "Where it is paused, or None.", func(t thread) any { return t.Stop() }),
	}
}

func frameMembers() []member {
	type frame = *debugger.Frame
	return []member{
		field("function", "The qualified name, without parameters.", func(f frame) any { return f.Function }),
		field("file", "The source file's path.", func(f frame) any { return f.File }),
		field("line", "From 1, or 0 if unknown.", func(f frame) any { return f.Line }),
		field("column", "From 1, or 0 if unknown.", func(f frame) any { return f.Column }),
		field("inlined", "Whether the call was inlined.", func(f frame) any { return f.Inlined }),
		field("uncertain", "Whether wasm-opt may have made its line, or the calls inlined there, wrong.", func(f frame) any { return f.Uncertain }),
		method("source", "The text of its line, or None if the file is not found.", frameSource),
		method("arguments", "The arguments, as a list of Values. It is empty without debug information.", frameArguments),
		method("locals", "The other variables in scope, likewise.", frameLocals),
		method("eval(expression)", "Evaluates a source expression, or assigns, and returns data. It fails if the value cannot be had or may be stale.", frameEval),
		method("value(expression)", "The same, but returns a Value, which holds any error.", frameValue),
		method("read(address, size)", "Returns bytes of linear memory.", frameRead),
		method("write(address, data)", "Writes bytes to linear memory.", frameWrite),
		method("layout(type)", "The Layout of a type in the frame's module.", frameLayout),
	}
}

func valueMembers() []member {
	return []member{
		field("name", "The variable's or member's name, or the expression.", func(v *value) any { return v.snapshot.Name }),
		field("type", "The type's name.", func(v *value) any { return v.snapshot.Type }),
		field("text", "The value on one line, or None.", func(v *value) any { return nonEmpty(v.snapshot.Value) }),
		field("error", "Why it cannot be had, or None.", func(v *value) any { return nonEmpty(v.snapshot.Error) }),
		field("address", "Where it is in linear memory, or None.", func(v *value) any { return v.snapshot.Address }),
		field("recovered", "Whether it is an argument's value on entry.", func(v *value) any { return v.snapshot.Recovered }),
		field("uncertain", "Whether it may be stale.", func(v *value) any { return v.snapshot.Uncertain }),
		field("layout", "The Layout of a struct, union or array, or None.", func(v *value) any { return v.snapshot.Layout }),
		method("data", "The whole value as data.", (*value).data),
		method("bytes", "Its bytes, padding included.", (*value).bytes),
		method("children(start=0, count=100)", "Its members or elements, or those of a pointer's target, as Values.", (*value).children),
	}
}

func layoutMembers() []member {
	type shape = *layout.Layout
	return []member{
		field("name", "The type's name.", func(l shape) any { return l.Name }),
		field("size", "In bytes.", func(l shape) any { return l.Size }),
		field("align", "In bytes.", func(l shape) any { return l.Align }),
		field("members", "A dict for each, with `name`, `type`, `bitOffset` and `bitSize`.", layoutMemberList),
		field("padding", "A dict for each run, nested ones included, with `bitOffset` and `bitSize`.", layoutPadding),
		field("padding_bits", "The total of the padding.", func(l shape) any { return l.PaddingBits }),
	}
}
