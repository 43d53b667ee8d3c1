//go:build !js

package prompt

import (
	"context"

	"github.com/wasmscope/wasmscope/debugger"
	"github.com/wasmscope/wasmscope/dwarfeval"
)

// The headings of the help.
const (
	breakGroup = "Breakpoints"
	runGroup   = "Running"
	stackGroup = "Stack and threads"
	dataGroup  = "Values, memory and source"
	otherGroup = "Other"
)

// commands is in the order of the help. It is filled in by init, since the help command itself refers to it.
var commands, infoCommands []*command

func init() {
	for _, group := range []struct {
		heading  string
		commands []*command
	}{{breakGroup, breakCommands()}, {runGroup, runCommands()}, {stackGroup, stackCommands()}, {dataGroup, dataCommands()}, {otherGroup, otherCommands()}} {
		for _, c := range group.commands {
			c.group, commands = group.heading, append(commands, c)
		}
	}
	infoCommands = []*command{
		{name: "args", does: "The arguments of the selected frame.", run: listing(dwarfeval.Argument, "arguments")},
		{name: "locals", does: "Its local variables.", run: listing(dwarfeval.Local, "locals")},
		{name: "globals", short: []string{"variables"}, does: "The globals of its source file.", run: listing(dwarfeval.Global, "globals")},
		{name: "frame", short: []string{"f", "line"}, does: "Where it is.", run: (*prompt).selectFrame},
		{name: "breakpoints", short: []string{"watchpoints"}, takes: "[NUMBER...]", does: "Breakpoints and watchpoints.", run: (*prompt).listBreakpoints},
		{name: "display", does: "The expressions that are printed at each stop.", run: (*prompt).listDisplays},
		{name: "threads", does: "Each thread, and where it is.", run: (*prompt).listThreads},
		{name: "functions", takes: "[REGEXP]", does: "Functions, and where they are defined.", run: searching(functionRows)},
		{name: "sources", takes: "[REGEXP]", does: "Source files.", run: searching(sourceRows)},
		{name: "modules", short: []string{"sharedlibrary"}, takes: "[REGEXP]", does: "Modules, and whether they can be debugged.", run: searching(moduleRows)},
	}
}

func breakCommands() []*command {
	return []*command{{
		name: "break", short: []string{"b"}, takes: "[LOCATION] [hits COUNT] [if CONDITION] [log MESSAGE]",
		does:      "Stop at a line, a function or an offset.\nWithout a location it is the current line. With log it prints the message and goes on.",
		examples:  []string{"break main.c:12", "break 12", "break Tree::insert if key > 90", "break draw hits %100", "break draw log frame {n}", "break *0x1a4"},
		completes: (*prompt).completeBreakpoint, run: (*prompt).permanentBreak,
	}, {
		name: "tbreak", short: []string{"tb"}, takes: "[LOCATION] [hits COUNT] [if CONDITION]", does: "Set a breakpoint that stops once.",
		examples: []string{"tbreak parse"}, completes: (*prompt).completeBreakpoint, run: (*prompt).temporaryBreak,
	}, {
		name: "watch", short: []string{"wa"}, takes: "EXPRESSION [hits COUNT] [if CONDITION] [log MESSAGE]",
		does:      "Stop when a value in memory changes.\nA module must be loaded for this, so the first watch in a running program offers to restart it.",
		examples:  []string{"watch total", "watch node->next if node->next == 0", "watch padding(header)", "watch 0x1000..+16"},
		completes: (*prompt).completeExpression, run: (*prompt).watch,
	}, {
		name: "catch", takes: "throw [TYPE]", does: "Stop where a C++ exception is thrown.",
		examples: []string{"catch throw", "catch throw std::out_of_range"}, completes: among("throw"), run: (*prompt).catch,
	}, {
		name: "delete", short: []string{"d"}, takes: "[NUMBER...]", does: "Delete breakpoints and watchpoints, or all.",
		examples: []string{"delete 2", "delete 1 4-6"}, run: (*prompt).delete,
	}, {
		name: "clear", takes: "[LOCATION]", does: "Delete the breakpoints at a location.",
		examples: []string{"clear main.c:12"}, completes: (*prompt).completeBreakpoint, run: (*prompt).clear,
	}, {
		name: "disable", short: []string{"dis"}, takes: "[NUMBER...]", does: "Switch breakpoints off.", examples: []string{"disable 2"}, run: (*prompt).disable,
	}, {
		name: "enable", takes: "[NUMBER...]", does: "Switch them on again.", examples: []string{"enable 2"}, run: (*prompt).enable,
	}, {
		name: "condition", takes: "NUMBER [CONDITION]", does: "Set or remove a breakpoint's condition.",
		examples: []string{"condition 2 i == 500"}, completes: (*prompt).completeExpression, run: (*prompt).condition,
	}, {
		name: "ignore", takes: "NUMBER COUNT", does: "Pass a breakpoint's next hits.", examples: []string{"ignore 2 99"}, run: (*prompt).ignore,
	}}
}

func runCommands() []*command {
	return []*command{{
		name: "run", short: []string{"r"}, takes: "[ARG...]", does: "Start the program, as it is on disk now.\nArguments replace those of the last run.",
		examples: []string{"run", `run --level 3 "two words"`}, run: (*prompt).run,
	}, {
		name: "start", takes: "[ARG...]", does: "Run to the start of main.", examples: []string{"start"}, run: (*prompt).start,
	}, {
		name: "restart", does: "Start again without asking, or reload the page.", examples: []string{"restart"}, run: (*prompt).restart,
	}, {
		name: "continue", short: []string{"c"}, does: "Run on to the next stop.", examples: []string{"continue"}, repeats: true, run: (*prompt).resume,
	}, {
		name: "next", short: []string{"n"}, takes: "[COUNT]", does: "Step to the next line, over calls.",
		examples: []string{"next", "next 3"}, repeats: true, run: stepping(debugger.StepOver),
	}, {
		name: "step", short: []string{"s"}, takes: "[COUNT]", does: "Step to the next line, into calls.\nIt passes through the standard library.",
		examples: []string{"step"}, repeats: true, run: stepping(debugger.StepInto),
	}, {
		name: "stepi", short: []string{"si"}, takes: "[COUNT]", does: "Step one instruction.",
		examples: []string{"stepi"}, repeats: true, run: stepping(debugger.StepInstruction),
	}, {
		name: "finish", short: []string{"fin"}, does: "Run until the selected frame returns.", examples: []string{"finish"}, repeats: true, run: (*prompt).finish,
	}, {
		name: "until", short: []string{"u", "advance"}, takes: "LOCATION", does: "Run to a location.",
		examples: []string{"until 40", "until cleanup"}, completes: (*prompt).completeBreakpoint, run: (*prompt).runTo,
	}, {
		name: "kill", short: []string{"k", "detach"}, does: "End the program, or leave one that was attached to.", examples: []string{"kill"}, run: (*prompt).kill,
	}}
}

func stackCommands() []*command {
	return []*command{{
		name: "backtrace", short: []string{"bt", "where"}, takes: "[full] [COUNT]",
		does:     "Print the stack.\nWith full, each frame has its variables. A negative count gives the outermost frames.",
		examples: []string{"bt", "bt full 3", "bt -5"}, completes: among("full"), run: (*prompt).backtrace,
	}, {
		name: "frame", short: []string{"f"}, takes: "[NUMBER]", does: "Select a frame.", examples: []string{"frame 2"}, run: (*prompt).selectFrame,
	}, {
		name: "up", takes: "[COUNT]", does: "Select the caller.", examples: []string{"up"}, repeats: true, run: moving(1, "outermost"),
	}, {
		name: "down", takes: "[COUNT]", does: "Select the frame that this one called.", examples: []string{"down"}, repeats: true, run: moving(-1, "innermost"),
	}, {
		name: "thread", short: []string{"t"}, takes: "[NUMBER | apply all COMMAND]", does: "Select a thread, or run a command in each.",
		examples: []string{"thread 2", "thread apply all bt"}, completes: among("apply all"), run: (*prompt).thread,
	}}
}

func dataCommands() []*command {
	return []*command{{
		name: "print", short: []string{"p", "call", "output"}, takes: "[/FORMAT] EXPRESSION",
		does: "Print a value, in the language of the selected frame.\n" +
			"The formats are x (hexadecimal), d (decimal), o (octal), t (binary), c (characters) and r (a library type's own members).",
		examples:  []string{"print *node", "p/x flags", "print items[100..200]", "print/r names", "call dump(node)"},
		completes: (*prompt).completeExpression, run: (*prompt).printValue,
	}, {
		name: "set", takes: "var NAME = VALUE | args [ARG...]", does: "Change a variable, or the next run's arguments.",
		examples: []string{"set var count = 3", "set args --fast"}, completes: (*prompt).completeExpression, run: (*prompt).set,
	}, {
		name: "display", takes: "[/FORMAT] [EXPRESSION]", does: "Print a value at each stop.",
		examples: []string{"display total", "display/x flags"}, completes: (*prompt).completeExpression, run: (*prompt).display,
	}, {
		name: "undisplay", takes: "[NUMBER...]", does: "Stop printing displays.", examples: []string{"undisplay 1"}, run: (*prompt).undisplay,
	}, {
		name: "x", takes: "[/COUNT FORMAT SIZE] [ADDRESS]",
		does:     "Print memory.\nThe formats are x, d, u, o, t, c, f (floats), s (strings) and i (instructions).\nThe sizes are b, h, w and g, for 1, 2, 4 and 8 bytes.",
		examples: []string{"x/16xb &header", "x/4dw values", "x/s name", "x/5i $pc"}, completes: (*prompt).completeExpression, run: (*prompt).examine,
	}, {
		name: "layout", takes: "TYPE | EXPRESSION", does: "Draw a type's members and padding, or a value's bytes.",
		examples: []string{"layout Packet", "layout *packet"}, completes: (*prompt).completeType, run: (*prompt).layout,
	}, {
		name: "ptype", takes: "TYPE | EXPRESSION", does: "Print a type's declaration.",
		examples: []string{"ptype node"}, completes: (*prompt).completeType, run: (*prompt).ptype,
	}, {
		name: "whatis", takes: "EXPRESSION", does: "Print the name of a value's type.",
		examples: []string{"whatis node->next"}, completes: (*prompt).completeExpression, run: (*prompt).whatis,
	}, {
		name: "list", short: []string{"l"}, takes: "[LOCATION[,LAST] | -]", does: "Print source.\nWithout a location it goes on, and with - it goes back.",
		examples: []string{"list", "list parse", "list main.c:20,45"}, completes: (*prompt).completeBreakpoint, run: (*prompt).list,
	}, {
		name: "disassemble", short: []string{"disas"}, takes: "[/ar] [LOCATION]",
		does:     "Print a function's instructions, with their source.\n/r adds their bytes, and /a prints all of a long function.",
		examples: []string{"disassemble", "disassemble/r parse"}, completes: (*prompt).completeBreakpoint, run: (*prompt).disassemble,
	}, {
		name: "info", short: []string{"i"}, takes: "WHAT", does: "List locals, breakpoints, threads and more.",
		completes: func(_ *prompt, text string) (int, []string) { return completeName(infoCommands, text) }, run: (*prompt).info,
	}}
}

func otherCommands() []*command {
	return []*command{{
		name: "source", takes: "FILE", does: "Run the commands in a file.", examples: []string{"source setup.txt"}, run: (*prompt).sourceFile,
	}, {
		name: "help", short: []string{"h"}, takes: "[COMMAND]", does: "List the commands, or explain one.", examples: []string{"help break"},
		completes: func(_ *prompt, text string) (int, []string) { return completeName(commands, text) }, run: (*prompt).help,
	}, {
		name: "quit", short: []string{"q", "exit"}, does: "End the session, as Ctrl-D does.", examples: []string{"quit"},
		run: func(*prompt, context.Context, string) error { return errQuit },
	}}
}
