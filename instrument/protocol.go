package instrument

import _ "embed" // for the agent

// Agent is the JavaScript that must run in each thread before the program's own. It pauses with a [Question]
// whenever it needs the debugger, which then calls methods of [AgentObject]: agent/main.ts lists them.
//
//go:generate node agent/build.mjs
//go:embed agent/agent.min.js
var Agent string

const (
	// Halt must run before [Agent]. It is the function in which the agent pauses, and a script of its own so that V8
	// can be told to step past all the rest.
	Halt = "void Reflect.defineProperty(globalThis, Symbol.for('wasmscope.halt'), { value() { debugger; } })"
	// AgentObject is the expression for the agent in a thread.
	AgentObject = "globalThis[Symbol.for('wasmscope')]"
	// StackBinding is the function to which the agent passes each new stack of an allocation. See [Stacks.Record].
	StackBinding = "wasmscopeStack"
)

// Manifest tells the agent about a twin.
type Manifest struct {
	Checks
	Is64   bool `json:"is64"`
	Shared bool `json:"shared"`
	// Prefix starts the names of the added exports.
	Prefix string `json:"prefix"`
	// Hooks names the hooks in the order of their table, and HookModule is what wraps them for it.
	Hooks      []string `json:"hooks"`
	HookModule []byte   `json:"hookModule"`
	// StartIsLinkers says that the start function only puts static data in place.
	StartIsLinkers bool `json:"startIsLinkers"`
	// HasMain says that the module is a program whose end is that of its process.
	HasMain bool `json:"hasMain"`
	// NullEnd is the first address that is not taken for null. Static data reaches at least to StaticEnd.
	NullEnd   uint64 `json:"nullEnd"`
	StaticEnd uint64 `json:"staticEnd"`
	// PoisonsNull says that the twin finds null only by the [Poison] that the agent puts there.
	PoisonsNull bool `json:"poisonsNull"`
	// Heap is nil if the heap is not checked.
	Heap *Heap `json:"heap,omitempty"`
}

// Heap describes a module's allocator.
type Heap struct {
	// HasOtherEntries says that it also hands out blocks that the agent does not see.
	HasOtherEntries bool `json:"hasOtherEntries"`
	// MaxPages is the limit of the memory, or 0.
	MaxPages uint64 `json:"maxPages"`
	// State is addresses of the allocator's variables that are 0 until it is first used.
	State []uint64 `json:"state,omitempty"`
}

// Plan is the answer to [AskInstantiate], once the agent has received the twin's bytes.
type Plan struct {
	// Twin is the number by which a [Watch] names the module.
	Twin int `json:"twin"`
	// Agent, from 1 to [MaxAgents], tells the agent's stacks from those of other threads.
	Agent    int      `json:"agent"`
	Manifest Manifest `json:"manifest"`
	Watches  Watches  `json:"watches"`
}

// MaxAgents is the largest number that an agent can have.
const MaxAgents = 1<<12 - 1

// Watches is all that an agent watches. It ignores a list whose version is not its latest.
type Watches struct {
	Version int64   `json:"version"`
	Ranges  []Watch `json:"ranges"`
}

// Watch is a range of bytes to watch.
type Watch struct {
	ID    int    `json:"id"`
	Start uint64 `json:"start"`
	Size  uint64 `json:"size"`
	// Twin picks the memory of each instance of a module, unless Space picks one memory.
	Twin  int `json:"twin"`
	Space int `json:"space,omitempty"`
	// Filter is the text of a function that the agent has been given with keepFilter. If that is false after a
	// change, the change is not reported.
	Filter string `json:"filter,omitempty"`
}

// The kinds of [Question].
const (
	AskInstantiate = "instantiate"
	AskUnchecked   = "unchecked"
	AskWrite       = "write"
	AskFault       = "fault"
	AskExit        = "exit"
	// AskForeign stands for any question of an agent that another session injected.
	AskForeign = "foreign"
)

// Question is why the agent paused. Each kind uses only some fields.
type Question struct {
	Kind    string
	Agent   int      // 0 until it has had a plan
	Exports []string // of the module that is about to be instantiated
	Reason  string   // why its twin could not be
	Changes []Change
	Shared  bool // other threads can have made those
	Fault   *Fault
	Space   int      // the memory of the program that exits
	Roots   []uint64 // addresses that its host still holds
}

// Change is the bytes of a [Watch] that differ from before.
type Change struct {
	ID       int
	Address  uint64
	Old, New []byte
	// ByJavaScript says that no instruction of this thread's twins wrote them.
	ByJavaScript bool
}

// Block is a block of the heap, with the numbers of the stacks that allocated and freed it.
type Block struct {
	Start, Size      uint64
	Allocated, Freed uint32 // Freed is 0 for a live block
}

// Group is the blocks that one stack allocated.
type Group struct {
	Allocated    uint32
	Bytes, Count int64
}
